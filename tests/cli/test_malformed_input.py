"""On malformed or pathological input, ctxlint stays within its limits, executes nothing and leaks no outside file."""

import os
import subprocess
import sys
from pathlib import Path
lazy import resource

import needs
import pytest
from support import AGENT, RULE, SETTINGS, SKILL, add_front_matter, make_lines, make_random_text

MEMORY_FILE = "CLAUDE.md"
EXPONENTIAL_ALIASES = "a0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30)
)
# Terminates a run that hangs. It is not a performance target.
CPU_LIMIT_SECONDS = 10


def set_resource_limits():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_LIMIT_SECONDS, CPU_LIMIT_SECONDS))


# Only Linux enforces RLIMIT_AS. On other platforms, the timeout of `Repo.call` is the only limit.
RESOURCE_LIMIT_OPTIONS = {"preexec_fn": set_resource_limits} if sys.platform == "linux" else {}


PATHOLOGICAL_INPUTS = {
    "aliases": {
        RULE: add_front_matter(EXPONENTIAL_ALIASES + "paths: *a29"),
        SKILL: add_front_matter(EXPONENTIAL_ALIASES + "description: *a29\nwhen_to_use: *a29"),
        AGENT: add_front_matter(EXPONENTIAL_ALIASES + "name: a\ndescription: b\ntools: *a29"),
    },
    "braces": {
        RULE: add_front_matter(f'paths: "{"{a,b}" * 500}"'),
        SETTINGS: {"claudeMdExcludes": ["/" + "{a,b}" * 500]},
        MEMORY_FILE: "x",
    },
    "nested-braces": {RULE: add_front_matter(f'paths: "{"{a," * 20_000}{"}" * 20_000}"')},
    "many-patterns": {RULE: add_front_matter("paths: " + ", ".join(f"a{n}/**/{{b,c}}*" for n in range(20_000)))},
    "stars": {
        RULE: add_front_matter(f'paths: "{"*a" * 200}b, {"**/a/" * 100}b"'),
        "a/" * 100 + "a" * 200: "",
        ".gitignore": "*a" * 200 + "b",
    },
    "json": {SETTINGS: "[" * 200_000, ".mcp.json": '{"a":' * 200_000},
    "deep-snapshot": {
        ".mcp.json": {"mcpServers": {"a": {"command": "x"}}},
        ".ctxlint-mcp.json": ('{"version": 1, "servers": {"a": {"tools": [{"name": "t", "inputSchema": ')
        + "[" * 900
        + "]" * 900
        + "}]}}}",
    },
    "yaml-depth": {
        SKILL: add_front_matter("description: " + "[" * 100_000),
        RULE: add_front_matter("paths:\n" + "- " * 100_000),
    },
    "quotes": {MEMORY_FILE: "> " * 200_000 + "@a.md <!-- x -->"},
    "lists": {MEMORY_FILE: "".join(" " * (2 * n) + "- @a.md\n" for n in range(1300))},
    "brackets": {MEMORY_FILE: ("[" * 6000 + " @a.md " + "](" * 6000 + "\n\n") * 20 + "[" * 1_000_000},
    "emphasis": {MEMORY_FILE: "*a _b " * 200_000 + "@a.md"},
    "backticks": {MEMORY_FILE: "".join("`" * (n % 40 + 1) + "a " for n in range(60_000)) + "@a.md <!--"},
    "comments": {MEMORY_FILE: "<!-- " * 300_000 + "@a.md"},
    "word": {MEMORY_FILE: make_random_text(2_000_000)},
    "one-letter": {MEMORY_FILE: "a" * 2_000_000, SKILL: add_front_matter("description: " + "=" * 400_000)},
    "spaces": {MEMORY_FILE: "# a" + " " * 1_000_000 + "b\n" + make_lines(300), RULE: "---" + "\n" * 1_000_000},
    "mentions": {MEMORY_FILE: "@a/b.md " * 300_000},
    "paths": {
        MEMORY_FILE: "".join(f"See `src/f{n}.py`.\n\n" for n in range(24_000)),
        **{f"src/g{n}.py": "" for n in range(500)},
    },
    "headings": {MEMORY_FILE: "".join(f"## Release {n}\n\ntext\n\n" for n in range(12_000))},
    "blank-lines": {MEMORY_FILE: "# a\n" + "\n" * 3_000_000 + "@a.md"},
    "secrets": {MEMORY_FILE: "password=" * 200_000 + "://" * 200_000 + "PRIVATE KEY-----" * 50_000 + "sk-" * 200_000},
}


@pytest.mark.parametrize("name", PATHOLOGICAL_INPUTS)
def test_pathological_input_is_reported_within_resource_limits(repo, name):
    result = repo.write(PATHOLOGICAL_INPUTS[name]).run("check", "--format", "json", **RESOURCE_LIMIT_OPTIONS)
    assert result.returncode in (0, 1) and '"tokens"' in result.stdout


def test_exponential_yaml_aliases_in_the_configuration_are_rejected(repo):
    aliases = "".join(f"      {line}\n" for line in EXPONENTIAL_ALIASES.split("\n"))
    repo.write({".ctxlint.yaml": f"rules:\n  max-lines:\n    severity:\n{aliases}"}).run(
        **RESOURCE_LIMIT_OPTIONS, expected_status=2
    )


@pytest.mark.parametrize(
    "files",
    [
        {MEMORY_FILE: "café".encode("cp1252")},
        {MEMORY_FILE: "请先运行测试".encode("gbk")},
        {MEMORY_FILE: "text".encode("utf-16-le")},
        {MEMORY_FILE: b"a\0b"},
        {MEMORY_FILE: "one\rtwo\r"},
        {MEMORY_FILE: b"x" * (4 << 20) + b"x"},
        {MEMORY_FILE: "\n" * 60_000 + "@a.md", "a.md": "Hidden."},
        {MEMORY_FILE: Path("nowhere.md")},
        {MEMORY_FILE: Path("a.md"), "a.md": Path(MEMORY_FILE)},
        {MEMORY_FILE: Path("../secret.md"), "../secret.md": "OUTSIDE"},
        {".claude": Path("../theirs"), "../theirs/CLAUDE.md": "OUTSIDE"},
        {MEMORY_FILE: "@link.md", "link.md": Path("../secret.md"), "../secret.md": "OUTSIDE"},
        {f"{MEMORY_FILE}/a": "x"},
        {MEMORY_FILE: "AGENTS.md", "AGENTS.md": "Be brief. See CLAUDE.md."},
    ],
)
def test_unloadable_memory_file_is_reported_as_unreadable(repo, files):
    assert "unreadable-file" in repo.write(files).get_rule_ids()
    assert "OUTSIDE" not in repo.get_shown_text()


@needs.named_pipes
def test_imports_outside_the_repository_are_not_opened(repo):
    os.mkfifo(repo.path.parent / "pipe.md")
    assert repo.write({MEMORY_FILE: f"@../pipe.md @{repo.path.parent}/pipe.md"}).get_rule_ids() == []


@pytest.mark.parametrize("is_tracked", [True, False])
@needs.named_pipes
def test_named_pipe_is_reported_as_unreadable(repo, is_tracked):
    if is_tracked:
        (repo.commit({MEMORY_FILE: "x"}).path / MEMORY_FILE).unlink()
    os.mkfifo(repo.path / MEMORY_FILE)
    assert repo.get_rule_ids() == repo.get_rule_ids("--user") == ["unreadable-file"]


def test_rule_is_loaded_once_despite_directory_symlink_cycles(repo):
    repo.write({RULE: "ONCE", ".claude/rules/again": Path("."), ".claude/rules/up": Path("..")})
    assert repo.get_shown_text().count("ONCE") == 1


def test_terminal_escapes_and_workflow_commands_are_neutralized_in_output(repo):
    heading = "## Release \x1b]0;title\x07\x1b[31m \u202e"
    repo.write(
        {
            MEMORY_FILE: f"{heading}\n\n::error::x ##[error]y\n{make_lines(250)}",
            "\x1b[2J\n::warning::x/CLAUDE.md": make_lines(250, "Mind {}."),
        }
    )
    for arguments in (["check"], ["budget"], ["show"], ["slim"], ["check", "--format", "markdown"]):
        output = repo.run(*arguments, env={"GITHUB_ACTIONS": "true"}).stdout
        assert MEMORY_FILE in output
        assert not {"\x1b", "\x07", "\u202e"} & set(output)
        assert "##[" not in output and not any(line.lstrip().startswith("::") for line in output.split("\n"))


def test_programs_named_in_git_config_are_not_run(repo):
    repo.commit({MEMORY_FILE: "Be brief.", ".gitattributes": "* filter=x diff=x\n"})
    for key in ("core.fsmonitor", "filter.x.clean", "diff.x.textconv", "diff.external", "core.pager"):
        repo.git("config", key, f"touch {repo.home}/ran; false")
    repo.write({MEMORY_FILE: f"## Release\n\n{make_lines(250)}"})
    assert [repo.run(*arguments).returncode for arguments in (["."], ["--since", "HEAD"], ["slim"])] == [1, 1, 0]
    assert not (repo.home / "ran").exists()


def test_check_without_git_continues_and_reports_that_git_is_missing(repo):
    tokens = repo.write(
        {MEMORY_FILE: "Be brief. @out.md", "out.md": "Built.", ".gitignore": "out.md"}
    ).get_project_tokens()
    env = {"PATH": str(Path(sys.executable).parent)}
    report = repo.run_json(env=env)
    assert report["tokens"]["project"] == tokens and "git is not installed" in report["unmeasured"][0]["reason"]
    assert repo.run("--since", "HEAD", env=env, expected_status=2).stderr == "ctxlint: git is not installed\n"


def test_closed_stdout_pipe_does_not_change_the_exit_status(repo):
    reader, writer = os.pipe()
    os.close(reader)
    result = repo.write({MEMORY_FILE: make_lines(300)}).run(capture_output=False, stdout=writer, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (1, "")


def test_non_utf8_console_gets_ascii_bars_and_lossless_json(repo):
    repo.write(
        {MEMORY_FILE: f"# Shop\n\n## 发布流程\n\n{make_lines(250)}", "caf\udce9/CLAUDE.md": make_lines(250, "Mind {}.")}
    )
    env = {"PYTHONIOENCODING": "cp1252"}
    assert "###" in repo.run("budget", env=env).stdout
    assert repo.run_json(env=env)["suggestions"][0]["heading"] == "发布流程"


def test_missing_path_and_crashing_rule_exit_with_status_2(repo):
    repo.run("missing", expected_status=2)
    assert "did you mean the command 'budget'" in repo.run("budgt", expected_status=2).stderr
    crash_script = (
        "from ctxlint.__main__ import main; from ctxlint.agents.claude_code.checks.registry import CHECKS; "
        "CHECKS['lost-text'] = lambda *_: 1 / 0; main()"
    )
    result = repo.call(sys.executable, "-c", crash_script)
    assert result.returncode == 2 and "the rule lost-text crashed" in result.stderr and "Traceback" not in result.stderr
