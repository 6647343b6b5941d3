"""Reports files that are meant for Claude Code but have a name or location that it does not search."""

from collections.abc import Iterator

from ctxlint.agents.claude_code.loader.plugins import PLUGIN_MANIFEST_PATH
from ctxlint.agents.claude_code.loader.search_paths import SearchPaths
from ctxlint.agents.claude_code.markdown import front_matter
from ctxlint.agents.claude_code.model.session import get_session
from ctxlint.filesystem import paths
from ctxlint.model.context import Context
from ctxlint.model.findings import FileMove, Finding
from ctxlint.model.sources import MEMORY_KINDS
from ctxlint.prose import format_name_list

_TEXT_EXTENSIONS = ("md", "mdc", "mdx", "markdown", "txt")
_NON_SKILL_NAME_PREFIXES = ("readme", "index", "claude.", "agents.", "_")


def report_misplaced_files(context: Context) -> Iterator[Finding]:
    """Yield findings for misnamed or misplaced memory files, rules and skills, in project and user scope."""
    scanner = _MisplacedFileScanner(context)
    for directory in get_session(context).project_directories:
        claude_directory = paths.join(directory, ".claude")
        yield from scanner.report_misnamed_memory_files(directory)
        yield from scanner.report_misnamed_memory_files(claude_directory)
        yield from scanner.report_misplaced_local_memory(claude_directory, advice="Move it to the parent directory")
        yield from scanner.report_misnamed_rules(f"{claude_directory}/rules")
        yield from scanner.report_misplaced_skills(f"{claude_directory}/skills")
        yield from scanner.report_other_agents_skills(directory)
    if user_directory := SearchPaths(context.environment).user_directory:
        yield from scanner.report_misnamed_memory_files(user_directory)
        yield from scanner.report_misplaced_local_memory(
            user_directory, advice="Move its text to the CLAUDE.md in the same directory"
        )
        yield from scanner.report_misnamed_rules(f"{user_directory}/rules")
        yield from scanner.report_misplaced_skills(f"{user_directory}/skills")
        if paths.get_name(user_directory) == ".claude":
            yield from scanner.report_other_agents_skills(paths.get_parent(user_directory))


def report_misplaced_mcp_files(context: Context) -> Iterator[Finding]:
    """Yield a finding for each `mcp.json` or `.mcp.json` inside a `.claude` directory (case `mcp-wrong-places`)."""
    scanner = _MisplacedFileScanner(context)
    project_advice = "Move them to .mcp.json, next to the .claude directory."
    advice_by_directory = {
        paths.join(directory, ".claude"): project_advice for directory in get_session(context).project_directories
    }
    if user_directory := SearchPaths(context.environment).user_directory:
        advice_by_directory[user_directory] = "Add them with `claude mcp add --scope user`."
    for claude_directory, advice in advice_by_directory.items():
        for name in ("mcp.json", ".mcp.json"):
            message = f"Claude Code does not read servers from this file. {advice}"
            yield from scanner.report_if_unloaded("mcp-misplaced", f"{claude_directory}/{name}", message)


def _collect_loaded_paths(context: Context) -> set[str]:
    """Return the paths of the files that load by any means, including an import, a symlink or a plugin."""
    plugin_sources = (source for package in context.packages if package.kind == "plugin" for source in package.sources)
    never_loaded_paths = {
        source.path for source in context.sources if source.kind in MEMORY_KINDS and source.trigger == "never"
    }
    document_paths = {source.path for source in context.sources if source.document}
    return (document_paths - never_loaded_paths) | {source.path for source in plugin_sources}


class _MisplacedFileScanner:
    """Searches directories for files that look like Claude Code's but do not load."""

    def __init__(self, context: Context) -> None:
        self._context, self._tree = context, context.environment.tree
        self._loaded_paths = _collect_loaded_paths(context)

    def _count_file_tokens(self, path: str) -> int:
        text = self._tree.read_text(path)
        return self._context.count_tokens(text) if text else 0

    def _is_unloaded_file(self, path: str) -> bool:
        return (
            self._tree.is_file(path)
            and self._tree.to_display_path(self._tree.resolve_path(path).real_path) not in self._loaded_paths
        )

    def report_if_unloaded(self, code: str, path: str, message: str) -> Iterator[Finding]:
        """Yield a finding with `message`, keyed by `code`, if `path` is a file that does not load."""
        if self._is_unloaded_file(path):
            token_count = self._count_file_tokens(path)
            yield Finding(
                self._tree.to_display_path(path), 1, message, key=f"{code}:", token_count=token_count, size=token_count
            )

    def _report_misnamed_file(self, path: str, expected_name: str) -> Iterator[Finding]:
        effect = f"its {self._count_file_tokens(path):,} tokens never load"
        if paths.get_name(path).lower() == expected_name.lower():
            problem = f"File names are case-sensitive on Linux, as in CI and containers, so there {effect}."
            # On a case-insensitive file system, git does not detect a plain rename.
            method = (
                " with `git mv`" if paths.is_inside(path, self._tree.root) and self._context.environment.in_git else ""
            )
            return self.report_if_unloaded("misnamed", path, f"{problem} Rename it to {expected_name}{method}.")
        problem = f"Claude Code does not read a file with this name, so {effect}."
        return self.report_if_unloaded("misnamed", path, f"{problem} Rename it to {expected_name}.")

    def _report_misplaced_skill(self, path: str, expected_path: str, advice: str) -> Iterator[Finding]:
        """Yield a finding for the skill at `path`, which Claude Code would find at `expected_path`.

        If `expected_path` already exists, `path` is probably an old copy, so the finding is demoted.
        """
        is_duplicate = self._tree.is_file(expected_path)
        if is_duplicate:
            advice = f"{self._tree.to_display_path(expected_path)} already exists, so remove or rename this one"
        problem = "Claude Code finds a skill only at skills/NAME/SKILL.md, so this one is never listed."
        for finding in self.report_if_unloaded("skill-misplaced", path, f"{problem} {advice}."):
            yield finding._replace(is_demoted=is_duplicate)

    def _report_nested_skill(self, path: str, skills_directory: str) -> Iterator[Finding]:
        """Yield a finding for a SKILL.md that is more than one directory below `skills_directory`."""
        expected_directory = f"{skills_directory}/{paths.get_name(paths.get_parent(path))}"
        symlink_target = paths.make_relative(paths.get_parent(path), skills_directory)
        # Unlike a move, a symlink breaks no reference to the directory, and still works if a tool regenerates it.
        advice = f"Symlink its directory: `ln -s {symlink_target} {self._tree.to_display_path(expected_directory)}`"
        return self._report_misplaced_skill(path, f"{expected_directory}/SKILL.md", advice)

    def _report_flat_skill(self, path: str) -> Iterator[Finding]:
        """Yield a finding for a skill file that is directly in `skills/` instead of in its own directory."""
        is_unnamed = paths.get_name(path).lower() == "skill.md"
        expected_directory = f"{paths.get_parent(path)}/NAME" if is_unnamed else path.removesuffix(".md")
        expected_path = f"{expected_directory}/SKILL.md"
        advice = f"Move it to {self._tree.to_display_path(expected_path)}"
        for finding in self._report_misplaced_skill(path, expected_path, advice):
            if self._is_referenced_document(path):
                yield finding._replace(is_demoted=True)
            else:
                yield finding if is_unnamed else finding._replace(fix=self._build_move_fix(path, expected_directory))

    def _is_referenced_document(self, path: str) -> bool:
        """Return whether `path` has no front matter and a memory file refers to it, so that it works as a document."""
        if front_matter.find_front_matter(self._tree.read_text(path) or ""):
            return False
        return any(
            f"skills/{paths.get_name(path)}" in document.text for _, document in self._context.iter_memory_documents()
        )

    def _build_move_fix(self, path: str, skill_directory: str) -> FileMove | tuple[()]:
        """Return the fix that moves `path` to SKILL.md in `skill_directory`.

        Return `()` if `path` is a symlink, the move would overwrite a file, or a skill or command has that name.
        """
        tree, name = self._tree, paths.get_name(skill_directory)
        real_directory = f"{tree.resolve_path(paths.get_parent(path)).real_path}/{name}"
        is_regular_file = tree.resolve_path(path).real_path == f"{real_directory}.md" and paths.is_inside(
            real_directory, tree.root
        )
        is_directory_usable = tree.resolve_path(skill_directory) in (
            (real_directory, "missing"),
            (real_directory, "directory"),
        )
        has_conflict = (
            "skill.md" in map(str.lower, tree.list_directory(skill_directory)) or name in self._get_skill_names()
        )
        can_move = is_regular_file and is_directory_usable and not has_conflict
        return FileMove(tree.to_display_path(f"{real_directory}/SKILL.md")) if can_move else ()

    def _get_skill_names(self) -> set[str]:
        return {skill.name for skill in get_session(self._context).skills}

    def report_misnamed_memory_files(self, directory: str) -> Iterator[Finding]:
        """Yield a finding for each CLAUDE.md in `directory` with the wrong letter case (case `launch-wrong-names`).

        An `agents.md` counts as a misnamed AGENTS.md only if no other file loads.
        """
        names = self._tree.list_directory(directory)
        for expected_name in ("CLAUDE.md",) if self._loaded_paths else ("CLAUDE.md", "AGENTS.md"):
            for name in names:
                if name.lower() == expected_name.lower() and expected_name not in names:
                    yield from self._report_misnamed_file(paths.join(directory, name), expected_name)

    def report_misplaced_local_memory(self, claude_directory: str, advice: str) -> Iterator[Finding]:
        """Yield a finding if `claude_directory` contains a CLAUDE.local.md."""
        path = f"{claude_directory}/CLAUDE.local.md"
        token_count = self._count_file_tokens(path)
        problem = f"CLAUDE.local.md is not read inside .claude/, so its {token_count:,} tokens never load."
        return self.report_if_unloaded("misplaced-local", path, f"{problem} {advice}.")

    def report_misnamed_rules(self, rules_directory: str) -> Iterator[Finding]:
        """Yield a finding for each text file in `rules_directory` not ending in `.md` (case `rules-discovery`)."""
        for path in self._tree.walk_files(rules_directory):
            if not path.endswith(".md") and paths.get_extension(path) in _TEXT_EXTENSIONS:
                yield from self._report_misnamed_file(path, paths.get_name(path).rpartition(".")[0] + ".md")

    def report_misplaced_skills(self, skills_directory: str) -> Iterator[Finding]:
        """Yield a finding for each skill in `skills_directory` that is not at exactly NAME/SKILL.md.

        See cases `skill-one-level-only` and `skill-file-letter-case`.
        """
        for name in self._tree.list_directory(skills_directory):
            path = f"{skills_directory}/{name}"
            if name == "synced" or name.startswith("."):
                continue  # Claude Code manages `synced` itself, and a hidden name is disabled on purpose
            if self._tree.is_directory(path):
                yield from self._report_misplaced_skills_in_subdirectory(path)
            elif self._is_intended_as_skill(path):
                yield from self._report_flat_skill(path)

    def _is_intended_as_skill(self, path: str) -> bool:
        """Return whether a file directly in `skills/` looks like a skill, unlike a README, an index or NOTES.md."""
        name = paths.get_name(path)
        if not name.endswith(".md") or name.lower().startswith(_NON_SKILL_NAME_PREFIXES):
            return False
        return not name.removesuffix(".md").isupper() or bool(
            front_matter.find_front_matter(self._tree.read_text(path) or "")
        )

    def _report_misplaced_skills_in_subdirectory(self, directory: str) -> Iterator[Finding]:
        if self._tree.is_file(f"{directory}/SKILL.md") or self._tree.is_file(f"{directory}/{PLUGIN_MANIFEST_PATH}"):
            return
        for path in self._tree.walk_files(directory):
            if paths.get_name(path).lower() != "skill.md":
                continue
            if paths.get_parent(path) == directory:
                yield from self._report_misnamed_file(path, "SKILL.md")
            else:
                yield from self._report_nested_skill(path, paths.get_parent(directory))

    def report_other_agents_skills(self, directory: str) -> Iterator[Finding]:
        """Yield one finding for the skills that exist only in `.agents/skills` (case `skill-other-folders`)."""
        shared_directory = paths.join(directory, ".agents/skills")
        loaded_names = self._get_skill_names()
        skill_paths = (
            f"{shared_directory}/{name}/SKILL.md"
            for name in self._tree.list_directory(shared_directory)
            if name not in loaded_names
        )
        unloaded_paths = list(filter(self._is_unloaded_file, skill_paths))
        skills_directory = paths.join(directory, ".claude/skills")
        # If git ignores .claude/skills, each user is expected to populate it.
        if not unloaded_paths or self._tree.is_ignored(skills_directory, is_directory=True):
            return
        names = [paths.get_name(paths.get_parent(path)) for path in unloaded_paths]
        display_path = self._tree.to_display_path(skills_directory)
        # If the directory exists, `ln -s` would create a symlink to all of .agents/skills inside it.
        if self._tree.is_directory(skills_directory):
            advice = f"Symlink each skill, as in `ln -s ../../.agents/skills/{names[0]} {display_path}/`"
        else:
            command = f"mkdir -p {paths.get_parent(display_path)} && ln -s ../.agents/skills {display_path}"
            advice = f"Symlink the directory: `{command}`"
        message = f"Claude Code does not read .agents/skills, so it does not load {format_name_list(names)}. {advice}."
        yield from self.report_if_unloaded("skills-of-other-agents", unloaded_paths[0], message)
