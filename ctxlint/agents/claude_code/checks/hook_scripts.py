"""Finds the hook commands in settings whose script does not exist, for `stale-reference`."""

import re
from collections.abc import Iterator

from ctxlint.agents.claude_code.model.hooks import read_settings_hooks
from ctxlint.agents.claude_code.model.session import get_session
from ctxlint.checks.references.dead import Dead
from ctxlint.checks.references.lookup import may_exist
from ctxlint.checks.references.patterns import is_made_at_run_time
from ctxlint.filesystem import paths
from ctxlint.model.context import Context

_HOOK_SCRIPT_PATTERN = r"""(?x)
    (?:(?:bash|sh|node|python3?|uv\ run|bun)\ +)?
    (?: \$\{?CLAUDE_PROJECT_DIR\}?/ | \./ | (?=\.claude/) )
    ([\w./-]+)(?:\ |$)                        # bash $CLAUDE_PROJECT_DIR/hooks/a.sh gives hooks/a.sh
"""


def find_missing_hook_scripts(context: Context) -> Iterator[tuple[str, Dead]]:
    """Yield `(settings_path, stale_reference)` for each hook command whose script does not exist."""
    tree = context.environment.tree
    for hook in read_settings_hooks(get_session(context).settings):
        # A quoted space does not end a path, so replace it with a character that is not a separator.
        unquoted_command = re.sub(
            r'"([^"]*)"', lambda quoted_match: quoted_match[1].replace(" ", "\N{NO-BREAK SPACE}"), hook.command
        )
        script_match = re.match(_HOOK_SCRIPT_PATTERN, unquoted_command)
        if script_match and not hook.span.path.startswith("~/") and "||" not in hook.command:
            path = paths.join(context.environment.working_directory, script_match[1])
            if not may_exist(tree, path) and not is_made_at_run_time(script_match[1]):
                yield (
                    hook.span.path,
                    Dead("path", script_match[1], hook.span.line, expected=tree.to_display_path(path), is_sure=True),
                )
