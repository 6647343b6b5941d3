"""One run over a project: reads the configuration, loads the context, runs the checks, and applies `--since`."""

from ctxlint.config.reader import read_config
from ctxlint.engine.deduplication import deduplicate_findings
from ctxlint.engine.findings import AuditResult, audit_context
from ctxlint.errors import CtxlintError
from ctxlint.model.context import Context, UnmeasuredItem, load_context
from ctxlint.model.environment import Project, ProjectEnvironment
from ctxlint.model.request import LoadRequest
lazy from ctxlint.engine.since.compare import audit_since


def run_audit(
    project: Project,
    environment: ProjectEnvironment,
    request: LoadRequest,
    ref: str | None = None,
    with_findings: bool = True,
) -> AuditResult:
    if ref is not None and environment.is_user_scope:
        raise CtxlintError("--since compares files that git tracks, so it cannot be combined with --user")
    config = read_config(environment)
    context = load_context(environment, request)
    if environment.is_user_scope:
        context = split_user_scope_totals(project, context)
    if project.file_list.is_git_missing:
        name = "tracked files that .gitignore covers"
        context.unmeasured.append(
            UnmeasuredItem("file", name, "git is not installed, so they are not counted", subject=name)
        )
    if ref is not None:
        return audit_since(project, context, config, request, ref)
    if not with_findings:
        return AuditResult(context, config, [], suppressed_count=0)
    result = audit_context(context, config, request.requested_paths)
    return result._replace(findings=deduplicate_findings(result.findings, config))


def split_user_scope_totals(project: Project, context: Context) -> Context:
    """Return `context`, which includes user scope, with its totals split between the project and the user.

    The project's total is that of a fresh clone, and the remainder of the baseline is the user's.
    """
    clone_request = LoadRequest(
        model=context.model.id, tokenizer=context.tokenizer, mode=context.model.mode, is_launch_only=True
    )
    clone_totals = load_context(project.create_clone_environment(), clone_request).totals
    return context._replace(totals=clone_totals._replace(user=context.totals.baseline - clone_totals.baseline))
