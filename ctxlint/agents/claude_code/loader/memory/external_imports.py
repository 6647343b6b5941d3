"""Handles imports whose path leaves the repository.

Such an import loads only if it resolves back into the repository, which depends on the clone's location.
"""

from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.filesystem import paths
from ctxlint.model.document import Document


def report_location_dependent_import(
    state: LoadState, importer: Document, raw_path: str, visited_paths: set[str]
) -> None:
    """Record the import `raw_path` as unmeasured if, at some clone location, it resolves to a repository file."""
    if raw_path.startswith("~/") or paths.is_absolute(raw_path):
        segments = paths.normalize_path(raw_path).split("/")
        suffixes = [segments[start_index:] for start_index in range(2, len(segments))]
    else:
        # `../../work/shop/a.md` goes up two directories, so it re-enters the repository after two more segments.
        segments = importer.resolve_from_root(raw_path).split("/")
        suffixes = [segments[2 * segments.count("..") :]]
    for suffix in suffixes:
        real_path, kind = state.tree.resolve_path(paths.join(state.tree.root, "/".join(suffix)))
        if kind == "file" and real_path not in visited_paths:
            display_path = state.tree.to_display_path(real_path)
            reason = f"it resolves to {display_path} only at some clone locations; use a path inside the repository"
            state.diagnostics.add_unmeasured("import", f"@{raw_path} in {importer.path}", reason, subject=display_path)
            return
