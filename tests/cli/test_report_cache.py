import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support import RULE, add_front_matter, make_lines, make_random_text

PROFILE_IMPORTS_ENV = {"PYTHONPROFILEIMPORTTIME": "1"}
FILES = {
    "CLAUDE.md": "See `src/a.py`. @a.md @link.md",
    "a.md": "one",
    "b.md": make_lines(9),
    "src/a.py": "",
    "src/b.py": "",
}


def is_cache_hit(repo, **env):
    """Run ctxlint, and return whether it printed a cached report, in which case it does not import the engine."""
    return "ctxlint.engine" not in repo.run(env=PROFILE_IMPORTS_ENV | env).stderr


def rewrite_with_same_size_and_mtime(repo):
    original = (repo.path / "a.md").stat()
    repo.write({"a.md": "§x"})
    os.utime(repo.path / "a.md", ns=(original.st_atime_ns, original.st_mtime_ns))


@pytest.mark.parametrize(
    "apply_change",
    [
        rewrite_with_same_size_and_mtime,
        lambda repo: (repo.path / "src/a.py").unlink(),
        lambda repo: repo.write({RULE: add_front_matter("globs: a")}),
        lambda repo: repo.write({"link.md": Path("b.md")}),
        lambda repo: repo.write({".ctxlint.yaml": "rules: {max-lines: 1}"}),
    ],
)
def test_cached_report_is_invalidated_by_a_changed_input(repo, apply_change):
    first_output = repo.commit(FILES).run().stdout
    assert is_cache_hit(repo) and repo.run().stdout == first_output
    apply_change(repo)
    cached, uncached = repo.run(), repo.run(env={"CTXLINT_NO_CACHE": "1"})
    assert (cached.stdout, cached.returncode) == (
        uncached.stdout,
        uncached.returncode,
    ) and cached.stdout != first_output


def test_equivalent_command_lines_share_a_cached_report(repo):
    repo.commit(FILES).run("--all", "-q")
    assert "ctxlint.engine" not in repo.run("check", "--quiet", ".", "--all", env=PROFILE_IMPORTS_ENV).stderr
    assert "ctxlint.engine" in repo.run("--all", env=PROFILE_IMPORTS_ENV).stderr


@pytest.mark.parametrize(
    "arguments",
    ["--user", "--fix", "--diff", "--since HEAD", "--tokenizer claude-3", "--output json=../out.json", "CLAUDE.md"],
)
def test_report_is_not_cached_with_options_that_read_or_write_other_files(repo, arguments):
    assert repo.commit(FILES).run(*arguments.split()).returncode == 0
    assert not list(repo.home.glob(".cache/ctxlint/*.report"))
    repo.run()
    assert list(repo.home.glob(".cache/ctxlint/*.report")), "a run without `arguments` should be cached"


def test_run_without_instruction_files_imports_no_slow_modules(repo):
    log = repo.commit({"a.py": ""}).run(env=PROFILE_IMPORTS_ENV).stderr
    imported_modules = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "ctxlint.engine" in imported_modules
    assert not imported_modules & {
        "yaml",
        "markdown_it",
        "tiktoken",
        "mcp",
        "msgspec",
        "ctxlint.sessions",
        "ctxlint.slim",
    }


def test_corrupt_or_unwritable_cache_does_not_change_the_report(repo):
    first_output = repo.write(FILES).run().stdout
    (entry,) = repo.home.glob(".cache/ctxlint/*.report")
    for corrupt_content in (b"", b"\xff\n{", entry.read_bytes().replace(b"Tokens", b"Tokenz")):
        entry.write_bytes(corrupt_content)
        assert repo.run().stdout == first_output
    assert repo.run(env={"XDG_CACHE_HOME": str(entry)}).stdout == first_output


def test_parallel_runs_print_the_same_report_and_do_not_modify_the_repository(repo):
    original = repo.write(FILES).read_all_files()
    processes = [subprocess.Popen(["ctxlint"], cwd=repo.path, env=repo.env, stdout=subprocess.PIPE) for _ in range(6)]
    assert len({process.communicate()[0] for process in processes}) == 1
    assert not is_cache_hit(repo, XDG_CACHE_HOME=str(repo.path / "cache"))
    assert repo.read_all_files() == original


def get_status_and_output(result):
    return result.returncode, result.stdout, result.stderr


@pytest.mark.parametrize("in_git", [True, False])
@pytest.mark.parametrize("replacement", [None, "a file", Path("other"), Path("nowhere")])
def test_cached_report_is_not_used_after_the_target_directory_is_removed(repo, in_git, replacement):
    if not in_git:
        shutil.rmtree(repo.path / ".git")
    repo.write({"other/CLAUDE.md": make_lines(9)})
    (repo.path / "start").mkdir()
    assert "Tokens" in repo.run("start").stdout
    assert "ctxlint.engine" not in repo.run("start", env=PROFILE_IMPORTS_ENV).stderr
    (repo.path / "start").rmdir()
    if replacement:
        repo.write({"start": replacement})
    expected_status = 0 if replacement else 2
    cached = repo.run("start", expected_status=expected_status)
    assert get_status_and_output(cached) == get_status_and_output(
        repo.run("start", env={"CTXLINT_NO_CACHE": "1"}, expected_status=expected_status)
    )


@pytest.mark.parametrize("path", [".", '"$HOME"'])
def test_deleted_working_directory_gives_the_same_result_with_and_without_cache(repo, path):
    script = f"mkdir here; cd here; ctxlint {path} >/dev/null; rmdir ../here; ctxlint {path}"
    cached, uncached = (repo.call("sh", "-c", script, env=env) for env in ({}, {"CTXLINT_NO_CACHE": "1"}))
    assert get_status_and_output(cached) == get_status_and_output(uncached)
    assert "Tokens" in uncached.stdout or uncached.stderr.startswith("ctxlint: ")


def test_empty_directory_named_claude_md_invalidates_the_cached_report(repo):
    first_output = repo.commit({"a.md": ""}).run().stdout
    (repo.path / "CLAUDE.md").mkdir()
    assert first_output != repo.run().stdout == repo.run(env={"CTXLINT_NO_CACHE": "1"}).stdout


@pytest.mark.parametrize("output_format", ["text", "json"])
@pytest.mark.parametrize(
    "text",
    [
        "See `src/ghp_{secret}.py`.",
        "Token: `{secret}`\n\n@{secret}.md and @/etc/{secret}.md",
        "Password: `{secret}`\n\n## Troubleshooting {secret}\n\nSee `src/{secret}.py`.\n\n" + make_lines(300),
    ],
)
def test_cache_contains_no_secrets(repo, text, output_format):
    secret = make_random_text(36)
    repo.commit(FILES | {"CLAUDE.md": text.format(secret=secret)}).run("--format", output_format)
    entries = list(repo.home.glob(".cache/ctxlint/*"))
    assert entries and not any(secret[:12] in entry.read_text() for entry in entries)


def test_cache_omits_the_text_of_an_unresolved_import(repo):
    repo.commit(FILES | {"CLAUDE.md": "Ask @unlabelled-words about it."}).run()
    (entry,) = repo.home.glob(".cache/ctxlint/*.report")
    assert is_cache_hit(repo) and "unlabelled" not in entry.read_text()
