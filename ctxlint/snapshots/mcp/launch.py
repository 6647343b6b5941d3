"""Prepares to start or call an MCP server as Claude Code does: its command, variables, headers and `headersHelper`."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ctxlint.agents.claude_code.loader.mcp import snapshot_file
from ctxlint.agents.claude_code.loader.mcp.servers import VARIABLE_REFERENCE, McpServer
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.filesystem import paths
from ctxlint.model.masking import SecretMasker
from ctxlint.parsers import json_text
from ctxlint.parsers.json_text import get_object
from ctxlint.snapshots import input_secrets, variables
from ctxlint.snapshots.consent import format_assignment, format_command, format_script
from ctxlint.snapshots.processes import ProbeError, ProcessSpec, build_shell_argv, run_command
from ctxlint.snapshots.scrub import SecretScrubber, is_ordinary_setting

# Claude Code withholds variables with such names from the `headersHelper` of a repository or a plugin.
_CREDENTIAL_VARIABLE_NAME = re.compile("(?i)token|secret|password|key|auth|credential")


class McpServerResponse(NamedTuple):
    snapshot: snapshot_file.McpSnapshotEntry
    warning: str = ""  # why the server may have tools that `snapshot` lacks


class McpServerLauncher:
    """A server's expanded configuration. `directory_variables` is the result of `get_directory_variables`."""

    def __init__(self, state: LoadState, server: McpServer, directory_variables: dict[str, str]) -> None:
        self._state, self._directory_variables = state, directory_variables
        self.server = server
        self.argv = [self._expand_value(argument) for argument in server.target]
        self.headers = self._expand_mapping("headers")
        helper = server.config.get("headersHelper")
        self._headers_helper = helper if isinstance(helper, str) and server.transport != "stdio" else ""

    def _expand_value(self, raw_value: Any) -> str:
        """Expand the variables in `raw_value`. Only a plugin's server can use the directory variables."""
        text = (
            variables.substitute_variables(str(raw_value), self._directory_variables)
            if self.server.plugin_root
            else str(raw_value)
        )
        return self.server.expand_variables(text, lambda name: self._state.get_env(name) or os.environ.get(name, ""))

    def _expand_mapping(self, key: str) -> dict[str, str]:
        return {name: self._expand_value(value) for name, value in get_object(self.server.config, key).items()}

    def format_for_consent(self, masker: SecretMasker) -> str:
        """Return the configured command or URL, unexpanded and with its secrets masked."""
        config, target = self.server.config, format_command(self.server.target, masker)
        if self.server.transport == "stdio":
            return " ".join(
                [*(format_assignment(name, value, masker) for name, value in get_object(config, "env").items()), target]
            )
        headers = [
            format_assignment(name, value, masker, is_header=True)
            for name, value in get_object(config, "headers").items()
        ]
        helper = (
            [f"with headers from the command: {format_script(self._headers_helper, masker)}"]
            if self._headers_helper
            else []
        )
        return " ".join([target, *headers, *helper])

    def build_process_spec(self) -> ProcessSpec:
        """Return the process to start. The settings' `env` is omitted, since the consent prompt does not show it."""
        variables.create_plugin_data_directory(self._directory_variables)
        env = variables.build_process_env(self._directory_variables) | self._expand_mapping("env")
        return ProcessSpec(self.argv, env, working_directory=self._directory_variables["CLAUDE_PROJECT_DIR"])

    async def fetch_headers(self) -> None:
        """Run the `headersHelper`, if there is one. Its headers override the configured ones."""
        if not self._headers_helper:
            return
        process_result = await run_command(self._build_helper_process_spec())
        if process_result.exit_status != 0:
            raise ProbeError(f"its headersHelper failed: {process_result.failure_message}")
        try:
            headers = json_text.parse_object(process_result.stdout)
        except json_text.JsonError:
            raise ProbeError("its headersHelper printed no JSON object") from None
        if not all(isinstance(value, str) for value in headers.values()):
            raise ProbeError("its headersHelper printed a header whose value is not a string")
        overridden_names = {name.lower() for name in headers}
        self.headers = {
            name: value for name, value in self.headers.items() if name.lower() not in overridden_names
        } | headers

    def _build_helper_process_spec(self) -> ProcessSpec:
        script, working_directory = self._headers_helper, self._directory_variables["CLAUDE_PROJECT_DIR"]
        env = dict(os.environ)
        if self.server.config_path or self.server.plugin_root:
            env = {name: value for name, value in env.items() if not _CREDENTIAL_VARIABLE_NAME.search(name)}
        env |= {"CLAUDE_CODE_MCP_SERVER_NAME": self.server.name, "CLAUDE_CODE_MCP_SERVER_URL": self.argv[0]}
        if self.server.plugin_root:
            variables.create_plugin_data_directory(self._directory_variables)
            # The shell expands the other variables, so that no value can inject a command that the user did not see.
            script, working_directory = (
                variables.substitute_variables(script, self._directory_variables),
                self._directory_variables["CLAUDE_PLUGIN_ROOT"],
            )
            env["CLAUDE_PLUGIN_ROOT"] = working_directory
        elif snapshot_file.is_user_level(self._state, self.server):
            user_directory = paths.to_native(str(self._state.search_paths.user_directory))
            working_directory = user_directory if os.path.isdir(user_directory) else os.path.expanduser("~")
        return ProcessSpec(build_shell_argv(script), env, working_directory)

    def create_scrubber(self, schema_secrets: Iterable[str] = ()) -> SecretScrubber:
        """Return a scrubber for `schema_secrets` and for all values passed to the server so far."""
        referenced_variables, env = list(self._iter_referenced_variables()), self._expand_mapping("env")
        secrets = {
            *schema_secrets,
            *input_secrets.iter_command_secrets(self.argv),
            *input_secrets.iter_script_secrets(self._headers_helper),
            *input_secrets.iter_variable_secrets([*referenced_variables, *env.items(), *self.headers.items()]),
            *(value for value in self.headers.values() if not is_ordinary_setting(value)),
        }
        return SecretScrubber(secrets, settings=dict(referenced_variables) | self._directory_variables | env)

    def _iter_referenced_variables(self) -> Iterator[tuple[str, str]]:
        """Yield the name and value of each `${NAME}` in the configuration that has a value."""
        values = [value for key in ("env", "headers") for value in get_object(self.server.config, key).values()]
        for match in VARIABLE_REFERENCE.finditer(" ".join(map(str, [*self.server.target, *values]))):
            if (value := self._expand_value(match[0])) != match[0]:
                yield match[1], value
