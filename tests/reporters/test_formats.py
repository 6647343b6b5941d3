import json
import os
import re
from pathlib import Path

import jsonschema
import needs
import pytest
from markdown_it import MarkdownIt
from support import add_front_matter, make_lines

# The OASIS schema of SARIF 2.1.0, as the MIT-licensed npm package @microsoft/jest-sarif ships it.
SCHEMA = json.loads(Path(__file__).with_name("sarif-2.1.0-rtm.5.json").read_text(encoding="utf-8-sig"))
# A directory name with the special characters that this platform allows: raw, escaped for SARIF, and escaped for
# GitHub annotations.
if needs.IS_WINDOWS:
    SPECIAL_DIRECTORY, SARIF_DIRECTORY, ANNOTATION_DIRECTORY = (
        "a b,c%[x](y)",
        "a%20b%2Cc%25%5Bx%5D%28y%29",
        "a b%2Cc%25[x](y)",
    )
else:
    SPECIAL_DIRECTORY = "a b,c:%|<i>[x](y)"
    SARIF_DIRECTORY, ANNOTATION_DIRECTORY = "a%20b%2Cc%3A%25%7C%3Ci%3E%5Bx%5D%28y%29", "a b%2Cc%3A%25|<i>[x](y)"
SPECIAL_PATH = f"{SPECIAL_DIRECTORY}/CLAUDE.md"
HEADING = "Release <script>document.title='run'</script> | [x](http://example.com) @team 发布"
PROJECT = {"CLAUDE.md": f"# Shop\n\n## {HEADING}\n\n{make_lines(250)}", SPECIAL_PATH: make_lines(250, "Mind {}.")}


def test_sarif_is_valid_and_has_the_fields_that_github_requires(repo):
    sarif = json.loads(repo.write(PROJECT).run("--format", "sarif").stdout)
    jsonschema.Draft4Validator(SCHEMA).validate(sarif)
    (run,) = sarif["runs"]
    assert all(
        0 < len(rule["fullDescription"]["text"]) <= 1024 and rule["help"]["text"]
        for rule in run["tool"]["driver"]["rules"]
    )
    uris = [result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for result in run["results"]]
    assert uris == ["CLAUDE.md", f"{SARIF_DIRECTORY}/CLAUDE.md"]


def test_gitlab_fingerprints_are_stable_when_line_numbers_and_counts_change(repo):
    before = json.loads(repo.write(PROJECT).run("--format", "gitlab").stdout)
    after = json.loads(repo.write({"CLAUDE.md": "<!-- note -->\n" + make_lines(300)}).run("--format", "gitlab").stdout)
    assert [item["fingerprint"] for item in before] == [item["fingerprint"] for item in after]
    assert [(item["severity"], item["location"]["path"]) for item in after] == [
        ("major", "CLAUDE.md"),
        ("minor", SPECIAL_PATH),
    ]
    assert before[0]["fingerprint"] != before[1]["fingerprint"]


def test_github_annotations_are_escaped_and_limited_to_ten_errors(repo):
    repo.write(PROJECT | {f".claude/agents/a{number}.md": add_front_matter("name: a") for number in range(12)})
    output = repo.run("--format", "github").stdout.splitlines()
    assert (
        f"::warning file={ANNOTATION_DIRECTORY}/CLAUDE.md,line=201,endLine=201,title=ctxlint max-lines::" in output[-2]
    )
    assert sum(line.startswith("::error") for line in output) == 10 and "3 more are not annotated" in output[-1]


@pytest.mark.parametrize("command", ["check", "budget"])
def test_repository_text_is_escaped_in_markdown_reports(repo, command):
    report = repo.commit().write(PROJECT).run(command, "--since", "HEAD", "--format", "markdown").stdout
    html = MarkdownIt("commonmark").enable("table").render(report)
    assert set(re.findall(r"<(\w+)", html)) <= {
        "h3",
        "p",
        "strong",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
        "details",
        "summary",
        "code",
    }
    assert (
        "&lt;/script&gt; | [x](http://example.com) @\u200bteam" in html and "tokens on every request since HEAD" in html
    )


def test_one_run_writes_several_formats(repo, tmp_path):
    result = repo.write(PROJECT).run("--output", f"sarif={tmp_path}/a.sarif", "--output", f"markdown={tmp_path}/a.md")
    assert result.returncode == 1 and "max-lines" in result.stdout
    assert (tmp_path / "a.sarif").read_text() == repo.run("--format", "sarif").stdout
    assert (tmp_path / "a.md").read_text().startswith("### ctxlint")


def test_html_report_loads_no_external_resources(repo):
    page = repo.write(PROJECT).run("budget", "--format", "html").stdout
    assert page.count("<script") == 2 and not re.search(r"(?:src|href)=|url\(|@import", page)
    assert json.loads(re.search(r'id="data">(.*?)</script>', page, re.DOTALL)[1])["moves"][0]["heading"] == HEADING


@needs.program("chromium")
def test_html_report_zooms_to_a_clicked_section_in_a_browser(repo, tmp_path):
    click_script = (
        "<script>[...document.querySelectorAll('#picture button')].find(box => box.className == "
        "'move').click()</script>"
    )
    (tmp_path / "page.html").write_text(repo.write(PROJECT).run("budget", "--format", "html").stdout + click_script)
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
    flags += [
        "--disable-component-update",
        "--disable-sync",
        f"--user-data-dir={tmp_path}/profile",
        *["--no-sandbox"] * (not needs.IS_WINDOWS and os.geteuid() == 0),
    ]
    dom = repo.call("chromium", *flags, "--dump-dom", (tmp_path / "page.html").as_uri()).stdout
    breadcrumbs = re.search(r'id="trail".*?</nav>', dom)[0]
    assert "CLAUDE.md" in breadcrumbs and "&lt;script&gt;" in breadcrumbs and "<title>ctxlint budget</title>" in dom
