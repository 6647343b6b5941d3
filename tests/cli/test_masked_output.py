"""No diff, quotation or consent prompt prints a password that `show` masks."""

import pytest
from support import RULE, SETTINGS, SKILL, add_front_matter, make_lines

PASSWORD = "Kq7marlin"
PASSWORD_LINES = [
    f"- **Password:** `{PASSWORD}`",
    f"| User | Password |\n|---|---|\n| app | {PASSWORD} |",
    f"Connect to postgres://app:a/{PASSWORD}&x@db.invalid/shop now.",
    f"```yaml\npassword: |\n  {PASSWORD}\n```",
    f"Run `login --password {PASSWORD}` first.",
    f"密码：{PASSWORD}，请保密。",
]
MOVE_SECTION_ARGUMENTS = ("slim", "--section", "CLAUDE.md:3", "--to", "doc")


def assert_masked(result):
    output = result.stdout + result.stderr
    assert "[masked]" in output and PASSWORD.lower() not in output.lower(), output


@pytest.mark.parametrize("password_line", PASSWORD_LINES, ids=range(len(PASSWORD_LINES)))
def test_slim_masks_its_output_and_writes_the_text_verbatim(repo, password_line):
    repo.commit({"CLAUDE.md": f"# Shop\r\n\r\n## Staging\r\n\r\n{password_line}\r\n\r\n{make_lines(30)}"})
    assert_masked(repo.run("show"))
    assert_masked(repo.run(*MOVE_SECTION_ARGUMENTS))
    repo.run(*MOVE_SECTION_ARGUMENTS, "--write")
    assert PASSWORD in repo.read("docs/agents/staging.md")


def test_password_labelled_in_another_file_is_masked(repo):
    section = f"## Log in with {PASSWORD}\n\nNever share {PASSWORD} with anyone.\n\n{make_lines(30)}"
    repo.commit({"CLAUDE.md": f"@db.yaml\n\n{section}", "db.yaml": f"password: {PASSWORD}\n"})
    assert_masked(repo.run(*MOVE_SECTION_ARGUMENTS))
    assert_masked(repo.run(*MOVE_SECTION_ARGUMENTS, "--format", "json"))
    assert_masked(repo.run(*MOVE_SECTION_ARGUMENTS, "--interactive", stdin="y\nn\n"))
    repo.write({"CLAUDE.md": "@db.yaml\n"})
    assert_masked(repo.run("slim", "--verify", "HEAD", expected_status=1))
    assert_masked(repo.run("slim", "--verify", "HEAD", "--format", "json", expected_status=1))


def test_fix_diff_masks_changed_and_context_lines(repo):
    skill = add_front_matter(f"description: Log in with {PASSWORD} for issue #12.", f"Password: {PASSWORD}\n")
    repo.write({SKILL: skill, RULE: add_front_matter("globs: src/**", f"Try {PASSWORD}.\n"), "src/a.py": ""})
    assert_masked(repo.run("check", "--fix", "--diff"))
    repo.run("check", "--fix")
    assert f'"Log in with {PASSWORD} for issue #12."' in repo.read(SKILL)


@pytest.mark.parametrize(
    "skill",
    [
        f"Log in with password: `{PASSWORD}`\n",
        add_front_matter(f"description: Use {PASSWORD} for #12.", f"Password: {PASSWORD}\n"),
        add_front_matter(f'description: "Use" {PASSWORD}\n  a: [', f"Password: {PASSWORD}\n"),
    ],
    ids=["first line", "comment", "invalid YAML"],
)
def test_finding_masks_the_text_that_it_quotes(repo, skill):
    result = repo.write({SKILL: skill}).run("check", "--all")
    assert SKILL in result.stdout and PASSWORD not in result.stdout


def capture_consent_prompts(repo, script):
    """Return the consent prompts for `script` as a hook, as a server's script and as a headers helper."""
    servers = {
        "local": {"command": "sh", "args": ["-c", script]},
        "remote": {"type": "http", "url": "https://mcp.invalid/mcp", "headersHelper": script},
    }
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": script}]}]}
    repo.write({".mcp.json": {"mcpServers": servers}, SETTINGS: {"hooks": hooks}})
    return [repo.run(command, "snapshot", stdin="n\n", expected_status=2) for command in ("hooks", "mcp")]


@pytest.mark.parametrize(
    "script",
    [
        f"psql 'postgres://app:a/b&({PASSWORD})@db.invalid/shop'",
        f"psql postgres://app:a/{PASSWORD}@db.invalid/shop",
        f"PGPASSWORD='open {PASSWORD}' psql",
        f"login --password 'a$b;{PASSWORD}'",
        f"login --password 'P@ss#{PASSWORD}'",
        f"psql 'postgres://app:P@ss/{PASSWORD}@db.invalid/shop'",
        f"echo 'Password: {PASSWORD}'",
        f"""login --data '{{"password": "{PASSWORD}"}}'""",
        f"PGPASSWORD={PASSWORD} psql; mysql -p{PASSWORD}",
        f"""bash -c "login --password 'a&{PASSWORD}'" """,
    ],
)
def test_consent_prompt_masks_passwords_in_a_script(repo, script):
    for result in capture_consent_prompts(repo, script):
        assert_masked(result)


@pytest.mark.parametrize(
    "server",
    [
        {"args": ["--password", f"a&b({PASSWORD})"]},
        {"args": [f"postgres://app:a/{PASSWORD}@db.invalid"]},
        {"args": ["--config", f'{{"password": "{PASSWORD}"}}']},
        {"env": {"STORE": f"Server=db;Password=a/{PASSWORD};User=app"}},
        {"env": {"DB_PASSWORD": PASSWORD}, "args": [f"-p{PASSWORD}"]},
    ],
)
def test_consent_prompt_masks_passwords_in_arguments(repo, server):
    repo.write({".mcp.json": {"mcpServers": {"db": {"command": "server", **server}}}})
    assert_masked(repo.run("mcp", "snapshot", stdin="n\n", expected_status=2))


def test_consent_prompt_masks_a_password_from_a_memory_file(repo):
    for result in capture_consent_prompts(repo.write({"CLAUDE.md": f"Password: {PASSWORD}"}), f"mysql -p{PASSWORD}"):
        assert_masked(result)


@pytest.mark.parametrize(
    "script",
    [
        "echo password | run2go",
        "PASSWORD= run2go",
        "echo password: `run2go`",
        'echo "password: `run2go`"',
        'echo "$(get a://b:c;run2go;@d)"',
        "sh -c 'get a://b:c;run2go;@d'",
        "curl https://a.invalid:b@run2go.invalid/c@d.invalid",
        "login --token $run2go",
    ],
)
def test_consent_prompt_shows_commands_and_hosts(repo, script):
    hooks_prompt, mcp_prompt = capture_consent_prompts(repo, script)
    assert (hooks_prompt.stderr.count("run2go"), mcp_prompt.stderr.count("run2go")) == (1, 2)
