"""A snapshot stores no credential from a schema's literal values, and keeps ordinary ones."""

import json

import pytest
from support import make_random_text, make_stub_server

SNAPSHOT_FILE = ".ctxlint-mcp.json"
PASSWORD = "marlin77!"
TOKEN = make_random_text(32)
SECRET_STRING = {"type": "string", "format": "password"}


def build_tool(properties, description="Runs a query.", **keywords):
    schema = {"type": "object", "properties": properties, **keywords}
    return {"name": "query", "description": description, "inputSchema": schema}


def take_snapshot(repo, tools, *arguments):
    repo.write(
        {".mcp.json": {"mcpServers": {"db": make_stub_server("db.json", alwaysLoad=True)}}, "db.json": {"tools": tools}}
    )
    return repo.run("mcp", "snapshot", "--server", "db", *(arguments or ("--from", "db.json")))


def read_tools(repo):
    return json.loads(repo.read(SNAPSHOT_FILE))["servers"]["db"]["tools"]


@pytest.mark.parametrize(
    "tool",
    [
        build_tool({"password": {"default": PASSWORD}}, f"Logs in with {PASSWORD} by default."),
        build_tool({"dbPassword": {"examples": ["marlin"], "example": "marlin"}}),
        build_tool({"password": {"type": "integer", "default": 770077}}),
        build_tool({"api_key": {"const": "marlin-blue"}}),
        build_tool({"access_token": {"enum": ["marlinblue", TOKEN]}}),
        build_tool({"code": SECRET_STRING | {"default": "marlin"}}),
        build_tool({"code": {"writeOnly": True, "default": "marlin"}}),
        build_tool({"code": {"anyOf": [SECRET_STRING, {"type": "null"}], "default": "marlin"}}),
        build_tool({"password": {"oneOf": [{"const": "marlin"}]}}),
        build_tool({"code": {"$ref": "#/$defs/Code", "default": "marlin"}}, **{"$defs": {"Code": SECRET_STRING}}),
        build_tool({"password": {"$ref": "#/$defs/Text"}}, **{"$defs": {"Text": {"default": "marlin"}}}),
        build_tool({}, **{"$defs": {"Login": {"properties": {"pwd": {"default": "marlin"}}}}}),
        build_tool({"default": {"properties": {"password": {"default": "marlin"}}}}),
        build_tool({"logins": {"items": {"default": {"user": "app", "password": "marlin"}}}}),
        build_tool({"login": {"properties": {"code": SECRET_STRING}, "default": {"code": "marlin"}}}),
        build_tool({}, examples=[{"db": [{"password": "marlin"}]}]),
        build_tool({"logins": {"additionalProperties": SECRET_STRING, "default": {"app": "marlin"}}}),
        build_tool({"api_keys": {"default": [PASSWORD]}}),
        build_tool({"credentials": {"default": {"db": PASSWORD}}}),
        build_tool({"auth": {"default": "app:marlin"}}),
        build_tool({"headers": {"default": {"Authorization": "Bearer marlin", "X-Tenant": TOKEN}}}),
        build_tool({"headers": {"default": [{"name": "X-Api-Key", "value": "marlinblue"}]}}),
        build_tool({"headers": {"default": {"Cookie": "session=marlin"}}}),
        build_tool({"arguments": {"default": ["--password", "marlin"]}}),
        build_tool({"url": {"default": "postgres://app:marlin@db.invalid/shop"}}),
        build_tool({"url": {"default": f"https://hooks.invalid/{TOKEN}"}}),
        build_tool({"dsn": {"default": "Server=db; Password = blue marlin; User=app"}}),
        build_tool({"options": {"default": '{"password": "marlin"}'}}),
        build_tool({"密码": {"default": "marlin"}}),
    ],
)
def test_credential_is_not_stored(repo, tool):
    take_snapshot(repo, [tool])
    text = repo.read(SNAPSHOT_FILE)
    assert "[masked]" in text and not any(secret in text for secret in ("marlin", "770077", TOKEN)), text


def test_ordinary_values_are_stored_unchanged(repo):
    defaults = {
        "max_tokens": 4096,
        "token_budget": 100000,
        "sort_key": "name",
        "key": "created_at",
        "issue_key": "PROJ-123",
        "object_key": "reports/2024.csv",
        "auth": "oauth2",
        "token": "USDC",
        "password": "",
        "api_key": "<your key>",
        "secret": False,
        "client_secret": None,
        "password_strength": "strong",
        "model": "claude-3-5-sonnet-20241022",
        "workspace": "3f2b8c1e-9a4d-4e7f-b6a1-0c5d8e2f7a93",
        "commit": make_random_text(40, alphabet="0123456789abcdef"),
        "url": "postgres://user:password@localhost:5432/shop",
        "link": "https://git.invalid:8443/@team/shop",
        "email": "app@shop.invalid",
        "headers": {"Accept": "application/vnd.github+json"},
        "credentials": {"user": "admin", "region": "us-east-1"},
    }
    properties = {name: {"default": value, "examples": [value]} for name, value in defaults.items()}
    tool = build_tool(properties | {"self": {"$ref": "#/properties/self"}, "any": True})
    take_snapshot(repo, [tool])
    assert read_tools(repo) == [tool]


def test_masking_preserves_token_count_and_check_passes_with_other_credential(repo):
    def build_tools(token):
        url = f"postgres://app:{token[::-1]}@db.invalid/shop"
        return [build_tool({"api_key": {"default": token}, "url": {"default": url}})]

    tools = build_tools(make_random_text(200))
    assert take_snapshot(repo, tools, "--yes").returncode == 0
    assert "postgres://app:[masked]" in repo.read(SNAPSHOT_FILE) and "[masked]@db.invalid/shop" in repo.read(
        SNAPSHOT_FILE
    )
    assert take_snapshot(repo, build_tools(TOKEN), "--yes", "--check").returncode == 0
    masked_count, snapshot = repo.get_project_tokens(), json.loads(repo.read(SNAPSHOT_FILE))
    snapshot["servers"]["db"]["tools"] = tools
    assert repo.write({SNAPSHOT_FILE: snapshot}).get_project_tokens() == pytest.approx(masked_count, abs=6)
