"""Chooses the path of a new skill, rule or doc: one that the agent finds, git can track, and no other file has."""

from collections.abc import Iterator
from functools import cache

from ctxlint.filesystem import paths
from ctxlint.model.context import Context
from ctxlint.model.sources import SourceKind
from ctxlint.slim.git_state import get_git_state
from ctxlint.slim.plan import DestinationKind
from ctxlint.slim.source_files import DestinationRoot, get_launch_real_paths

ATTACHMENT_NAME = "reference.md"  # beside a skill, for text that the agent must not expand
MAX_NAMES_TRIED = 200
# Prefixes of the configuration files of generators that publish the `docs` directory beside them.
_DOCS_SITE_PREFIXES = ("mkdocs.", "zensical.", "docusaurus.")
# A directory with one of these entries is published itself, apart from its hidden subdirectories.
_SITE_ROOT_MARKERS = frozenset((
    "index.md", "index.mdx", "index.rst", "index.qmd", "SUMMARY.md", "CNAME", ".nojekyll", "_config.yml",
    "_config.yaml", "conf.py", ".vitepress", ".vuepress", "docs.json", "mint.json", "docfx.json", ".gitbook.yaml",
    "_quarto.yml",
))  # fmt: skip
_SPECIAL_FILES = ("claude", "agents", "skill", "readme", "stay", "synced", "con", "nul", "aux", "prn")
_NAMED_KINDS = (SourceKind.SKILL, SourceKind.COMMAND, SourceKind.WORKFLOW)  # these share one set of names
_ANY_NAME = "ctxlint-new"


class PathAllocator:
    def __init__(self, context: Context) -> None:
        self._environment, self._tree = context.environment, context.environment.tree
        self._is_blocked, self._has_filter = (
            cache(self._tree.file_system.is_creation_blocked),
            cache(self._tree.file_system.has_filter),
        )
        listed = list(context.iter_documents(*_NAMED_KINDS))
        own_files = {source.path for source in context.sources if source.document and source.kind in _NAMED_KINDS}
        self._skill_names = {
            *(source.name.rpartition(":")[2].lower() for source, _ in listed if source.path in own_files),
            *context.agent.skills.get_reserved_names(context),
        }
        self._launch_paths = get_launch_real_paths(context)
        self._used: set[str] = set()

    def _list_path_patterns(self, kind: DestinationKind, root: DestinationRoot) -> list[str]:
        """Return the places for a file, the best first, with `{}` for its name."""
        if kind != "doc":
            return (
                []
                if root.is_docs_only
                else [root.config_directory + ("/skills/{}/SKILL.md" if kind == "skill" else "/rules/{}.md")]
            )
        if root.is_user_scope:
            return [
                f"{root.config_directory}/docs/{paths.get_name(root.directory)}/{{}}.md"
                if root.is_docs_only
                else root.config_directory + "/docs/{}.md"
            ]
        hidden_pattern = self._environment.agent.layout.config_directory + "/docs/{}.md"
        patterns = ["docs/agents/{}.md", "agent-docs/{}.md", hidden_pattern, "{}.agent-notes.md"]
        if self._is_inside_site(root.directory):
            patterns = [hidden_pattern]
        elif self._may_publish_docs(root.directory):
            del patterns[0]
        return [f"{root.directory}/{pattern}" for pattern in patterns]

    def _is_inside_site(self, directory: str) -> bool:
        """Whether a site generator may publish every visible file below `directory`."""
        ancestors = paths.list_directories_down_to(directory, self._tree.root)
        is_below_docs = any(paths.get_name(ancestor) == "docs" for ancestor in ancestors[1:])
        return is_below_docs or any(
            _SITE_ROOT_MARKERS.intersection(self._tree.list_directory(ancestor)) for ancestor in ancestors
        )

    def _may_publish_docs(self, directory: str) -> bool:
        """Any `docs` with content of its own may be a site: GitHub Pages, for one, needs no configuration file."""
        has_content = any(name != "agents" for name in self._tree.list_directory(f"{directory}/docs"))
        return has_content or any(name.startswith(_DOCS_SITE_PREFIXES) for name in self._tree.list_directory(directory))

    def _is_writable(self, path: str, root: DestinationRoot, expected_kind: str = "missing") -> bool:
        tree = self._tree
        real_path, kind = tree.resolve_path(path)
        directories = {
            tree.resolve_path(directory).kind
            for directory in paths.list_directories_down_to(paths.get_parent(path), tree.root)
        }
        if kind != expected_kind or not directories <= {"directory", "missing"} or "/.git/" in real_path.lower():
            return False
        if root.is_user_scope:
            return get_git_state(self._environment, real_path).can_receive_text(root.repository)
        return not (
            tree.is_ignored(path)
            or tree.is_ignored(real_path)
            or (kind == "missing" and self._is_blocked(real_path))
            or self._has_filter(real_path)
        )

    def _is_free(self, kind: DestinationKind, name: str, path: str) -> bool:
        own = paths.get_parent(path) if kind == "skill" else path
        siblings = {sibling.lower() for sibling in self._tree.list_directory(paths.get_parent(own))}
        is_taken = name in _SPECIAL_FILES or paths.get_name(own) in siblings or name in self._used
        return not is_taken and not (kind == "skill" and name in self._skill_names)

    def choose_path(
        self, kind: DestinationKind, root: DestinationRoot, name: str, is_exact: bool = False
    ) -> tuple[str, str] | None:
        """Return the first free variant of `name` and its path, or None if no such file can be created."""
        for pattern in self._list_path_patterns(kind, root):
            prefix, _, suffix = pattern.rpartition("{}")
            # A skill may need an attachment beside it.
            files = [suffix, f"/{ATTACHMENT_NAME}"] if kind == "skill" else [suffix]
            if all(self._is_writable(prefix + _ANY_NAME + each, root) for each in files):
                for variant in [name] if is_exact else _iter_name_variants(name):
                    if self._is_free(kind, variant, path := prefix + variant + suffix) and self._is_writable(
                        path, root
                    ):
                        return variant, path
                break  # a taken name is no reason to start another directory
        return None

    def find_extracted_file(
        self, kind: DestinationKind, root: DestinationRoot, name: str, pointer_targets: set[str]
    ) -> str | None:
        """Return the path of the file `name` if a pointer leads to it, and text may be appended to it."""
        for pattern in self._list_path_patterns(kind, root):
            path = name.join(pattern.rsplit("{}", 1))
            if path in pointer_targets and name not in self._used and self._can_append(kind, path, root):
                return path
        return None

    def _can_append(self, kind: DestinationKind, path: str, root: DestinationRoot) -> bool:
        """A file that loads at launch is no destination: it saves nothing, and the same plan may rewrite it."""
        if self._tree.resolve_path(path).real_path in self._launch_paths or not self._is_writable(path, root, "file"):
            return False
        attachment_path = f"{paths.get_parent(path)}/{ATTACHMENT_NAME}"
        return kind != "skill" or (
            self._tree.resolve_path(attachment_path).real_path not in self._launch_paths
            and any(self._is_writable(attachment_path, root, expected_kind) for expected_kind in ("file", "missing"))
        )

    def reserve_name(self, name: str) -> None:
        """No two destinations of a plan share a name, whatever their kinds."""
        self._used.add(name)

    def get_gitignore_patterns(self, root: DestinationRoot) -> list[str]:
        """Return the `.gitignore` lines that would let skills into version control, if they are kept out."""
        if root.is_user_scope or not self._tree.is_ignored(f"{root.config_directory}/skills/{_ANY_NAME}/SKILL.md"):
            return []
        top = f"/{self._tree.to_display_path(root.config_directory)}"
        opening = [f"!{top}/", f"{top}/*"] if self._tree.is_ignored(root.config_directory, is_directory=True) else []
        return [*opening, f"!{top}/skills/", f"!{top}/skills/**"]


def _iter_name_variants(name: str) -> Iterator[str]:
    yield from (name, f"{name}-guide", f"{name}-notes", f"{name}-details")
    yield from (f"{name}-{number}" for number in range(2, MAX_NAMES_TRIED + 1))
