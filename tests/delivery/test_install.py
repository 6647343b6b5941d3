import sys

import needs
import pytest
from support import make_lines

SCRIPTS_DIRECTORY = "venv/Scripts" if needs.IS_WINDOWS else "venv/bin"
NETWORK_GUARD_CODE = (
    "import sys\nsys.addaudithook(lambda event, _: event.startswith('socket.') and sys.exit('a connection'))\n"
)


@needs.module("build")
@pytest.mark.parametrize("package_source", ["wheel", "git"])
def test_installed_package_runs_without_network_access(repo, source_repo, installer_env, tmp_path, package_source):
    requirement = f"git+{source_repo.path.as_uri()}"
    if package_source == "wheel":
        source_repo.call(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path / "dist", check=True)
        requirement = next((tmp_path / "dist").glob("*.whl"))
    repo.call(sys.executable, "-m", "venv", tmp_path / "venv", check=True)
    repo.call(
        tmp_path / SCRIPTS_DIRECTORY / "pip", "install", "-q", requirement, env=installer_env, check=True, timeout=600
    )
    repo.write(
        {"CLAUDE.md": f"# Shop\n\n## Releasing\n\n{make_lines(250)}", "../guard/sitecustomize.py": NETWORK_GUARD_CODE}
    )
    env = {"PYTHONPATH": str(tmp_path / "guard")}
    result = repo.call(tmp_path / SCRIPTS_DIRECTORY / "ctxlint", ".", env=env)
    assert (
        (result.returncode, result.stderr) == (1, "") and "max-lines" in result.stdout and "Releasing" in result.stdout
    )
    assert "Releasing" in repo.call(tmp_path / SCRIPTS_DIRECTORY / "ctxlint", "budget", "--format=html").stdout
    repo.write({".mcp.json": {"mcpServers": {"a": {"command": "true"}}}})
    assert ".[mcp]" in repo.call(tmp_path / SCRIPTS_DIRECTORY / "ctxlint", "mcp", "snapshot", "-y").stderr


@pytest.mark.parametrize("runner", [pytest.param(name, marks=needs.program(name)) for name in ("pre-commit", "prek")])
def test_git_hooks_block_violating_commits_under_pre_commit_and_prek(
    repo, source_repo, installer_env, tmp_path, runner
):
    repo.env |= installer_env | {"PRE_COMMIT_HOME": str(tmp_path / "hooks"), "PREK_HOME": str(tmp_path / "hooks")}

    def build_hook_config(hook_id):
        source = {
            "repo": str(source_repo.path),
            "rev": source_repo.git("rev-parse", "HEAD"),
            "hooks": [{"id": hook_id}],
        }
        return {".pre-commit-config.yaml": {"repos": [source]}}

    def try_commit(files, cwd=".", options=()):
        repo.write({f"{cwd}/{name}": text for name, text in files.items()})
        if not options:
            repo.call("git", "add", "-A", cwd=cwd)
        result = repo.call("git", "commit", "-m", "change", *options, cwd=cwd, timeout=600)
        repo.call("git", "reset", "-q", "--hard", cwd=cwd)
        return "passed" if result.returncode == 0 else "blocked" if "max-lines" in result.stderr else result.stderr

    def commit_and_get_stderr(files):
        repo.write(files).git("add", "-A")
        return repo.call("git", "commit", "-m", "change", check=True, timeout=600).stderr

    repo.write(build_hook_config("ctxlint")).call(runner, "install", check=True)
    assert (
        try_commit({"CLAUDE.md": "@docs/a.md", "docs/a.md": make_lines(10), "AGENTS.md": make_lines(500, "Mind {}.")})
        == "passed"
    )
    assert try_commit({"docs/a.md": make_lines(201)}) == "blocked"
    # This commit only deletes CLAUDE.md, which makes Claude Code load the oversized AGENTS.md.
    repo.git("rm", "-q", "CLAUDE.md")
    assert try_commit({}) == "blocked"
    assert (
        try_commit(build_hook_config("ctxlint-ratchet") | {"docs/a.md": make_lines(500)}, options=["-an"]) == "passed"
    )
    assert "tokens" not in commit_and_get_stderr({"a.py": ""})
    assert "warning growth-tokens" in commit_and_get_stderr(
        {".claude/rules/more.md": make_lines(110, "Heed {}, and do it soon.")}
    )
    repo.git("worktree", "add", "-q", "../linked")
    for cwd in (".", "../linked"):
        assert try_commit({"docs/a.md": make_lines(400)}, cwd, ["-a"]) == "passed"
        assert try_commit({"docs/a.md": make_lines(401)}, cwd, ["-a"]) == "blocked"
    repo.git("rm", "-q", "CLAUDE.md")
    assert try_commit({}) == "blocked"
