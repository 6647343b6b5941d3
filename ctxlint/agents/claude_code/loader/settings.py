"""Reads the settings files that Claude Code applies."""

from ctxlint.agents.claude_code.loader.diagnostic_collector import DiagnosticCollector
from ctxlint.agents.claude_code.loader.file_reader import FileReader
from ctxlint.agents.claude_code.loader.search_paths import SearchPaths
from ctxlint.agents.claude_code.loader.settings_schema import find_settings_error
from ctxlint.agents.claude_code.model.diagnostics import IgnoredJsonFile, IgnoredJsonFileCode
from ctxlint.agents.claude_code.model.settings import Settings, SettingsFile
from ctxlint.filesystem import paths
from ctxlint.model.environment import ProjectEnvironment

# AGENTS.md support is a built-in plugin of Claude Code. These are its id and the key path of its options.
AGENTS_MD_PLUGIN_ID = "agents-md@builtin"
AGENTS_MD_OPTIONS_KEYS = ("pluginConfigs", AGENTS_MD_PLUGIN_ID, "options")


def read_settings(
    environment: ProjectEnvironment, search_paths: SearchPaths, reader: FileReader, diagnostics: DiagnosticCollector
) -> Settings:
    """Read the user, project and local settings. An invalid file is skipped with a diagnostic."""
    user_paths = [f"{search_paths.user_directory}/settings.json"] if search_paths.user_directory else []
    # In a subdirectory, the root's local settings apply and its shared ones do not (case `settings-from-subfolder`).
    # In a worktree, the main checkout's local settings apply, and override those of the working directory (case
    # `worktree-local-settings`).
    project_paths = [
        paths.join(environment.working_directory, ".claude/settings.json"),
        paths.join(environment.working_directory, ".claude/settings.local.json"),
        paths.join(search_paths.main_checkout, ".claude/settings.local.json"),
    ]
    files = []
    for path in dict.fromkeys(user_paths + project_paths):
        values = reader.read_json(path, IgnoredJsonFileCode.SETTINGS)
        if values is None:
            continue
        display_path = environment.tree.to_display_path(path)
        file = SettingsFile(display_path, reader.config_texts[display_path], values, is_user_scope=path in user_paths)
        if error := find_settings_error(values):
            diagnostics.add(IgnoredJsonFile(IgnoredJsonFileCode.SETTINGS, file.locate_key(*error.keys), error.problem))
        else:
            files.append(file)
    return Settings(files, environment.env)
