"""Takes hook snapshots: selects the hooks, runs them, and computes the updates to the snapshot files."""

from typing import NamedTuple

from ctxlint.agents.claude_code.loader import plugins, published
from ctxlint.agents.claude_code.loader.hooks import discovery, scripts, snapshot_file, wrapper_text
from ctxlint.agents.claude_code.loader.hooks.discovery import TextHook
from ctxlint.agents.claude_code.loader.hooks.snapshot_file import HookSnapshotEntry
from ctxlint.agents.claude_code.loader.plugins import Plugin
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.model.diagnostics import IgnoredJsonFile, IgnoredJsonFileCode
from ctxlint.agents.claude_code.model.hooks import describe_discard_reason
from ctxlint.filesystem import paths
from ctxlint.model.environment import PLACEHOLDER_ROOT, Project, ProjectEnvironment
from ctxlint.parsers.characters import get_utf16_length
from ctxlint.snapshots import consent, storage, variables
from ctxlint.snapshots.hooks import output
from ctxlint.snapshots.hooks.launch import HookLauncher, get_settings_env
from ctxlint.snapshots.hooks.output import HookOutput
from ctxlint.snapshots.processes import run_jobs
from ctxlint.snapshots.storage import SnapshotStatus, SnapshotUpdate, StoredSnapshotFile


class HookSnapshotReport(NamedTuple):
    """What `ctxlint hooks snapshot` reports for one hook."""

    name: str
    event: str
    status: SnapshotStatus
    token_count: int | None  # None if it has no snapshot
    display_path: str
    message: str = ""  # why it failed, or why it adds nothing or less than it prints


class _HookRun(NamedTuple):
    text_hook: TextHook
    launcher: HookLauncher
    snapshot_path: str
    files_fingerprint: str  # of the files that the hook references, computed before it runs


def _collect_hooks(state: LoadState, published_plugins: list[Plugin]) -> list[TextHook]:
    """Return the hooks of a session, and then those of the published plugins that it has not enabled."""
    text_hooks = discovery.find_session_hooks(state, plugins.find_enabled_plugins(state))
    seen = {(text_hook.name, text_hook.hook.span) for text_hook in text_hooks}
    for plugin in published_plugins:
        text_hooks += [
            text_hook
            for text_hook in discovery.find_plugin_hooks(state, plugin)
            if (text_hook.name, text_hook.hook.span) not in seen
        ]
    return text_hooks


def _find_ignored_config_files(state: LoadState) -> list[IgnoredJsonFile]:
    """Return the diagnostics for settings and plugin files that Claude Code ignores, which may contain hooks."""
    ignored_files = [
        diagnostic for diagnostic in state.diagnostics.get_all() if isinstance(diagnostic, IgnoredJsonFile)
    ]
    return [
        ignored_file
        for ignored_file in ignored_files
        if ignored_file.code in (IgnoredJsonFileCode.SETTINGS, IgnoredJsonFileCode.PLUGIN)
    ]


class HookSnapshotter:
    """Runs the hooks of one project, and compares the results with their stored snapshots."""

    def __init__(self, project: Project, environment: ProjectEnvironment, temporary_directory: str) -> None:
        self._project = project
        self._state = state = LoadState(environment, None, None)
        published_plugins = published.read_published_plugins(state)
        text_hooks = _collect_hooks(state, published_plugins)
        self.skipped_hooks = [text_hook for text_hook in text_hooks if text_hook.unmeasurable_reason]
        self.config_errors = _find_ignored_config_files(state)
        self._runs = [
            _HookRun(
                text_hook,
                HookLauncher(state, text_hook, temporary_directory),
                snapshot_path=path,
                files_fingerprint=scripts.fingerprint_files(state, text_hook.referenced_paths),
            )
            for path, measurable_hooks in snapshot_file.group_by_snapshot_path(state, text_hooks).items()
            for text_hook in measurable_hooks
        ]
        # These files may hold entries of hooks that were removed.
        directories = [environment.working_directory, *(plugin.root for plugin in published_plugins)]
        self._project_snapshot_paths = [paths.join(directory, snapshot_file.FILE_NAME) for directory in directories]
        if environment.is_user_scope:
            self._project_snapshot_paths.append(snapshot_file.get_user_scope_path(state))
        self._read_snapshot_files()  # rejects an unwritable file before any hook runs

    def _read_snapshot_files(self) -> dict[str, StoredSnapshotFile[list[HookSnapshotEntry]]]:
        snapshot_paths = dict.fromkeys([*(run.snapshot_path for run in self._runs), *self._project_snapshot_paths])
        return {
            path: StoredSnapshotFile(self._project, self._state.tree, path, snapshot_file.parse_snapshot_file)
            for path in snapshot_paths
        }

    def format_consent_lines(self) -> list[str]:
        masker = consent.create_masker(self._state.environment)
        lines = [f"{run.text_hook.name}: {run.launcher.format_for_consent(masker)}" for run in self._runs]
        # A variable such as PATH or BASH_ENV changes what a command does, so the user must see it too.
        assignments = [
            consent.format_assignment(name, value, masker) for name, value in get_settings_env(self._state).items()
        ]
        if lines and assignments:
            lines.append(f"with the settings' variables: {' '.join(assignments)}")
        return lines

    def run_hooks(self, timeout_seconds: float) -> list[HookOutput | str]:
        """Run the hooks, and return each one's output or error message."""
        return run_jobs([run.launcher.run for run in self._runs], timeout_seconds)

    def plan_updates(self, results: list[HookOutput | str]) -> tuple[list[HookSnapshotReport], list[SnapshotUpdate]]:
        """Compare `results` with the current snapshot files. Return a report for each hook, and the files to write."""
        reports, updates = [], []
        for path, file in self._read_snapshot_files().items():
            run_results = [
                (run, result) for run, result in zip(self._runs, results, strict=True) if run.snapshot_path == path
            ]
            file_reports, entries = self._merge_file_entries(path, file, run_results)
            reports += file_reports
            if entries != snapshot_file.sort_entries(file.entries):
                updates.append(file.create_update(snapshot_file.serialize_snapshot_file(entries)))
        return reports, updates

    def _merge_file_entries(
        self,
        path: str,
        file: StoredSnapshotFile[list[HookSnapshotEntry]],
        run_results: list[tuple[_HookRun, HookOutput | str]],
    ) -> tuple[list[HookSnapshotReport], list[HookSnapshotEntry]]:
        old_entries = snapshot_file.match_entries([run.text_hook for run, _ in run_results], file.entries)
        reports, entries = [], []
        for (run, result), old_entry in zip(run_results, old_entries, strict=True):
            entry = old_entry if isinstance(result, str) else self._build_entry(run, result)
            reports.append(self._build_report(run, result, old_entry, entry, file.display_path))
            entries += [entry] if entry else []
        for entry in file.entries:
            if any(entry is old_entry for old_entry in old_entries):
                continue
            if self._is_obsolete_entry(path, entry):
                name = f"{entry.event} of {entry.owner}"
                reports.append(
                    HookSnapshotReport(
                        name,
                        entry.event,
                        "removed",
                        token_count=self._count_entry_tokens(entry),
                        display_path=file.display_path,
                    )
                )
            else:
                entries.append(entry)
        return reports, snapshot_file.sort_entries(entries)

    def _is_obsolete_entry(self, path: str, entry: HookSnapshotEntry) -> bool:
        """Return whether `entry`, which matches no hook, can be deleted. Its hook may exist in another scope."""
        if self.config_errors:
            return False
        if self._state.environment.is_user_scope:  # user-scope settings can hide a shared hook
            return path == snapshot_file.get_user_scope_path(self._state)
        is_in_working_directory = paths.get_parent(path) == self._state.environment.working_directory
        return is_in_working_directory or entry.owner != snapshot_file.SETTINGS_OWNER

    def _build_entry(self, run: _HookRun, hook_output: HookOutput) -> HookSnapshotEntry:
        text = self._replace_project_root(hook_output.text) if run.text_hook.is_shared else hook_output.text
        return HookSnapshotEntry(
            owner=snapshot_file.get_owner(run.text_hook),
            event=run.text_hook.hook.event,
            command_fingerprint=discovery.fingerprint_command(run.text_hook.hook),
            files_fingerprint=run.files_fingerprint,
            form=hook_output.form,
            character_count=get_utf16_length(text),
            token_counts=output.count_sent_tokens(text),
            discard_reason=hook_output.discard_reason,
        )

    def _replace_project_root(self, text: str) -> str:
        """Replace the project root in `text` with its placeholder, so that shared counts are machine-independent."""
        for variant in variables.get_path_variants(self._project.root):
            text = text.replace(variant, PLACEHOLDER_ROOT)
        return text

    def _build_report(
        self,
        run: _HookRun,
        result: HookOutput | str,
        old_entry: HookSnapshotEntry | None,
        new_entry: HookSnapshotEntry | None,
        display_path: str,
    ) -> HookSnapshotReport:
        report = HookSnapshotReport(
            run.text_hook.name,
            run.text_hook.hook.event,
            "failed",
            token_count=self._count_entry_tokens(new_entry),
            display_path=display_path,
        )
        if isinstance(result, str):
            return report._replace(message=run.launcher.create_scrubber().scrub_error(result))
        warnings = [run.launcher.create_scrubber().scrub_error(result.warning)] if result.warning else []
        if result.discard_reason:
            warnings.insert(0, f"Claude Code discards output: {describe_discard_reason(result.discard_reason)}")
        return report._replace(status=storage.get_snapshot_status(old_entry, new_entry), message="; ".join(warnings))

    def _count_entry_tokens(self, entry: HookSnapshotEntry | None) -> int | None:
        return wrapper_text.count_hook_tokens(self._state, entry) if entry else None
