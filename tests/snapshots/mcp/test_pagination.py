"""`mcp snapshot` requests the pages of `tools/list` that Claude Code 2.1.361 was recorded to request."""

import json

import pytest
from support import make_python_command

SERVER_CODE = """
import json, sys
pages = iter(json.loads(sys.argv[1]))
for line in sys.stdin:
    request = json.loads(line)
    if request["method"] == "initialize":
        result = {"protocolVersion": request["params"]["protocolVersion"], "capabilities": {"tools": {}},
                  "serverInfo": {"name": "paged", "version": "1"}}
    elif request["method"] == "tools/list":
        names, cursor = next(pages)
        result = {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in names], "nextCursor": cursor}
    else:
        continue
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""
TOOL_NAMES = "abcdefghijklmnopqrstuvwxyz"


def build_pages(page_count):
    return [(TOOL_NAMES[index], str(index) if index + 1 < page_count else None) for index in range(page_count)]


@pytest.mark.parametrize(
    ("pages", "expected_names", "expected_warning"),
    [
        (build_pages(20), TOOL_NAMES[:20], ""),
        (build_pages(21), TOOL_NAMES[:20], "more than 20 pages"),
        ([("", "empty"), *build_pages(20)], TOOL_NAMES[:19], "more than 20 pages"),
        ([("a", "1")] * 3, "a", "repeats a cursor"),
        ([("a", "1"), ("b", "1"), ("c", None)], "ab", "repeats a cursor"),
        ([("a", "1"), ("b", "2"), ("c", "1"), ("d", None)], "abc", "repeats a cursor"),
        ([("a", ""), ("b", None)], "a", ""),
    ],
)
def test_pagination_stops_at_page_limit_or_repeated_cursor(repo, pages, expected_names, expected_warning):
    repo.write({".mcp.json": {"mcpServers": {"paged": make_python_command(SERVER_CODE, json.dumps(pages))}}})
    result = repo.run("mcp", "snapshot", "--yes")
    tools = json.loads(repo.read(".ctxlint-mcp.json"))["servers"]["paged"]["tools"]
    assert (result.returncode, "".join(tool["name"] for tool in tools)) == (0, expected_names)
    assert expected_warning in result.stdout and ("left out" in result.stdout) == bool(expected_warning)
    assert repo.get_rule_ids() == []
