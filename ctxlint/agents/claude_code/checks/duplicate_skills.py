"""Reports a plugin's skills that Claude Code lists twice, because they also exist as copies or in another plugin."""

from collections.abc import Iterator
from typing import NamedTuple

from ctxlint.agents.claude_code.loader.disabling_settings import LOCAL_SETTINGS_PATH, build_plugin_disabling_setting
from ctxlint.agents.claude_code.model.session import get_session
from ctxlint.agents.claude_code.model.skill import Skill
from ctxlint.config.options import RuleOptions
from ctxlint.filesystem import paths
from ctxlint.model.context import Context
from ctxlint.model.findings import Finding
from ctxlint.model.settings import DisablingSetting
from ctxlint.model.sources import LISTED_KINDS, SourceKind
from ctxlint.prose import format_count, format_name_list

# The fraction of words that the descriptions of a skill and of an older copy must have in common.
MIN_DESCRIPTION_SIMILARITY = 0.8


class _DuplicateSkillPair(NamedTuple):
    copy: Skill
    original: Skill  # always a plugin's skill


def report_duplicate_skills(context: Context, options: RuleOptions) -> Iterator[Finding]:
    """Yield one finding for each plugin and each scope or other plugin that duplicates its skills."""
    originals_by_key: dict[str, list[Skill]] = {}
    pairs_by_owners: dict[tuple[str, str], list[_DuplicateSkillPair]] = {}
    for skill in sorted(_get_listed_skills(context), key=lambda skill: not skill.plugin):
        original = _find_original(skill, originals_by_key)
        if original and not options.config.is_excluded(skill.document.path):
            owners = (original.plugin, _get_skill_owner(context, skill))
            pairs_by_owners.setdefault(owners, []).append(_DuplicateSkillPair(skill, original))
        elif skill.plugin:
            for key in _get_lookup_keys(skill):
                originals_by_key.setdefault(key, []).append(skill)
    for pairs in pairs_by_owners.values():
        yield _build_finding(context, pairs)


def _get_listed_skills(context: Context) -> list[Skill]:
    """Return the skills in the listing, with `plugin` set to the plugin's `enabledPlugins` key instead of its name."""
    plugin_keys = {
        source.name: source.plugin
        for source in context.get_launch_sources()
        if source.kind in (SourceKind.SKILL, SourceKind.COMMAND)
    }
    return [
        skill._replace(plugin=plugin_keys[skill.name])
        for skill in get_session(context).skills
        if skill.is_listed_at_launch and skill.name in plugin_keys
    ]


def _get_lookup_keys(skill: Skill) -> tuple[str, str]:
    """Return the keys under which to look for duplicates of `skill`: its name, and its description if renamed."""
    return _get_unqualified_name(skill), skill.description


def _find_original(skill: Skill, originals_by_key: dict[str, list[Skill]]) -> Skill | None:
    """Return the skill of another plugin that `skill` is a copy of, if any."""
    candidates = (
        candidate
        for key in _get_lookup_keys(skill)
        for candidate in originals_by_key.get(key, [])
        if candidate.plugin != skill.plugin
    )
    return next((candidate for candidate in candidates if _is_copy(skill, candidate)), None)


def _get_unqualified_name(skill: Skill) -> str:
    return skill.name.rpartition(":")[2]


def _get_skill_owner(context: Context, skill: Skill) -> str:
    """Return the key of the plugin that provides `skill`, or else its scope: `project` or `user`."""
    return skill.plugin or (
        "project" if paths.is_inside(skill.document.real_path, context.environment.tree.root) else "user"
    )


def _has_same_body(copy: Skill, original: Skill) -> bool:
    return copy.document.body.text.split() == original.document.body.text.split()


def _is_copy(copy: Skill, original: Skill) -> bool:
    if _get_unqualified_name(copy) != _get_unqualified_name(original):
        return _has_same_body(copy, original)
    copy_words, original_words = (set(skill.description.lower().split()) for skill in (copy, original))
    return len(copy_words & original_words) >= MIN_DESCRIPTION_SIMILARITY * max(len(copy_words), len(original_words))


def _build_finding(context: Context, pairs: list[_DuplicateSkillPair]) -> Finding:
    copy, original = pairs[0]
    names = [pair.copy.name for pair in pairs]
    token_count = sum(
        source.token_count
        for source in context.get_launch_sources()
        if source.kind in LISTED_KINDS and source.name in names
    )
    advice = (
        _choose_advice_for_two_plugins(context, pairs) if copy.plugin else _choose_advice_for_copies(context, pairs)
    )
    message = (
        f"The listing repeats {format_count(len(pairs), 'skill')} of the plugin {original.plugin} as "
        f"{format_name_list(names)}, which adds {token_count:,} tokens to every request. "
    )
    return Finding(
        copy.document.path,
        1,
        message + (advice or "Each of the two plugins also provides other things, so check whether you need both."),
        key=f"skills:{original.plugin}",
        token_count=token_count,
        size=token_count,
        is_demoted=not advice,
        related_paths=tuple(skill.document.path for pair in pairs for skill in pair),
    )


def _plugin_provides_only(context: Context, skills: list[Skill]) -> bool:
    """Return whether the plugin of `skills` adds no other source to the context."""
    plugin_key, skill_paths = skills[0].plugin, {skill.document.path for skill in skills}
    sources = (
        source for source in context.sources if source.plugin == plugin_key and source.kind is not SourceKind.WRAPPER
    )
    return all(source.path in skill_paths for source in sources)


def _format_disable_plugin_advice(plugin_key: str, settings_path: str) -> str:
    setting = build_plugin_disabling_setting(plugin_key).json_fragment
    return f"If you use nothing else from {plugin_key}, such as its hooks, disable it: `{setting}` in {settings_path}."


def _find_enabling_settings_path(context: Context, plugin_key: str) -> str:
    """Return the path of the settings file that enables `plugin_key`, or of the local settings file if none does."""
    span = get_session(context).settings.locate_key("enabledPlugins", plugin_key)
    return span.path if span else LOCAL_SETTINGS_PATH


def _get_local_settings_path(context: Context) -> str:
    return context.environment.tree.to_display_path(
        paths.join(context.environment.working_directory, LOCAL_SETTINGS_PATH)
    )


def _choose_advice_for_two_plugins(context: Context, pairs: list[_DuplicateSkillPair]) -> str | None:
    """Return the advice to disable the plugin that provides only duplicates, or None if both provide more."""
    settings_paths = {_find_enabling_settings_path(context, skill.plugin) for skill in pairs[0]}
    settings_path = settings_paths.pop() if len(settings_paths) == 1 else _get_local_settings_path(context)
    for skills in ([pair.copy for pair in pairs], [pair.original for pair in pairs]):
        if _plugin_provides_only(context, skills):
            return _format_disable_plugin_advice(skills[0].plugin, settings_path)
    return None


def _choose_advice_for_copies(context: Context, pairs: list[_DuplicateSkillPair]) -> str:
    """Return the advice for project or user skills that duplicate a plugin's skills.

    The advised change affects other people or projects only if they all have both the copies and the plugin.
    """
    copy, original = pairs[0]
    settings_path = _find_enabling_settings_path(context, original.plugin)
    is_same_scope = _get_skill_owner(context, copy) == _get_settings_scope(context, settings_path)
    if is_same_scope and all(map(_can_delete_copy, pairs)):
        return f"Delete the copies: the plugin provides the same text as /{original.name}."
    settings_path = settings_path if is_same_scope else _get_local_settings_path(context)
    if _plugin_provides_only(context, [pair.original for pair in pairs]):
        return _format_disable_plugin_advice(original.plugin, settings_path)
    setting = DisablingSetting(
        {"skillOverrides": {pair.copy.name: "user-invocable-only" for pair in pairs}}, settings_path
    )
    return f"To list only the plugin's skills, add `{setting.json_fragment}` to {setting.file}."


def _get_settings_scope(context: Context, settings_path: str) -> str:
    """Return the scope of the settings file at `settings_path`: `user`, `project` or `local`."""
    if any(file.is_user_scope and file.path == settings_path for file in get_session(context).settings.files):
        return "user"
    return "project" if paths.get_name(settings_path) == "settings.json" else "local"


def _can_delete_copy(pair: _DuplicateSkillPair) -> bool:
    """Return whether the copy is unedited, and is not a symlink to the plugin's file or to another tool's."""
    copy, original = pair
    is_plain_copy = any(f"/.claude/{directory}/" in copy.document.real_path for directory in ("skills", "commands"))
    return is_plain_copy and copy.document.real_path != original.document.real_path and _has_same_body(copy, original)
