"""URL patterns and names in `allowedMcpServers` and `deniedMcpServers`.

A plain run connects to no server, and lists each enabled server as unmeasured.
"""

import pytest
from support import SETTINGS

URLS = {
    "plain": "http://localhost:8765/mcp",
    "query": "http://LOCALHOST:8765/Mcp/x?k=1",
    "bare": "http://127.0.0.1:8765",
    "deep": "http://127.0.0.1:8765/a/localhost/mcp",
}


def get_enabled_servers(repo, settings):
    servers = {name: {"type": "http", "url": url} for name, url in URLS.items()}
    report = repo.write({".mcp.json": {"mcpServers": servers}, SETTINGS: settings}).run_json()
    return {entry["name"] for entry in report["unmeasured"]}


@pytest.mark.parametrize(
    ("pattern", "matching_names"),
    [
        ("*", set(URLS)),
        ("http://*", set(URLS)),
        ("http://localhost:8765", {"plain", "query"}),
        ("http://local*", {"plain", "query"}),
        ("*://*:8765/mcp", {"plain"}),
        ("http://*/mcp", {"plain"}),
        ("http://localhost:8765/M*", {"query"}),
        ("http://localhost/*", set()),
        ("*localhost*", set()),
    ],
)
def test_url_pattern_matches_the_same_servers_as_in_claude_code(repo, pattern, matching_names):
    assert get_enabled_servers(repo, {"allowedMcpServers": [{"serverUrl": pattern}]}) == matching_names
    assert get_enabled_servers(repo, {"deniedMcpServers": [{"serverUrl": pattern}]}) == set(URLS) - matching_names


def test_only_the_deny_list_ignores_the_query_string(repo):
    rules = [{"serverUrl": "http://localhost:8765/Mcp/x"}]
    assert get_enabled_servers(repo, {"allowedMcpServers": rules}) == set()
    assert get_enabled_servers(repo, {"deniedMcpServers": rules}) == set(URLS) - {"query"}


def test_allow_list_matches_a_remote_server_by_name_only_if_it_has_no_url_entry(repo):
    rules = [{"serverName": "bare"}]
    assert get_enabled_servers(repo, {"allowedMcpServers": rules}) == {"bare"}
    assert get_enabled_servers(repo, {"allowedMcpServers": [*rules, {"serverUrl": URLS["plain"]}]}) == {"plain"}
