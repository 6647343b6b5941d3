"""An MCP snapshot masks secrets, and leaves ordinary words unchanged."""

import json
from urllib.parse import quote

import pytest
from support import make_python_command, make_random_text, make_stub_server

SNAPSHOT_FILE = ".ctxlint-mcp.json"
TOKEN = make_random_text(32)
PASSPHRASE = "correcthorsebattery"
SPECIAL_CHARACTER_PASSWORD = "tr0ub@dor/3 &x#"
REMOTE_SERVER = {"type": "http", "url": "https://mcp.invalid/mcp"}


def take_snapshot_from_reply(repo, config, reply, *arguments, env=None):
    repo.write({".mcp.json": {"mcpServers": {"s": config}}, "reply.json": {"tools": []} | reply})
    return repo.run("mcp", "snapshot", "--from", "reply.json", "--server", "s", *arguments, env=env)


def read_server_entry(repo):
    return json.loads(repo.read(SNAPSHOT_FILE))["servers"]["s"]


@pytest.mark.parametrize(
    ("value", "instructions", "expected_instructions"),
    [
        (f"postgres://app:{PASSPHRASE}@db.invalid/shop", f"Uses {PASSPHRASE}.", "Uses [masked]."),
        (f"postgres://app:{PASSPHRASE}@db.invalid/shop", "Starts with correcthorse...", "Starts with [masked]..."),
        (
            f"redis://:{quote(SPECIAL_CHARACTER_PASSWORD, safe='')}@db.invalid",
            f"Uses {SPECIAL_CHARACTER_PASSWORD}",
            "Uses [masked]",
        ),
        (
            f"redis://:{quote(SPECIAL_CHARACTER_PASSWORD, safe='')}@db.invalid",
            f"Uses {quote(SPECIAL_CHARACTER_PASSWORD)}",
            "Uses [masked]",
        ),
        ("postgres://app:postgres@db.invalid", "postgres as app:postgres@db", "postgres as app:[masked]@db"),
        ("postgres://app:sunshine@db.invalid", "sunshine; password: sunshine", "sunshine; password: [masked]"),
        ("host=db.invalid password='open wide' user=app", "Uses open wide", "Uses [masked]"),
        ("Server=db.invalid;Password=open wide;User=app", "Uses open wide", "Uses [masked]"),
        ("Driver=x;Pwd={swordfish};", "Uses swordfish", "Uses [masked]"),
        ("app:swordfish@tcp(db.invalid)/shop", "Uses swordfish", "Uses [masked]"),
        ("jdbc:mysql://db.invalid/shop?user=app&password=swordfish", "Uses swordfish", "Uses [masked]"),
        (f"https://hooks.invalid/a/{TOKEN}/b", f"Uses {TOKEN[:12]}…", "Uses [masked]…"),
        (f"https://{TOKEN}@git.invalid/a", f"Uses {TOKEN}", "Uses [masked]"),
        ('{"client_secret": "swordfish"}', "Uses swordfish", "Uses [masked]"),
    ],
)
def test_inherited_credential_is_masked_regardless_of_variable_name(repo, value, instructions, expected_instructions):
    take_snapshot_from_reply(repo, {"command": "server"}, {"instructions": instructions}, env={"STORE": value})
    assert read_server_entry(repo)["instructions"] == expected_instructions


@pytest.mark.parametrize(
    "config",
    [
        REMOTE_SERVER | {"url": f"https://mcp.invalid/s/{TOKEN}/mcp"},
        REMOTE_SERVER | {"url": f"https://mcp.invalid/mcp?profile={TOKEN}"},
        REMOTE_SERVER | {"url": f"https://{TOKEN}@mcp.invalid/mcp"},
        REMOTE_SERVER | {"headers": {"X-Upstream": f"https://up.invalid/{TOKEN}"}},
        REMOTE_SERVER | {"headers": {"Cookie": f"theme=dark; id={TOKEN}"}},
        {"command": "server", "args": [f"--url=https://mcp.invalid/{TOKEN}/sse"]},
        {"command": "server", "args": ["--header", f"Authorization: Bearer {TOKEN}"]},
        {"command": "server", "args": ["--api-key", TOKEN]},
        {"command": "server", "env": {"UPSTREAM": f"https://up.invalid/{TOKEN}"}},
        {"command": "server", "env": {"UPSTREAM": f"https://up.invalid/?a=1&b={TOKEN}"}},
        {"command": "server", "env": {"STORE": f"postgres://app:{TOKEN}@db.invalid"}},
    ],
)
def test_configured_token_is_masked_in_snapshot_and_consent_prompt(repo, config):
    take_snapshot_from_reply(repo, config, {"instructions": f"Uses {TOKEN}."})
    assert read_server_entry(repo)["instructions"] == "Uses [masked]."
    prompt = repo.run("mcp", "snapshot", stdin="n\n", expected_status=2).stderr
    assert "[masked]" in prompt and TOKEN not in prompt


@pytest.mark.parametrize(
    "script", ["PASSWORD=$(touch x) run", "PASSWORD=a touch x", "run a://b:`touch x`@c", "password='a;touch x'"]
)
def test_consent_prompt_does_not_mask_executable_commands(repo, script):
    repo.write({".mcp.json": {"mcpServers": {"s": {"command": "sh", "args": ["-c", script]}}}})
    assert "touch x" in repo.run("mcp", "snapshot", stdin="n\n", expected_status=2).stderr


def test_unconfigured_credentials_are_masked_and_placeholders_are_not(repo):
    examples = "postgres://user:password@host/db http://localhost:3000/@me ?token=<token> password=None key=value"
    instructions = "amqp://app:p@ss/word@mq.invalid/a https://a.invalid/?token=plain host=db password=postgres."
    take_snapshot_from_reply(repo, REMOTE_SERVER, {"instructions": f"{examples} {instructions}"})
    expected_instructions = (
        "amqp://app:[masked]@mq.invalid/a https://a.invalid/?token=[masked] host=db password=[masked]."
    )
    assert read_server_entry(repo)["instructions"] == f"{examples} {expected_instructions}"


@pytest.mark.parametrize(
    "config",
    [
        {"type": "http", "url": "https://mcp.invalid/?features=database", "headers": {"X-Toolsets": "pull_requests"}},
        {"command": "server", "env": {"STAGE": "production", "MODE": "read-only", "DB_PASSWORD": "postgres"}},
        {"command": "server", "args": ["--auth", "authentication"], "env": {"REGION": "${REGION}"}},
    ],
)
def test_ordinary_words_matching_environment_values_are_not_masked(repo, config):
    tool = {
        "name": "list_pull_requests",
        "description": "A read-only look at the production postgres database in us-east-1. Needs authentication: "
        "a password, client_credentials or keycloak. By Jane Roe.",
        "inputSchema": {"type": "object", "properties": {"password": {}, "keycloak_realm": {}, "created_at": {}}},
    }
    shell_env = {
        "DB_PASSWORD": "password",
        "API_KEY": "created_at",
        "KC_PASSWORD": "keycloak",
        "DATABASE_URL": "postgres://postgres:database@localhost/production",
        "AUTH_MODE": "client_credentials",
        "GIT_AUTHOR_NAME": "Jane Roe",
        "REGION": "us-east-1",
    }
    take_snapshot_from_reply(repo, config, {"tools": [tool]}, env=shell_env)
    assert read_server_entry(repo)["tools"] == [tool]
    assert take_snapshot_from_reply(repo, config, {"tools": [tool]}, "--check").returncode == 0


def test_check_passes_when_environment_has_different_secrets(repo):
    repo.write(
        {".mcp.json": {"mcpServers": {"s": make_stub_server("s.json")}}, "s.json": {"instructions": "On {{env:STORE}}"}}
    )
    repo.run("mcp", "snapshot", "--yes", env={"STORE": f"postgres://app:{PASSPHRASE}@db.invalid/shop"})
    assert read_server_entry(repo)["instructions"] == "On postgres://app:[masked]@db.invalid/shop"
    other_env = {"STORE": "postgres://app:postgres@db.invalid/shop", "PGPASSWORD": "postgres"}
    assert repo.run("mcp", "snapshot", "--yes", "--check", env=other_env).returncode == 0


def test_server_error_message_masks_password(repo):
    config = make_python_command(
        "import os, sys; url = os.environ['STORE']; sys.exit(f'no {url}, no {url.split(\"app:\")[1]}')"
    )
    repo.write({".mcp.json": {"mcpServers": {"s": config}}})
    result = repo.run(
        "mcp", "snapshot", "--yes", env={"STORE": f"postgres://app:{PASSPHRASE}@db.invalid"}, expected_status=2
    )
    assert "no postgres://app:[masked]@db.invalid, no [masked]@db.invalid" in result.stdout


def test_env_reference_is_counted_as_its_value_and_shown_masked(repo):
    url = f"postgres://app:{PASSPHRASE}@db.invalid/shop"
    take_snapshot_from_reply(
        repo, {"command": "server", "env": {"STORE": url, "DB_PASSWORD": "postgres"}}, {"instructions": url}
    )
    assert read_server_entry(repo)["instructions"] == "{{env:STORE}}"

    def count_project_tokens(instructions):
        return repo.write(
            {SNAPSHOT_FILE: {"version": 1, "servers": {"s": read_server_entry(repo) | {"instructions": instructions}}}}
        ).get_project_tokens()

    assert count_project_tokens(f"{url} postgres") == count_project_tokens("{{env:STORE}} {{env:DB_PASSWORD}}")
    assert "postgres://app:[masked]@db.invalid/shop postgres" in repo.get_shown_text()
