"""The click group of all commands."""

from importlib import import_module

import click

from ctxlint import __version__
from ctxlint.agents import DEFAULT_AGENT
from ctxlint.cli import COMMANDS
from ctxlint.filesystem.workspace import Workspace


class _LazyCommandGroup(click.Group):
    """Imports only the module of the command that runs, and defaults to `check` if no command is named."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        command: click.Command = import_module(f"ctxlint.cli.{cmd_name}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        has_command = args and args[0] in (*COMMANDS, "--help", "-h", "--version")
        return super().parse_args(ctx, args if has_command else ["check", *args])


def _format_version(_: click.Context) -> str:
    return f"ctxlint, version {__version__}\nModels {DEFAULT_AGENT.display_name} {DEFAULT_AGENT.get_version()}"


@click.group(cls=_LazyCommandGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.custom_version_option(_format_version)
def ctxlint() -> None:
    """Count the tokens that a repository makes Claude Code load, enforce a budget, and reduce them.

    With no command, `ctxlint [PATH]` runs `check`. Exit status: 0 passed, 1 a finding fails the run, 2 ctxlint
    could not complete the run.
    """


def run_command(arguments: list[str]) -> int:
    """Run the command that `arguments` names, and return its exit status. A usage error returns 2."""
    try:
        with Workspace(persists_results=True) as workspace:
            return int(ctxlint.main(arguments, "ctxlint", standalone_mode=False, obj=workspace) or 0)
    except click.ClickException as error:
        error.show()
        return 2
    except click.Abort:
        raise KeyboardInterrupt from None
