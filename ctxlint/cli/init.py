"""`ctxlint init`: creates a configuration file, or lowers the limits of the existing one."""

import os

import click

from ctxlint.cli import options
from ctxlint.cli.output import print_text
from ctxlint.cli.targets import CommandTarget, find_target
from ctxlint.config.options import Config
from ctxlint.config.reader import YAML_FILE_NAMES, read_config
from ctxlint.engine.pipeline import run_audit
from ctxlint.errors import CtxlintError
from ctxlint.fix.init_config import SECRET_RULE_ID, plan_initial_config
from ctxlint.fix.tighten import plan_tightening
from ctxlint.fix.write import write_changes
from ctxlint.model.findings import Finding
from ctxlint.model.request import SessionMode
from ctxlint.prose import format_count
from ctxlint.reporters.terminal import sanitize_line

CONFIG_FILE_NAME = YAML_FILE_NAMES[0]


@click.command("init")
@options.path
@click.option("--tighten", is_flag=True, help="Lower the limits of the existing configuration to the current sizes.")
@options.model
@options.mode
def command(path: str, tighten: bool, model: str | None, mode: SessionMode) -> None:
    """Write a short, commented configuration with which the project passes."""
    target = find_target(path)._replace(selected_paths=())
    if tighten:
        _tighten_config(target, model, mode)
    else:
        _create_config(target, model, mode)


def _create_config(target: CommandTarget, model: str | None, mode: SessionMode) -> None:
    project, request = target.project, target.build_request(model, None, mode)
    audit = run_audit(project, project.create_clone_environment(), request)
    if audit.config.path:
        raise CtxlintError(
            f"{audit.config.path} already configures this project, and init never overwrites. "
            "`ctxlint init --tighten` lowers its limits to the current sizes"
        )
    tree = audit.context.environment.tree
    config_path = project.to_relative_path(os.path.join(project.working_directory, CONFIG_FILE_NAME))
    if tree.is_ignored(tree.from_display_path(config_path)):
        raise CtxlintError(
            f".gitignore matches {config_path}, so it would have no effect. Add `!{CONFIG_FILE_NAME}` there first"
        )
    if project.file_list.would_ignore(config_path):
        raise CtxlintError(
            f"git's exclude files match {config_path}, so it would have no effect. Remove that pattern first"
        )
    write_changes(project.root, [plan_initial_config(audit, request)])
    _print_lines(_format_init_summary(audit.findings))


def _format_init_summary(findings: list[Finding]) -> list[str]:
    secret_findings = [
        finding for finding in findings if finding.rule_id == SECRET_RULE_ID and finding.severity == "error"
    ]
    if not secret_findings:
        return [f"Wrote {CONFIG_FILE_NAME}. The project passes with it."]
    return [
        f"Wrote {CONFIG_FILE_NAME}. The project still fails {SECRET_RULE_ID}, which init never downgrades:",
        *(f"  {finding.path}:{finding.line}: {finding.message}" for finding in secret_findings),
        "It passes once these are fixed.",
    ]


def _tighten_config(target: CommandTarget, model: str | None, mode: SessionMode) -> None:
    environment = target.project.create_clone_environment()
    config = read_config(environment)
    if not config.path:
        raise CtxlintError("there is no configuration to tighten. `ctxlint init` writes one")
    if target.project.file_list.sparse_excluded_files:
        raise CtxlintError(
            "a sparse checkout omits files that count toward the limits. Run --tighten in a full checkout"
        )
    changes, lowered_limits = plan_tightening(environment, config, target.build_request(model, None, mode))
    write_changes(target.project.root, changes)
    lines = []
    for limit in lowered_limits:
        scope = f" for {', '.join(limit.patterns)}" if limit.patterns else ""
        lines.append(f"{limit.rule_id}{scope}: {limit.old_value:,} to {limit.new_value:,}")
    if lowered_limits:
        lines.append(f"Lowered {format_count(len(lowered_limits), 'limit')} in {config.path}.")
    else:
        lines.append(f"Nothing to lower in {config.path}.")
    if _is_secret_rule_downgraded(config):
        lines.append(f"{config.path} downgrades {SECRET_RULE_ID}, so a new secret may pass. Remove that setting.")
    _print_lines(lines)


def _is_secret_rule_downgraded(config: Config) -> bool:
    """Return whether `config` sets the secret rule below `error` anywhere, as `init` did in 0.2.0 and earlier."""
    rule_tables = [config.rules, *(override.rules for override in config.overrides)]
    return any(rules.get(SECRET_RULE_ID, {}).get("severity", "error") != "error" for rules in rule_tables)


def _print_lines(lines: list[str]) -> None:
    print_text("".join(f"{sanitize_line(line)}\n" for line in lines))
