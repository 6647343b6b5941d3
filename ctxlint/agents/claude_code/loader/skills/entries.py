"""Reads skills, commands and workflows into `Skill` records, and builds their sources."""

import re
import unicodedata

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.loader.search_paths import PLUGIN_MANIFEST_PATH, SKILLS_MARKETPLACE_NAME
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.model.diagnostics import IgnoredJsonFileCode, UnlistedEntry, UnlistedEntryCode
from ctxlint.agents.claude_code.model.skill import Skill
from ctxlint.filesystem import paths
from ctxlint.model.document import Document
from ctxlint.model.sources import LoadTrigger, Source, SourceKind
from ctxlint.parsers.characters import get_utf16_length, trim_whitespace, truncate_utf16
from ctxlint.parsers.front_matter import format_scalar
from ctxlint.parsers.globs import parse_scope_patterns
from ctxlint.parsers.json_text import get_nested
from ctxlint.tokenizers import LINE_BREAK_TOKENS

MAX_META_CHARACTERS = 20_000
# Claude Code sorts like JavaScript's localeCompare: this punctuation first, in this order (case `listing-order`).
_PUNCTUATION_SORT_ORDER = str.maketrans({" ": "\0", "_": "\1", "-": "\2", ":": "\3", ".": "\4"})
# A joiner inside an emoji or a word, and the tags of a flag, are not replaced (case `description-joiners`).
_JOINED_SEQUENCE = r"((?<=[^\0-\x7f])[\u200c\u200d](?=[^\0-\x7f])|(?<=\U0001f3f4)[\U000e0020-\U000e007f]+)"
# One field of a workflow's `meta`, such as  description: 'Ships it'
_META_FIELD = r"""
    \b{key}["']?\s*:\s*
    (["'`])                          # the opening quote
    ((?:\\.|(?!\1)[^\\])*+)\1        # the text, up to the same quote unescaped
"""


def get_listing_sort_key(name: str) -> tuple[str, str]:
    return name.lower().translate(_PUNCTUATION_SORT_ORDER), name.swapcase()


def read_skill(state: LoadState, path: str, name: str, kind: SourceKind, plugin: str = "") -> Skill | None:
    document = state.reader.read_document(
        path, data.get_limit("skill_bytes" if kind is SourceKind.SKILL else "command_bytes")
    )
    return build_skill(state, document, name, kind, plugin) if document else None


def build_skill(
    state: LoadState, document: Document, name: str, kind: SourceKind, plugin: str = "", description: str = ""
) -> Skill:
    """Build the `Skill` for `document`. A `description` from a plugin's manifest overrides that of the front matter."""
    explicit_description, when_to_use = (
        trim_whitespace(description or document.fields.get_text("description") or ""),
        _get_when_to_use(document),
    )
    skill = Skill(
        kind,
        name,
        document,
        _format_description(explicit_description or _derive_fallback_description(document, kind), when_to_use),
    )
    skill = _add_plugin_prefix(skill, plugin) if plugin else _add_alias_and_path_patterns(skill)
    if document.fields.is_oversized:
        return skill._replace(unlisted_reason="its front matter is too long")
    if document.fields.is_enabled("disable-model-invocation"):
        return skill._replace(unlisted_reason="disable-model-invocation keeps it out of the listing")
    return (
        _unlist_undescribed_skill(state, skill, name) if plugin and not (explicit_description or when_to_use) else skill
    )


def _add_alias_and_path_patterns(skill: Skill) -> Skill:
    """Return `skill` with the `name` and `paths` of its front matter applied. A command is returned unchanged."""
    fields = skill.document.fields
    if skill.kind is not SourceKind.SKILL:
        return skill
    return skill._replace(
        alias=fields.get_text("name") or "", path_patterns=tuple(parse_scope_patterns(fields.get_strings("paths")))
    )


def _add_plugin_prefix(skill: Skill, plugin: str) -> Skill:
    """Return `skill` with `plugin:` before its name and alias (case `plugin-skill-names`)."""
    alias = skill.document.fields.get_text("name")
    prefix = f"{plugin}:"
    return skill._replace(
        name=prefix + skill.name, alias=prefix + alias.removeprefix(prefix) if alias else "", plugin=plugin
    )


def _unlist_undescribed_skill(state: LoadState, skill: Skill, name: str) -> Skill:
    if skill.kind is SourceKind.SKILL:  # users invoke a command by name, so it works without being listed
        state.diagnostics.add(
            UnlistedEntry(UnlistedEntryCode.MISSING_DESCRIPTION, state.reader.get_span(skill.document.real_path), name)
        )
    return skill._replace(unlisted_reason="a plugin's entry without a description is not listed")


def _get_when_to_use(document: Document) -> str:
    when_to_use = document.fields.values.get("when_to_use")
    if isinstance(when_to_use, list):
        return ",".join(format_scalar(item) or "" for item in when_to_use)
    return format_scalar(when_to_use) or ""


def _derive_fallback_description(document: Document, kind: SourceKind) -> str:
    """Return the body's first line, which replaces a missing description (case `description-fallback`)."""
    line = re.sub(r"^#+\s+(?=.)", "", trim_whitespace(trim_whitespace(document.body.text).partition("\n")[0]))
    limit = data.get_limit("fallback_description_characters")
    if get_utf16_length(line) > limit:
        return truncate_utf16(line, limit - len("...")) + "..."
    return line or ("Skill" if kind is SourceKind.SKILL else "Custom command")


def format_fallback_description(document: Document, kind: SourceKind) -> str:
    """Return the text that the skill listing shows for a `document` that has no description."""
    return _format_description(_derive_fallback_description(document, kind), when_to_use="")


def _format_description(description: str, when_to_use: str) -> str:
    """Join `description` and `when_to_use` into one line with `<` and `>` escaped.

    See the cases `when-to-use` and `entry-cap-counts-escapes`.
    """
    text = f"{description} - {when_to_use}" if when_to_use else description
    if not text.isprintable():
        pieces = re.split(_JOINED_SEQUENCE, text)
        pieces[::2] = map(_replace_control_characters, pieces[::2])
        text = "".join(pieces)
    return text.replace("<", "&lt;").replace(">", "&gt;")


def _replace_control_characters(text: str) -> str:
    characters = ("\n" if unicodedata.category(char) in ("Cc", "Cf", "Co", "Zl", "Zp") else char for char in text)
    return re.sub("\n+", " ", "".join(characters))


def read_skills_directory(state: LoadState, directory: str, plugin: str = "") -> list[Skill]:
    """Read each `NAME/SKILL.md` in `directory`, in listing order. Some names are skipped (`skill-odd-folder-names`)."""
    state.reader.check_exists(directory)
    names = sorted((name for name in state.tree.list_directory(directory) if "<" not in name), key=get_listing_sort_key)
    if not plugin:
        disabled_names = _find_disabled_plugin_directories(state, directory)
        names = [name for name in names if name != "synced" and name not in disabled_names]
    skills = (read_skill(state, f"{directory}/{name}/SKILL.md", name, SourceKind.SKILL, plugin) for name in names)
    return [skill for skill in skills if skill]


def _find_disabled_plugin_directories(state: LoadState, directory: str) -> list[str]:
    """Return the names of the subdirectories of the skills `directory` that are disabled plugins.

    Disabling such a plugin also hides its top-level SKILL.md (case `skills-folder-plugin-switches`).
    """
    enabled_plugins = state.settings.get_merged_object("enabledPlugins")
    disabled_keys = [
        key
        for key, is_enabled in enabled_plugins.items()
        if is_enabled is False and key.endswith(f"@{SKILLS_MARKETPLACE_NAME}")
    ]
    if not disabled_keys:
        return []
    names = state.tree.list_directory(directory)
    manifests = {
        name: state.reader.read_json(f"{directory}/{name}/{PLUGIN_MANIFEST_PATH}", IgnoredJsonFileCode.PLUGIN)
        for name in names
    }
    return [
        name
        for name, manifest in manifests.items()
        if f"{get_nested(manifest, 'name')}@{SKILLS_MARKETPLACE_NAME}" in disabled_keys
    ]


def read_commands_directory(state: LoadState, directory: str) -> list[Skill]:
    return read_command_files(state, directory, state.reader.list_markdown_files(directory))


def read_command_files(state: LoadState, directory: str, files: list[str], plugin: str = "") -> list[Skill]:
    """Read `files` as commands, named by their paths relative to `directory`.

    A subdirectory with a SKILL.md is a single command (case `command-folder-with-skill-file`).
    """
    skill_files = {paths.get_parent(path): path for path in files if paths.get_name(path).lower() == "skill.md"}
    if not plugin:  # in a plugin, `directory` itself can be a single command (case `plugin-part-names`)
        skill_files.pop(directory, None)
    commands = []
    for path in files:
        parent_directory = paths.get_parent(path)
        if skill_files.get(parent_directory, path) == path:
            name_path = parent_directory if parent_directory in skill_files else path.removesuffix(".md")
            name = (
                state.get_directory_name(directory)
                if name_path == directory
                else paths.make_relative(name_path, directory)
            )
            commands.append(read_skill(state, path, name.replace("/", ":"), SourceKind.COMMAND, plugin))
    return list(filter(None, commands))


def read_workflows(state: LoadState, path: str, plugin: str = "") -> list[Skill]:
    """Read the workflows in the directory `path` (case `workflow-listed`). In a plugin, `path` may be one file."""
    files = (
        [path]
        if plugin and state.tree.is_file(path)
        else [f"{path}/{name}" for name in state.tree.list_directory(path)]
    )
    workflows = (_read_workflow(state, file) for file in files if file.endswith(".js"))
    return [_add_plugin_prefix(workflow, plugin) if plugin else workflow for workflow in filter(None, workflows)]


def _read_workflow(state: LoadState, file: str) -> Skill | None:
    document = state.reader.read_document(file, data.get_limit("command_bytes"))
    if not document:
        return None
    meta = document.text.partition("export const meta")[2][:MAX_META_CHARACTERS]
    name, description, when_to_use = (_parse_meta_field(meta, key) for key in ("name", "description", "whenToUse"))
    return (
        Skill(SourceKind.WORKFLOW, name, document, _format_description(description, when_to_use))
        if name and description
        else None
    )


def _parse_meta_field(meta: str, key: str) -> str:
    match = re.search(_META_FIELD.format(key=key), meta, re.DOTALL | re.VERBOSE)
    return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nt" else escape[1], match[2]) if match else ""


def _count_base_directory_tokens(state: LoadState, skill: Skill) -> int:
    """Return the tokens of the directory line that Claude Code puts before a SKILL.md body, even a command's."""
    if skill.kind is not SourceKind.SKILL and paths.get_name(skill.document.path).lower() != "skill.md":
        return 0
    # The count is the same for every path, so that loading a skill needs no tokenizer.
    return state.get_wrapper_tokens("skill_base_directory")


def build_body_source(state: LoadState, skill: Skill) -> Source:
    return Source(
        kind=skill.kind,
        name=skill.name,
        path=skill.document.path,
        trigger="on-invoke",
        reason="its body",
        count_tokens=state.count_tokens,
        text=skill.document.body.text,
        extra_tokens=_count_base_directory_tokens(state, skill),
        document=None if skill.is_inline else skill.document,
    )


def build_unlisted_source(state: LoadState, skill: Skill) -> Source:
    """Return the body of a `skill` that is omitted from the listing, which a user can still invoke."""
    return build_body_source(state, skill)._replace(reason=f"its body; {skill.unlisted_reason}")


def build_listing_line_source(state: LoadState, skill: Skill, loads: LoadTrigger, reason: str, line: str) -> Source:
    body = build_body_source(state, skill)
    return body._replace(trigger=loads, reason=reason, text=line, extra_tokens=LINE_BREAK_TOKENS)
