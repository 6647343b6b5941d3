"""The rule `secret-in-context`: secrets in text that is sent to the model, or in shared configuration files."""

from collections.abc import Iterator
from hashlib import sha256

from ctxlint.checks.referenced_files import ReferencedFile, find_referenced_files
from ctxlint.config.options import RuleOptions
from ctxlint.filesystem.workspace import Workspace
from ctxlint.model.context import Context
from ctxlint.model.findings import Finding
from ctxlint.model.sources import LISTED_KINDS, MEMORY_KINDS, Source, SourceKind
from ctxlint.secrets.detection import find_secrets

_TEXT_KINDS = (*MEMORY_KINDS, *LISTED_KINDS, SourceKind.OUTPUT_STYLE, SourceKind.AUTO_MEMORY)


def check_secret_in_context(context: Context, options: RuleOptions) -> Iterator[Finding]:
    sources = _list_loadable_sources(context)
    for source in sources:
        assert source.document
        if _has_secret(context.environment.workspace, source.document.text):
            exposure = "in a file that is sent to the model"
            yield from _report_secrets(
                source.path, source.document.text, exposure, advice="name an environment variable"
            )
    for file in find_referenced_files(context, sources, options.config):
        if file.document.path not in context.config_texts:
            yield from _check_referenced_file(context, file)
    for path, text in context.config_texts.items():
        if not _is_user_scope_config(context, path):
            exposure = "in a file that everyone with the repository can read"
            yield from _report_secrets(path, text, exposure, advice="write `${NAME}`")


def _list_loadable_sources(context: Context) -> list[Source]:
    """Return one source for each file that can load. An imported `.env` file has a finding of its own."""
    sources: dict[str, Source] = {}
    for source in context.get_all_sources():
        if source.document and source.kind in _TEXT_KINDS and source.trigger != "never":
            sources.setdefault(source.path, source)
    return [source for path, source in sources.items() if not path.endswith(".env")]


def _check_referenced_file(context: Context, file: ReferencedFile) -> Iterator[Finding]:
    """Yield a finding for each secret in `file` that no directive suppresses.

    The engine applies only the suppressions of files that load, so those of `file` are applied here.
    """
    document = file.document
    if not _has_secret(context.environment.workspace, document.text):
        return
    exposure = f"in a file that {file.referrer} refers the model to"
    for finding in _report_secrets(document.path, document.text, exposure, advice="name an environment variable"):
        if not any(
            directive.suppresses_finding("secret-in-context", finding.line) for directive in document.directives
        ):
            yield finding._replace(related_paths=(file.referrer,))


def _has_secret(workspace: Workspace, text: str) -> bool:
    """Return whether `text` contains a secret. The result is cached, since scanning megabytes of skills is slow."""
    return workspace.get_or_compute("contains a secret", text, lambda text: bool(find_secrets(text)))


def _is_user_scope_config(context: Context, path: str) -> bool:
    return context.environment.is_user_scope and (
        context.agent.layout.is_user_scope_file(path) or path not in context.environment.tree.files
    )


def _report_secrets(path: str, text: str, exposure: str, advice: str) -> Iterator[Finding]:
    line_number, offset = 1, 0
    for secret in find_secrets(text):
        line_number, offset = line_number + text.count("\n", offset, secret.start), secret.start
        verb = "contains" if secret.is_high_confidence else "seems to contain"
        message = f"This line {verb} {secret.kind}, {exposure}. Revoke it, and {advice} instead."
        # The key includes the secret's digest, so replacing a secret with another one is a new finding.
        digest = sha256(text[secret.start : secret.end].encode(errors="replace")).hexdigest()[:16]
        yield Finding(
            path,
            line_number,
            message,
            key=f"{secret.kind}:{digest}",
            is_demoted=not secret.is_high_confidence,
            cause=f"{path}:{line_number}",
        )
