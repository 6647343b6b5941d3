"""Collects the skills of a session, resolves name conflicts, and builds their sources."""

from functools import cache

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.data.prompt import BuiltinPrompt, list_bundled_skills
from ctxlint.agents.claude_code.loader.prompt import switches
from ctxlint.agents.claude_code.loader.skills import entries, listing
from ctxlint.agents.claude_code.loader.skills.entries import (
    build_body_source,
    build_listing_line_source,
    build_unlisted_source,
)
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.model.diagnostics import (
    DenyRuleCode,
    DenyRuleDiagnostic,
    ListingOverflow,
    ListingOverflowCode,
    UnlistedEntry,
    UnlistedEntryCode,
)
from ctxlint.agents.claude_code.model.skill import Skill
from ctxlint.filesystem import paths
from ctxlint.model.findings import Span
from ctxlint.model.sources import Source, SourceKind
from ctxlint.parsers.globs import IgnoreMatcher

_MAX_DISPLAYED_PATTERNS = 3


def are_workflows_enabled(state: LoadState) -> bool:
    return "no-workflows" not in switches.match_defined_switches(state.settings)


def _get_directories_by_precedence(state: LoadState, name: str) -> list[str]:
    """Return every `.claude/NAME` directory for `name`, the user's first (case `clash-user-beats-project`)."""
    return sorted(
        state.search_paths.list_claude_directories(name),
        key=lambda directory: not state.search_paths.is_user_scope(directory),
    )


def _sort_by_name(skills: list[Skill]) -> list[Skill]:
    return sorted(skills, key=lambda skill: entries.get_listing_sort_key(skill.name))


def _read_user_and_project_skills(state: LoadState, plugin_workflows: list[Skill]) -> list[Skill]:
    """Return the user and project skills, commands and workflows in listing order, which is also precedence order."""
    skills = [
        skill
        for directory in _get_directories_by_precedence(state, "skills")
        for skill in entries.read_skills_directory(state, directory)
    ]
    skills += _sort_by_name(
        [
            skill
            for directory in _get_directories_by_precedence(state, "commands")
            for skill in entries.read_commands_directory(state, directory)
        ]
    )
    if are_workflows_enabled(state):
        skills += plugin_workflows  # case `plugin-workflow-paths`
        directories = _get_directories_by_precedence(state, "workflows")
        skills += _sort_by_name(
            [skill for directory in directories for skill in entries.read_workflows(state, directory)]
        )
    return skills


def _collect_skills(state: LoadState, plugin_skills: list[Skill]) -> list[Skill]:
    workflows = [entry for entry in plugin_skills if entry.kind is SourceKind.WORKFLOW]
    return _read_user_and_project_skills(state, workflows) + [
        entry for entry in plugin_skills if entry.kind is not SourceKind.WORKFLOW
    ]


class SkillRegistry:
    def __init__(self, state: LoadState, plugin_skills: list[Skill], prompt: BuiltinPrompt) -> None:
        self._state, self._prompt = state, prompt
        self.has_skill_listing = prompt.has_piece("text:skills heading")
        self._overrides = state.settings.get_merged_object("skillOverrides")
        self.skills = [] if state.is_safe_mode else self._resolve_conflicts(_collect_skills(state, plugin_skills))
        self.listed_skills = [skill for skill in self.skills if skill.is_listed_at_launch]
        self.listing = listing.fit_skill_listing(state, self.listed_skills, self._get_bundled_lines())
        self._lines_by_name = dict(zip((skill.name for skill in self.listed_skills), self.listing.lines, strict=True))
        self._skill_names = {skill.name for skill in self.skills}
        self._keys_announced_at_launch = {(skill.document.real_path, skill.name) for skill in self.listed_skills}
        self._announced_keys = set(self._keys_announced_at_launch)
        self._get_nested_skills = cache(self._read_nested_skills)
        self._report_denied_skills()
        self._report_listing_overflow()

    def _resolve_conflicts(self, skills: list[Skill]) -> list[Skill]:
        """Deduplicate `skills` by real path (case `skill-symlinks`), unlist shadowed ones, and drop aliases in use."""
        reserved_names = {
            *(skill.name for skill in skills),
            *data.get_name_list("commands"),
            *list_bundled_skills(self._state.model),
        }
        skills_by_name: dict[str, Skill] = {}
        skills_by_file: dict[tuple[str, str], Skill] = {}
        for skill in skills:
            # A plugin's skill and a project's symlink to it are both listed (case `plugin-links`).
            file_key = (skill.document.real_path, skill.plugin)
            if file_key in skills_by_file:
                continue
            # Case `clash-hidden-skill-does-not-shadow`.
            if skill.is_listed_at_launch and (first_skill := skills_by_name.setdefault(skill.name, skill)) is not skill:
                skill = self._unlist_shadowed_skill(skill, first_skill.document.path)
            if skill.alias in reserved_names or not skill.has_usable_alias:
                skill = skill._replace(alias="")
            reserved_names.add(skill.alias)
            skills_by_file[file_key] = skill._replace(
                unlisted_reason=skill.unlisted_reason or self._get_disabled_reason(skill)
            )
        return list(skills_by_file.values())

    def _unlist_shadowed_skill(self, skill: Skill, shadowing_path: str) -> Skill:
        diagnostic = UnlistedEntry(
            UnlistedEntryCode.SKILL_SHADOWED, Span(skill.document.path), skill.name, shadowing_path=shadowing_path
        )
        self._state.diagnostics.add(diagnostic)
        return skill._replace(unlisted_reason=f"shadowed by {shadowing_path}")

    def _get_disabled_reason(self, skill: Skill) -> str:
        if not self.has_skill_listing:
            return "the model gets no skill listing"
        override = None if skill.plugin else self._overrides.get(skill.name)
        return f"skillOverrides sets it to {override}" if override in switches.UNLISTED_SKILL_OVERRIDES else ""

    def _get_bundled_lines(self) -> dict[str, listing.BundledSkillLine]:
        """Return the lines of the bundled skills that are not shadowed or disabled (`budget-freed-by-settings`)."""
        removed_names = {skill.name for skill in self.listed_skills}
        removed_names |= {
            name for name, override in self._overrides.items() if override in switches.UNLISTED_SKILL_OVERRIDES
        }
        widths = self._prompt.get_piece_sizes("width")
        lines = self._prompt.get_piece_sizes("skill").items()
        return {
            name: listing.BundledSkillLine(widths[name], tokens) for name, tokens in lines if name not in removed_names
        }

    def _report_denied_skills(self) -> None:
        """Add a diagnostic for each denied skill, since it stays listed (case `skill-deny-rule-keeps-entry`)."""
        for rule, argument in self._state.settings.iter_deny_rule_arguments("Skill"):
            name = argument.removesuffix("*").rstrip(" :")
            if name in self._lines_by_name and (span := self._state.settings.locate_deny_rule(rule)):
                self._state.diagnostics.add(
                    DenyRuleDiagnostic(DenyRuleCode.SKILL, span, rule, name, sent_text=self._lines_by_name[name])
                )

    def _report_listing_overflow(self) -> None:
        if truncated_skills := [skill for skill in self.listed_skills if skill.name in self.listing.removed_texts]:
            overflow = ListingOverflow(
                code=ListingOverflowCode.OVER_BUDGET,
                span=listing.get_description_span(truncated_skills[0]),
                names=[skill.name for skill in truncated_skills],
                paths=tuple(skill.document.path for skill in truncated_skills),
                removed_text="\n".join(self.listing.removed_texts.values()),
                description_width=self.listing.description_width,
                excess_characters=-self.listing.remaining_budget,
                budget=self.listing.budget,
            )
            self._state.diagnostics.add(overflow)

    def build_sources(self) -> list[Source]:
        """Return the listing line and the body of each skill that is found at launch."""
        state, working_directory = (
            self._state,
            self._state.tree.to_display_path(self._state.environment.working_directory),
        )
        listed_part = "the start of its description" if self.listing.description_width else "only its name"
        sources = []
        for skill in self.skills:
            if skill.unlisted_reason:
                sources.append(build_unlisted_source(state, skill))
            elif skill.path_patterns:  # case `paths-at-launch`
                line = self._build_scoped_line(skill)
                sources += [
                    source._replace(scope_base=working_directory) for source in (line, build_body_source(state, skill))
                ]
            else:
                is_truncated = skill.name in self.listing.removed_texts
                reason = (
                    f"{listed_part}: the listing is over budget" if is_truncated else "its line in the skill listing"
                )
                line = build_listing_line_source(state, skill, "launch", reason, self._lines_by_name[skill.name])
                sources += [line, build_body_source(state, skill)]
        return sources

    def _read_nested_skills(self, directory: str) -> list[Skill]:
        """Read the skills in the `.claude/skills` of the nested `directory`, unless git ignores `directory`.

        See the cases `nested-skills-after-read` and `nested-skills-git-ignored`.
        """
        state = self._state
        if state.is_safe_mode or not self.has_skill_listing or state.tree.is_ignored(directory, is_directory=True):
            return []
        relative_path = paths.make_relative(directory, state.environment.working_directory)
        return [
            skill._replace(
                name=f"{relative_path}:{skill.name}" if skill.name in self._skill_names else skill.name, alias=""
            )
            for skill in entries.read_skills_directory(state, f"{directory}/.claude/skills")
        ]

    def build_nested_sources(self) -> list[Source]:
        """Return the sources of the skills in every directory below the working directory."""
        state, sources = self._state, []
        for directory in state.search_paths.find_nested_directories(".claude"):
            for skill in self._get_nested_skills(directory):
                line = self._build_nested_line(directory, skill)
                sources += (
                    [build_unlisted_source(state, skill)]
                    if skill.unlisted_reason
                    else [line, build_body_source(state, skill)]
                )
        return sources

    def _build_nested_line(self, directory: str, skill: Skill) -> Source:
        reason = f"listed on reading a file in {self._state.tree.to_display_path(directory)}/"
        return build_listing_line_source(
            self._state, skill, "on-read", reason, listing.format_full_line(self._state, skill)
        )

    def build_nested_lines(self, directory: str) -> list[tuple[Skill, Source]]:
        """Return each skill that reading a file below `directory` lists, with the source of its untruncated line."""
        notice_tokens = self._state.get_wrapper_tokens("nested_skill_note")
        lines = [
            (skill, self._build_nested_line(directory, skill))
            for skill in self._get_nested_skills(directory)
            if not skill.unlisted_reason
        ]
        return [(skill, line._replace(extra_tokens=line.extra_tokens + notice_tokens)) for skill, line in lines]

    def record_read(self, path: str) -> list[Source]:
        """Return the listing lines that reading `path` adds, and mark them as announced (case `paths-after-read`)."""
        state = self._state
        if not paths.is_inside(path, state.environment.working_directory):
            return []
        relative_path = paths.make_relative(path, state.environment.working_directory)
        new_lines = self._build_triggered_lines(
            path, [skill for skill in self.skills if IgnoreMatcher(skill.path_patterns).matches_file(relative_path)]
        )
        new_lines = _filter_unannounced(new_lines, self._announced_keys)
        self._announced_keys.update((skill.document.real_path, skill.name) for skill, _ in new_lines)
        return [
            line._replace(reason=f"listed on reading {state.tree.to_display_path(path)}")
            for line in self._fit_new_lines(new_lines)
        ]

    def simulate_first_read(self, path: str, matching_skills: list[Skill]) -> list[Source]:
        """Return the listing lines that reading `path` adds to a new session. `matching_skills` have it in `paths`."""
        return self._fit_new_lines(
            _filter_unannounced(self._build_triggered_lines(path, matching_skills), self._keys_announced_at_launch)
        )

    def _build_triggered_lines(self, path: str, matching_skills: list[Skill]) -> list[tuple[Skill, Source]]:
        """Return the lines of the skills nested in the ancestors of `path`, followed by those of `matching_skills`.

        A skill that two directories link to is listed twice (case `nested-skill-link-repeats`).
        """
        directories = reversed(self._state.search_paths.list_nested_ancestors(path))
        nested_lines = [line for directory in directories for line in self.build_nested_lines(directory)]
        return nested_lines + [
            (skill, self._build_scoped_line(skill)) for skill in matching_skills if not skill.unlisted_reason
        ]

    def _build_scoped_line(self, skill: Skill) -> Source:
        reason = f"listed on reading {', '.join(skill.path_patterns[:_MAX_DISPLAYED_PATTERNS])}"
        return build_listing_line_source(
            self._state, skill, "on-read", reason, listing.format_full_line(self._state, skill)
        )

    def _fit_new_lines(self, new_lines: list[tuple[Skill, Source]]) -> list[Source]:
        """Fit `new_lines` into a listing budget of their own, separate from that of the launch listing."""
        if not new_lines:
            return []
        fitted_listing = listing.fit_skill_listing(self._state, [skill for skill, _ in new_lines], {})
        *lines, last_line = (
            line._replace(text=text) for (_, line), text in zip(new_lines, fitted_listing.lines, strict=True)
        )
        return [
            *lines,
            last_line._replace(extra_tokens=last_line.extra_tokens + fitted_listing.count_notice_tokens(self._state)),
        ]


def _filter_unannounced(
    lines: list[tuple[Skill, Source]], announced_keys: set[tuple[str, str]]
) -> list[tuple[Skill, Source]]:
    """Return the `lines` whose skill's `(real_path, name)` is not in `announced_keys`."""
    return [(skill, line) for skill, line in lines if (skill.document.real_path, skill.name) not in announced_keys]
