"""`ctxlint slim`: moves sections out of the launch context, or verifies a rewrite with `--verify`."""

import os
from pathlib import Path
from typing import Any, NamedTuple

import click

from ctxlint.cli import options
from ctxlint.cli.output import encode_report, print_data, print_stderr, print_text
from ctxlint.cli.targets import CommandTarget, find_target
from ctxlint.config.reader import read_config
from ctxlint.errors import CtxlintError
from ctxlint.filesystem import git, paths
from ctxlint.fix.change import FileChange
from ctxlint.fix.write import write_changes
from ctxlint.model.context import load_context
from ctxlint.model.environment import ProjectEnvironment
from ctxlint.model.request import LoadRequest, SessionMode
from ctxlint.prose import format_count
from ctxlint.reporters import slim_report, terminal
from ctxlint.reporters.json_report import format_masked_json
from ctxlint.slim.candidates import MoveCandidates
from ctxlint.slim.plan import Destination, DestinationKind
from ctxlint.slim.planner import Planner
from ctxlint.slim.requested import MoveRequest, build_requested_plan
from ctxlint.slim.result import SlimResult, compute_default_result, evaluate_plan
lazy from ctxlint.cli.slim_prompts import ask_confirmation, choose_moves
lazy from ctxlint.filesystem.revision import RevisionFileSystem
lazy from ctxlint.reporters import verify_report
lazy from ctxlint.slim.plan_file.reading import MAX_BYTES, read_plan
lazy from ctxlint.slim.plan_file.writing import is_replaceable, render_plan
lazy from ctxlint.slim.verify.verification import verify_rewrite


class SlimOptions(NamedTuple):
    """The parsed command line of `slim`."""

    path: str
    write: bool
    stat: bool
    sections: tuple[str, ...]
    to: DestinationKind | None
    name: str | None
    patterns: tuple[str, ...]
    interactive: bool
    plan_output_path: str | None
    plan_input_path: str | None
    verify_ref: str | None
    user: bool
    output_format: str
    model: str | None
    tokenizer: str | None
    mode: SessionMode

    def reject_conflicting_options(self) -> None:
        if not self.sections and any([self.to, self.name, self.patterns]):
            raise CtxlintError("--to, --name and --paths require --section")
        if self.plan_input_path and any([self.sections, self.plan_output_path, self.interactive]):
            raise CtxlintError("--apply cannot be combined with --section, --plan or --interactive")
        move_options = [self.write, self.sections, self.interactive, self.plan_output_path, self.plan_input_path]
        if self.verify_ref is not None and (any(move_options) or self.user):
            raise CtxlintError("--verify only compares the project with a revision. Run it by itself")
        if self.plan_output_path and self.write:
            raise CtxlintError("--plan cannot be combined with --write. Apply the plan with --apply FILE --write")


@click.command("slim")
@options.path
@click.option("--write", is_flag=True, help="Apply the moves.")
@click.option("--stat", is_flag=True, help="Print the summary without the diff.")
@click.option(
    "--section",
    "sections",
    metavar="HEADING",
    multiple=True,
    help="Move only this section (or FILE:LINE). Repeatable.",
)
@click.option("--to", type=click.Choice(["skill", "rule", "doc"]), help="With --section: the type of destination.")
@click.option("--name", help="With --section: the name of the new skill or file.")
@click.option(
    "--paths", "patterns", metavar="PATTERN", multiple=True, help="With --section: the scope of the new rule."
)
@click.option("--interactive", "-i", is_flag=True, help="Choose sections until within budget, then confirm the write.")
@click.option("--plan", "plan_output_path", metavar="FILE", help="Write the plan to FILE, for editing.")
@click.option("--apply", "plan_input_path", metavar="FILE", help="Read the moves from the plan in FILE.")
@click.option("--verify", "verify_ref", metavar="REF", help="Report content that was lost since this git revision.")
@click.option("--user", is_flag=True, help="Slim your user-scope files instead of the project's.")
@options.build_format_option()
@options.model
@options.tokenizer
@options.mode
def command(**option_values: Any) -> int:
    """Move task-specific sections into skills, rules and docs. Prints a diff, unless --write."""
    slim_options = SlimOptions(**option_values)
    slim_options.reject_conflicting_options()
    target = find_target(slim_options.path)
    request = target.build_request(slim_options.model, slim_options.tokenizer, slim_options.mode)
    if slim_options.verify_ref is not None:
        return _verify_against_revision(target, slim_options.verify_ref, request, slim_options.output_format)
    if target.project.file_list.is_git_missing and (slim_options.write or slim_options.interactive):
        raise CtxlintError("git is not installed, so slim cannot tell which files this repository ignores or filters")
    candidates = _load_candidates(target, request, slim_options)
    result = _compute_result(candidates, slim_options)
    report = slim_report.SlimReport(result, candidates, slim_options.plan_output_path, has_diff=not slim_options.stat)
    if report.non_utf8_paths and not result.plan:
        path = report.non_utf8_paths[0]
        raise CtxlintError(f"{path} is not valid UTF-8, so ctxlint will not rewrite it. Save it as UTF-8")
    if slim_options.plan_output_path:
        _save_plan(slim_options.plan_output_path, candidates, result)
    elif _should_write(slim_options, result):
        _write_changed_files(result.before.environment, result.changes)
        report.is_written = True
    if slim_options.output_format == "json":
        print_data(format_masked_json(slim_report.serialize_report(report)))
    else:
        print_text(slim_report.render_report(report, terminal.detect_terminal()))
    return 0


def _verify_against_revision(target: CommandTarget, ref: str, request: LoadRequest, output_format: str) -> int:
    """Print what the work tree has lost since the git revision `ref`, and return the exit status."""
    project = target.project
    if not project.in_git:
        raise CtxlintError(f"--verify needs a git repository, and {project.working_directory} is not in one")
    commit = git.resolve_commit(project.root, ref)
    if commit is None:
        raise CtxlintError(f"git does not know the revision '{ref}'")
    context = load_context(project.create_clone_environment(), request)
    base_environment = project.create_environment_from(
        RevisionFileSystem(project.file_list, project.agent.layout, commit)
    )
    base_context = load_context(base_environment, request._replace(tokenizer=context.tokenizer, is_launch_only=True))
    result = verify_rewrite(base_context, context, read_config(context.environment))
    if output_format == "json":
        print_data(format_masked_json(verify_report.serialize_verification(result)))
    else:
        print_text(verify_report.render_report(result, ref, terminal.detect_terminal()))
    return 1 if result.is_failure else 0


def _load_candidates(target: CommandTarget, request: LoadRequest, slim_options: SlimOptions) -> MoveCandidates:
    environment = target.get_environment(slim_options.user or _is_user_scope_path(target, slim_options.path))
    tree = environment.tree
    display_paths = tuple(tree.to_display_path(paths.join(tree.root, path)) for path in target.selected_paths)
    context = load_context(environment, request._replace(is_launch_only=True))
    return MoveCandidates(context, read_config(environment), display_paths)


def _is_user_scope_path(target: CommandTarget, raw_path: str) -> bool:
    """Return whether `raw_path` is the user's configuration directory, its parent, or a file inside it."""
    environment = target.project.create_user_environment()
    user_directory = environment.agent.get_user_directory(environment)
    assert user_directory
    absolute_path = paths.from_native(os.path.abspath(raw_path))
    if absolute_path in (user_directory, paths.get_parent(user_directory)):
        return True
    return paths.is_inside(absolute_path, user_directory) and bool(target.selected_paths)


def _compute_result(candidates: MoveCandidates, slim_options: SlimOptions) -> SlimResult:
    """Evaluate the plan that `--apply`, `--section` or `--interactive` selects, or else the default one."""
    if slim_options.plan_input_path:
        with open(slim_options.plan_input_path, "rb") as file:
            plan = read_plan(slim_options.plan_input_path, file.read(MAX_BYTES + 1), candidates, Planner(candidates))
    elif slim_options.sections:
        move_request = MoveRequest(slim_options.sections, slim_options.to, slim_options.name, slim_options.patterns)
        plan = build_requested_plan(candidates, Planner(candidates), move_request)
        plan = [
            destination for destination in plan if not slim_options.interactive or _confirm_destination(destination)
        ]
    elif slim_options.interactive:
        return choose_moves(candidates, terminal.detect_terminal())
    else:
        return compute_default_result(candidates, for_writing=True)
    return evaluate_plan(candidates, plan, for_writing=True)


def _confirm_destination(destination: Destination) -> bool:
    for move in destination.moves:
        print_stderr(f"{slim_report.describe_move(move)}.")
    return ask_confirmation(f"Move it to a {destination.kind}?")


def _should_write(slim_options: SlimOptions, result: SlimResult) -> bool:
    """Return whether to write the changes: always with `--write`, and after a confirmation with `--interactive`."""
    should_ask = slim_options.interactive and bool(result.changes)
    return slim_options.write or (
        should_ask and ask_confirmation(f"Write {format_count(len(result.changes), 'file')}?")
    )


def _save_plan(raw_path: str, candidates: MoveCandidates, result: SlimResult) -> None:
    path = Path(raw_path)
    if path.is_file() and not is_replaceable(path):
        raise CtxlintError(f"{raw_path} already exists, and is not a plan. Choose another file for --plan")
    path.write_bytes(encode_report(render_plan(candidates, result)))


def _write_changed_files(environment: ProjectEnvironment, changes: list[FileChange]) -> None:
    root = environment.host_paths.root
    # User-scope files may be outside the project, so their paths are made relative to their common ancestor.
    if environment.is_user_scope and changes:
        absolute_paths = [environment.tree.from_display_path(change.path) for change in changes]
        root = paths.from_native(
            os.path.commonpath([paths.to_native(paths.get_parent(path)) for path in absolute_paths])
        )
        changes = [
            change._replace(path=paths.make_relative(path, root))
            for change, path in zip(changes, absolute_paths, strict=True)
        ]
    write_changes(paths.to_native(root), changes)
