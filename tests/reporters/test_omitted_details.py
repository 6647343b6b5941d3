"""Reports stay correct where they omit details or skip tokenizing and parsing for speed."""

import json
import re

from support import SKILL, add_front_matter, make_lines

LONG_SKILL = {SKILL: add_front_matter("description: Ships.", make_lines(900))}


def test_long_skill_is_included_in_the_hidden_info_count(repo):
    assert "1 info, shown by --all" in repo.write(LONG_SKILL).run().stdout
    assert re.search(r"body has [\d,]+ tokens", repo.run("--all").stdout)


def test_long_skill_warning_shows_its_token_count_in_the_default_report(repo):
    repo.write({**LONG_SKILL, ".ctxlint.yaml": "rules:\n  long-skill: warning\n"})
    (finding,) = repo.get_findings()
    assert f"body has {finding['tokens']:,} tokens" in repo.run().stdout


def test_html_report_lists_every_file_and_splits_only_the_largest_into_sections(repo):
    commands = {
        f".claude/commands/c{line_count}.md": f"## Steps\n\n{make_lines(line_count)}\n## End\n"
        for line_count in range(1, 203)
    }
    page = repo.write(commands).run("budget", "--format", "html").stdout
    on_demand = json.loads(re.search(r'id="data">(.*?)</script>', page, re.DOTALL)[1])["views"][1]
    files = on_demand["children"][0]["children"][0]["children"]
    assert len(files) == len(commands)
    assert [file["name"] for file in files if not file["children"]] == ["c2", "c1"]
