"""Runs one hook as Claude Code does, with the same shell, environment variables and input."""

import asyncio
import os
import shutil
import uuid

from ctxlint.agents.claude_code.loader.hooks.discovery import TextHook
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.model.hooks import SESSION_START
from ctxlint.model.masking import SecretMasker
from ctxlint.parsers.json_text import format_compact_json
from ctxlint.snapshots import input_secrets, variables
from ctxlint.snapshots.consent import format_command, format_script
from ctxlint.snapshots.hooks.output import HookOutput, parse_hook_output
from ctxlint.snapshots.processes import ProbeError, ProcessSpec, ResultCallback, build_shell_argv, run_command
from ctxlint.snapshots.scrub import SecretScrubber

SAMPLE_PROMPT = "Hello"
MAX_TIMEOUT_SECONDS = 10**6  # JSON can hold a number that overflows the event loop's clock


def get_settings_env(state: LoadState) -> dict[str, str]:
    """Return the non-empty variables of the settings' `env`."""
    return {name: value for name in state.settings.get_merged_object("env") if (value := state.get_env(name))}


class HookLauncher:
    """Runs one hook in a simulated new session, whose files go to `temporary_directory`."""

    def __init__(self, state: LoadState, text_hook: TextHook, temporary_directory: str) -> None:
        self._state, self._hook, self._temporary_directory = state, text_hook.hook, temporary_directory
        self._directory_variables = variables.get_directory_variables(state, text_hook.plugin, temporary_directory)
        self._session_id = str(uuid.uuid4())
        self._uses_shell = "args" not in text_hook.hook.config

    def format_for_consent(self, masker: SecretMasker) -> str:
        """Return the configured command, unexpanded and with its secrets masked."""
        return (
            format_script(self._hook.command, masker) if self._uses_shell else format_command(self._hook.argv, masker)
        )

    def create_scrubber(self) -> SecretScrubber:
        command_secrets = (
            input_secrets.iter_script_secrets(self._hook.command)
            if self._uses_shell
            else input_secrets.iter_command_secrets(self._hook.argv)
        )
        return SecretScrubber(
            {*command_secrets, *input_secrets.iter_variable_secrets(get_settings_env(self._state).items())}, settings={}
        )

    async def run(self, report_result: ResultCallback[HookOutput]) -> None:
        variables.create_plugin_data_directory(self._directory_variables)
        command = ProcessSpec(
            self._build_argv(), self._build_env(), working_directory=self._directory_variables["CLAUDE_PROJECT_DIR"]
        )
        timeout_seconds = min(self._hook.config.get("timeout", MAX_TIMEOUT_SECONDS), MAX_TIMEOUT_SECONDS)
        try:
            process_result = await asyncio.wait_for(
                run_command(command, f"{format_compact_json(self._build_event_payload())}\n"), timeout_seconds
            )
        except TimeoutError:
            raise ProbeError(f"it exceeded its own `timeout` of {timeout_seconds:g} seconds") from None
        report_result(parse_hook_output(self._hook.event, process_result))

    def _build_argv(self) -> list[str]:
        if not self._uses_shell:
            return [variables.substitute_variables(argument, self._directory_variables) for argument in self._hook.argv]
        if self._hook.config.get("shell") == "powershell":
            script = variables.substitute_variables(
                self._hook.command, {name: f"${{env:{name}}}" for name in self._directory_variables}
            )
            return [shutil.which("pwsh") or "powershell", "-NoProfile", "-NonInteractive", "-Command", script]
        return build_shell_argv(self._hook.command)

    def _build_env(self) -> dict[str, str]:
        session_variables = {"CLAUDE_CODE_ENTRYPOINT": "cli", "CLAUDE_CODE_SESSION_ID": self._session_id}
        if self._hook.event == SESSION_START:
            session_variables["CLAUDE_ENV_FILE"] = os.path.join(self._temporary_directory, f"{self._session_id}.sh")
        return variables.build_process_env(
            get_settings_env(self._state) | self._directory_variables | session_variables
        )

    def _build_event_payload(self) -> dict[str, str]:
        common_fields = {
            "session_id": self._session_id,
            "transcript_path": os.path.join(self._temporary_directory, f"{self._session_id}.jsonl"),
            "cwd": self._directory_variables["CLAUDE_PROJECT_DIR"],
            "hook_event_name": self._hook.event,
        }
        if self._hook.event == SESSION_START:
            return common_fields | {"source": "startup", "model": self._state.model.id}
        return common_fields | {"prompt_id": str(uuid.uuid4()), "permission_mode": "default", "prompt": SAMPLE_PROMPT}
