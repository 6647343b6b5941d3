"""`--since` when one revision cannot be measured, or the working tree differs from git's objects."""

import hashlib
import os
import random
import shutil
from pathlib import Path

import pytest
from support import RULE, SETTINGS, SKILL, Repo, add_front_matter, make_lines

SINCE = ("check", "--since", "HEAD")
EXTRA_LINES = make_lines(110, "Mind the order of step {} here.")
TOOLS = [
    {"name": f"t{index}", "description": "Looks up a row. " * 20, "inputSchema": {"type": "object"}}
    for index in range(20)
]
SNAPSHOT = ".ctxlint-mcp.json"


def build_mcp_config(name):
    return {".mcp.json": {"mcpServers": {name: {"command": "x", "alwaysLoad": True}}}}


def take_snapshot(repo, name="db"):
    repo.write(build_mcp_config(name) | {"../reply.json": {"tools": TOOLS, "instructions": "Ask for rows."}})
    assert repo.run("mcp", "snapshot", "--from", "../reply.json").returncode == 0
    return repo


def get_comparison(repo, ref="HEAD"):
    """Return the change in project tokens since `ref`, and the names of the sources that were not compared."""
    since = repo.run_json("check", "--since", ref)["since"]
    return since["project"], [entry["name"] for entry in since["not_compared"]]


def clone_repo(repo, *options):
    clone = Repo(repo.path.parent, "clone", git=False)
    repo.git("config", "uploadpack.allowFilter", "true")
    clone.git("clone", "-q", *options, repo.path.as_uri(), ".")
    return clone


@pytest.mark.parametrize(
    ("change", "name"), [(build_mcp_config("database"), "database"), ({SNAPSHOT: "{"}, "db"), ({SNAPSHOT: ""}, "db")]
)
def test_lost_server_snapshot_does_not_count_as_a_reduction(repo, change, name):
    take_snapshot(repo).commit({"CLAUDE.md": "Be brief.\n"})
    assert get_comparison(repo.write(change)) == (0, [name])
    assert "growth-tokens" in repo.write({"CLAUDE.md": "Be brief.\n" + EXTRA_LINES}).get_rule_ids(*SINCE[1:])


def test_lost_snapshot_does_not_hide_an_exceeded_project_limit(repo):
    project_tokens = take_snapshot(repo).write({"CLAUDE.md": "Be brief.\n"}).get_project_tokens()
    repo.commit({".ctxlint.yaml": f"rules: {{project-tokens: {project_tokens}}}"}).git("rm", "-q", SNAPSHOT)
    assert repo.get_rule_ids(*SINCE[1:]) == []
    assert repo.write({"CLAUDE.md": "Be brief. Be kind.\n"}).get_rule_ids(*SINCE[1:]) == ["project-tokens"]


def test_first_snapshot_is_not_growth_and_removing_the_server_is_a_reduction(repo):
    assert get_comparison(take_snapshot(repo.commit(build_mcp_config("db")))) == (0, ["db"])
    project_tokens = repo.commit().get_project_tokens()
    assert get_comparison(repo.write({".mcp.json": {"mcpServers": {}}})) == (-project_tokens, [])


@pytest.mark.parametrize(
    "change",
    [
        {"docs/a.md": "x" * (5 << 20)},
        {"docs/a.md": f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"},
        {"docs/a.md": Path("../../elsewhere.md")},
        {"CLAUDE.md": "\n" * 50_001 + "@docs/a.md\n"},
        {"CLAUDE.md": "@../project/docs/a.md\n"},
    ],
)
def test_file_that_becomes_unmeasurable_does_not_count_as_a_reduction(repo, change):
    repo.commit({"CLAUDE.md": "@docs/a.md\n", "docs/a.md": "@b.md\n" + EXTRA_LINES, "docs/b.md": make_lines(50)})
    (repo.path / next(iter(change))).unlink()
    growth, names = get_comparison(repo.write(change))
    assert growth >= 0 and len(names) == 1


@pytest.mark.parametrize(
    "text", ["@big.md\n" + "\n" * 50_001, "\n" * 50_001 + "@big.md\n", "@big.md" + " " * (5 << 20)]
)
def test_padding_a_file_beyond_parse_limits_still_fails(repo, text):
    assert repo.commit().write({"CLAUDE.md": text, "big.md": make_lines(900)}).run(*SINCE).returncode == 1


def test_sparse_checkout_gives_the_same_report_as_a_full_checkout(repo):
    repo.commit(
        {"CLAUDE.md": "Be brief.\n", RULE: EXTRA_LINES, "src/a.py": "", ".claude/rules/l.md": Path("../../src/b.md")}
    )
    full_report = repo.commit({".claude/rules/b.md": make_lines(400), "src/b.md": "Linked.\n"}).run_json(
        "check", "--since", "HEAD^"
    )
    repo.git("sparse-checkout", "set", "src")
    assert not (repo.path / RULE).exists()
    assert repo.run_json("check", "--since", "HEAD^") == full_report


def test_files_missing_from_a_sparse_partial_clone_pass_only_if_unchanged(repo):
    repo.commit({"CLAUDE.md": "Be brief.\n", RULE: EXTRA_LINES}).commit({".claude/rules/b.md": make_lines(400)})
    clone = clone_repo(repo, "--sparse", "--filter=blob:none")
    assert clone.run(*SINCE, "--strict").returncode == 0
    assert RULE in [entry["name"] for entry in clone.run_json()["unmeasured"]]
    result = clone.run("--since", "HEAD^", expected_status=2)
    assert "sparse-checkout add" in result.stderr


def test_symlinks_checked_out_as_text_are_followed_and_reported(repo):
    repo.commit(
        {
            "AGENTS.md": make_lines(20),
            "CLAUDE.md": Path("AGENTS.md"),
            "skills/a/SKILL.md": add_front_matter("description: A."),
        }
    )
    clone = clone_repo(repo.commit({".claude/skills": Path("../skills")}), "-c", "core.symlinks=false")
    assert clone.get_project_tokens() == repo.get_project_tokens()
    (finding,) = clone.get_findings()
    assert finding["path"] == ".claude/skills" and "CLAUDE.md" in finding["message"]
    assert (clone.run(*SINCE, "--strict").returncode, get_comparison(clone)) == (0, (0, []))
    assert clone.write({"AGENTS.md": make_lines(201)}).get_rule_ids(*SINCE[1:]) == ["max-lines", "growth-tokens"]


@pytest.mark.parametrize("filter_command", ["base64", "tr a-z n-za-m"])
def test_file_with_git_filter_counts_as_unchanged_or_new_without_running_the_filter(repo, filter_command):
    repo.git("config", "filter.f.clean", filter_command)
    repo.commit({".gitattributes": "big.md filter=f\n", "big.md": make_lines(250), "CLAUDE.md": "@big.md\n"})
    for key in ("clean", "smudge", "process"):
        repo.git("config", f"filter.f.{key}", "touch ran")
    assert (repo.run(*SINCE, "--strict").returncode, get_comparison(repo)) == (0, (0, []))
    os.utime(repo.path / "big.md", (1, 1))
    assert (repo.run(*SINCE, "--strict").returncode, get_comparison(repo)) == (0, (0, ["big.md"]))
    growth, names = get_comparison(repo.write({"big.md": make_lines(251)}))
    assert (growth > 1000, names, repo.run(*SINCE).returncode) == (True, ["big.md"], 1)
    assert not (repo.path / "ran").exists()


def test_lfs_content_is_compared_without_running_lfs(repo):
    digest = hashlib.sha256(make_lines(250).encode()).hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize 1\n"
    repo.commit({"CLAUDE.md": "@big.md\n", "big.md": pointer})
    assert get_comparison(repo) == (0, [])
    tokens_before = repo.write({"big.md": make_lines(250)}).get_project_tokens()
    assert get_comparison(repo) == (0, [])
    assert get_comparison(repo.write({"big.md": make_lines(240)}))[1] == ["big.md"]
    repo.write({f".git/lfs/objects/{digest[:2]}/{digest[2:4]}/{digest}": make_lines(250)})
    assert get_comparison(repo) == (repo.get_project_tokens() - tokens_before, [])


def test_autocrlf_line_endings_do_not_count_as_a_change(repo):
    clone = clone_repo(repo.commit({SKILL: add_front_matter("description: *Ships: fast")}), "-c", "core.autocrlf=true")
    assert clone.get_rule_ids() == ["invalid-front-matter"] and repo.get_rule_ids() == []
    assert (clone.run(*SINCE, "--strict").returncode, get_comparison(clone)) == (0, (0, []))


def make_random_files(rng):
    """Return a random variant of each file, omitting some, so that two results differ in many ways."""

    def make_text():
        return make_lines(rng.choice([1, 5, 60, 230]), rng.choice(["Mind {}.", "注意第 {} 步。"]))

    choices = {
        "CLAUDE.md": [
            make_text(),
            "@docs/a.md\n" + make_text(),
            Path("AGENTS.md"),
            Path("../outside.md"),
            "@../project/docs/a.md",
        ],
        "AGENTS.md": [make_text()],
        "docs/a.md": [make_text(), "@b.md\n" + make_text()],
        "docs/b.md": [make_text()],
        "src/CLAUDE.md": [make_text()],
        rng.choice([RULE, ".claude/rules/a-longer-name.md"]): [
            make_lines(30),
            add_front_matter("paths: /src/**", make_text()),
        ],
        SKILL: [
            add_front_matter("description: Ships."),
            add_front_matter("description: Ships.\ndisable-model-invocation: true"),
        ],
        SETTINGS: [{"claudeMdExcludes": ["**/docs/b.md"]}, {"model": "sonnet"}, {"includeGitInstructions": False}],
        ".mcp.json": [build_mcp_config(name)[".mcp.json"] for name in ("db", "db", "other")],
        SNAPSHOT: [{"version": 1, "servers": {"db": {"tools": TOOLS[: rng.randint(1, 20)]}}}] * 3,
    }
    return {
        name: variant for name, variants in choices.items() if (variant := rng.choice([*variants, None])) is not None
    }


@pytest.mark.parametrize("seed", range(8))
def test_since_delta_equals_the_difference_of_two_runs_unless_sources_are_not_compared(repo, seed):
    rng, totals, exact_comparison_count = random.Random(seed), [], 0
    for _ in range(6):
        for old_path in (path for path in repo.path.iterdir() if path.name != ".git"):
            shutil.rmtree(old_path) if old_path.is_dir() else old_path.unlink()
        totals.append(repo.commit(make_random_files(rng)).get_project_tokens("--tokenizer", "claude-4.7"))
        commit_distance = rng.randrange(1, len(totals)) if len(totals) > 1 else 0
        since = repo.run_json("check", "--since", f"HEAD~{commit_distance}", "--tokenizer", "claude-4.7")["since"]
        assert since["project"] == sum(change["after"] - change["before"] for change in since["changes"])
        if not since["not_compared"]:
            assert since["project"] == totals[-1] - totals[-1 - commit_distance]
            exact_comparison_count += 1
    assert exact_comparison_count > 1
