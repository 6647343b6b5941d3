"""Matches the findings about reads in two revisions by the files that each read loads.

Such a finding's `path` is its largest file and its `key` is its worst directory. Either can change while the read
gets smaller, so they cannot identify the finding.
"""

from ctxlint import rulebook
from ctxlint.engine.since.renames import RenameDetector
from ctxlint.model.findings import Finding
from ctxlint.rulebook import Measurement

type _FileSet = frozenset[str]


def rekey_read_findings(
    old_findings: list[Finding], new_findings: list[Finding], renames: RenameDetector
) -> list[Finding]:
    """Return `old_findings`, with each read finding under the `path` and `key` of its match in `new_findings`.

    A read finding that has no match is dropped.
    """
    renamed = [
        finding._replace(
            path=renames.get_new_path(finding.path),
            related_paths=tuple(map(renames.get_new_path, finding.related_paths)),
        )
        for finding in old_findings
        if _is_read_finding(finding)
    ]
    pairs = _pair_findings(_index_by_file_set(renamed), _index_by_file_set(new_findings))
    rekeyed = [before._replace(path=after.path, key=after.key) for before, after in pairs]
    return [finding for finding in old_findings if not _is_read_finding(finding)] + rekeyed


def _is_read_finding(finding: Finding) -> bool:
    return rulebook.get_rule(finding.rule_id).measures is Measurement.READ


def _index_by_file_set(findings: list[Finding]) -> dict[_FileSet, Finding]:
    return {
        frozenset((finding.path, *finding.related_paths)): finding for finding in findings if _is_read_finding(finding)
    }


def _pair_findings(
    old_findings: dict[_FileSet, Finding], new_findings: dict[_FileSet, Finding]
) -> list[tuple[Finding, Finding]]:
    """Pair the findings that have the same files, and then the most similar of the remaining ones."""
    pairs = [(old_findings.pop(files), new_findings.pop(files)) for files in old_findings.keys() & new_findings.keys()]
    for old_files, new_files in _rank_candidate_pairs(old_findings, new_findings):
        if old_files in old_findings and new_files in new_findings:
            pairs.append((old_findings.pop(old_files), new_findings.pop(new_files)))
    return pairs


def _rank_candidate_pairs(
    old_findings: dict[_FileSet, Finding], new_findings: dict[_FileSet, Finding]
) -> list[tuple[_FileSet, _FileSet]]:
    """Return the pairs of file sets that may match, by descending similarity.

    The largest file of one finding must be in both sets. Sharing a small rule that every read loads is not enough.
    """
    candidates = set(_pair_by_largest_file(old_findings, new_findings))
    candidates.update(
        (old_files, new_files) for new_files, old_files in _pair_by_largest_file(new_findings, old_findings)
    )
    # Pairs of equal similarity keep the order of their findings.
    old_indexes = {files: index for index, files in enumerate(old_findings)}
    new_indexes = {files: index for index, files in enumerate(new_findings)}
    return sorted(
        candidates, key=lambda pair: (-_compute_jaccard_similarity(*pair), old_indexes[pair[0]], new_indexes[pair[1]])
    )


def _pair_by_largest_file(
    findings: dict[_FileSet, Finding], other_findings: dict[_FileSet, Finding]
) -> list[tuple[_FileSet, _FileSet]]:
    """Return each pair of a file set of `findings` and one of `other_findings` whose largest file it contains."""
    by_largest_file: dict[str, list[_FileSet]] = {}
    for files, finding in other_findings.items():
        by_largest_file.setdefault(finding.path, []).append(files)
    return [
        (own_files, other_files)
        for own_files in findings
        for path in own_files
        for other_files in by_largest_file.get(path, [])
    ]


def _compute_jaccard_similarity(files: _FileSet, other_files: _FileSet) -> float:
    return len(files & other_files) / len(files | other_files)
