"""The indexed lookups for projects with many files give the same results as the linear ones for small projects."""

from support import add_front_matter, make_lines

PATTERNS = {
    "matching": ["src/**/*.py"],
    "unmatched": ["src/**/*.rb"],
    "nested": ["api/**"],
    "negated": ["src/**", "!src/gen/**"],
    "route": ["app/[id]/page.tsx"],
}
FILES = ["src/a.py", "src/gen/b.py", "src/gen/a.py", "api/a.py", "web/api/b.py", "web/API/a.py", "app/[id]/page.tsx"]


def test_path_pattern_findings_are_unchanged_by_adding_many_other_rules(repo):
    def get_path_pattern_findings():
        findings = repo.run_json("check")["findings"]
        return [(finding["path"], finding["message"]) for finding in findings if finding["rule"] == "path-pattern"]

    rules = {
        f".claude/rules/z-{name}.md": add_front_matter(f"paths: {patterns}") for name, patterns in PATTERNS.items()
    }
    repo.write(rules | dict.fromkeys(FILES, ""))
    expected_findings = get_path_pattern_findings()
    repo.write({f".claude/rules/a{number}.md": add_front_matter("paths: src/a.py") for number in range(50)})
    assert len(expected_findings) == 4
    assert get_path_pattern_findings() == expected_findings


def test_since_matches_each_renamed_file_to_its_original_among_similar_files(repo):
    texts = [make_lines(5) + f"Read [this](missing{number}.md).\n" for number in range(20)]
    repo.commit({f".claude/rules/old{number}.md": text for number, text in enumerate(texts)})
    for number in range(20):
        repo.git("mv", f".claude/rules/old{number}.md", f".claude/rules/new{19 - number}.md")
    assert repo.get_rule_ids().count("stale-reference") == 20
    assert "stale-reference" not in repo.get_rule_ids("--since", "HEAD")
