"""Connects to MCP servers through the official SDK, and lists their tools."""

import contextlib
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from typing import Any, Literal

import httpx2
from mcp import StdioServerParameters, types
from mcp.client import Client, MCPMessage, SendNext
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from ctxlint.agents.claude_code.data import get_limit
from ctxlint.agents.claude_code.loader.mcp.snapshot_file import McpSnapshotEntry
from ctxlint.snapshots.mcp.launch import McpServerLauncher, McpServerResponse
from ctxlint.snapshots.processes import ProbeError, ResultCallback, run_jobs, supervise_process

type HandshakeMode = Literal["legacy", "auto"]
# The legacy handshake is tried first. A server that supports only the newest protocol rejects it.
HANDSHAKE_MODES: tuple[HandshakeMode, ...] = ("legacy", "auto")


def query_servers(launchers: list[McpServerLauncher], timeout_seconds: float) -> list[McpServerResponse | str]:
    """Return each server's response or error message."""
    logging.disable(logging.CRITICAL)  # the SDK logs tracebacks and URLs, which may hold tokens
    return run_jobs([partial(_query_server, launcher) for launcher in launchers], timeout_seconds)


async def _query_server(launcher: McpServerLauncher, report_result: ResultCallback[McpServerResponse]) -> None:
    await launcher.fetch_headers()
    error_messages: list[str] = []
    for mode in HANDSHAKE_MODES:
        server_messages: list[str] = []
        response = None
        try:
            async with (
                _open_transport(launcher, server_messages) as transport,
                _open_session(transport, mode) as list_tools,
            ):
                response = await list_tools()
                report_result(response)
            return
        except Exception as error:
            cause = _unwrap_exception_group(error)
            error_messages.append("; ".join([_format_error(cause), *server_messages[-1:]]))
            was_rejected = not response and not server_messages and type(cause).__name__ == "MCPError"
            if not was_rejected:
                break
    report_result(error_messages[0])


def _unwrap_exception_group(error: BaseException) -> BaseException:
    return _unwrap_exception_group(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def _format_error(error: BaseException) -> str:
    if isinstance(error, httpx2.HTTPError):
        return f"the request failed ({type(error).__name__})"
    return str(error).partition("\n")[0] or type(error).__name__


def _open_transport(
    launcher: McpServerLauncher, server_messages: list[str]
) -> contextlib.AbstractAsyncContextManager[Any]:
    """Return a context manager for the SDK's transport. The server's error output is appended to `server_messages`."""
    is_local = launcher.server.transport == "stdio"
    return (
        _open_stdio_transport(launcher, server_messages)
        if is_local
        else _open_http_transport(launcher, server_messages)
    )


@contextlib.asynccontextmanager
async def _open_stdio_transport(launcher: McpServerLauncher, server_messages: list[str]) -> AsyncIterator[Any]:
    command = launcher.build_process_spec()
    # The SDK itself stops a server's children only if the server hangs.
    with supervise_process(command.argv, server_messages) as ((program, *arguments), stderr_file):
        parameters = StdioServerParameters(
            command=program, args=arguments, env=command.env, cwd=command.working_directory
        )
        yield stdio_client(parameters, errlog=stderr_file)


@contextlib.asynccontextmanager
async def _open_http_transport(launcher: McpServerLauncher, server_messages: list[str]) -> AsyncIterator[Any]:
    async def record_auth_failure(response: httpx2.Response) -> None:
        if response.status_code in (401, 403):
            server_messages.append(
                f"HTTP {response.status_code}: it requires authentication. Save its tools/list reply, and use --from"
            )

    def create_http_client(**_: Any) -> httpx2.AsyncClient:
        return httpx2.AsyncClient(
            headers=launcher.headers, timeout=None, event_hooks={"response": [record_auth_failure]}
        )

    if launcher.server.transport == "sse":
        yield sse_client(launcher.argv[0], httpx_client_factory=create_http_client)  # type: ignore[arg-type]
    elif launcher.server.transport == "ws":
        raise ProbeError("the SDK has no WebSocket transport. Save its tools/list reply, and use --from")
    else:
        async with create_http_client() as http:
            yield streamable_http_client(launcher.argv[0], http_client=http)


@contextlib.asynccontextmanager
async def _open_session(
    transport: Any, mode: HandshakeMode
) -> AsyncIterator[Callable[[], Awaitable[McpServerResponse]]]:
    """Perform the handshake, and yield a function that lists the server's tools."""
    tools: list[Any] = []

    async def capture_raw_tools(message: MCPMessage[Any], send: SendNext) -> dict[str, Any]:
        # The SDK rejects a whole page for one invalid schema; Claude Code drops only that tool.
        result = await send(message)
        if message.method != "tools/list" or not isinstance(result.get("tools"), list):
            return result
        # A server that ignores the cursor sends the same tools again.
        tools.extend([tool for tool in result["tools"] if tool not in tools])
        return {**result, "tools": []}

    # Some servers list more tools to a client that has these capabilities, as Claude Code does.
    async def list_no_roots(context: Any) -> types.ListRootsResult:
        return types.ListRootsResult(roots=[])

    async def decline_elicitation(context: Any, params: Any) -> types.ElicitResult:
        return types.ElicitResult(action="decline")

    client = Client(
        transport,
        mode=mode,
        middleware=[capture_raw_tools],
        list_roots_callback=list_no_roots,
        elicitation_callback=decline_elicitation,
    )

    async def list_tools() -> McpServerResponse:
        capabilities = client.server_capabilities
        warning = await _request_tool_pages(client) if capabilities.tools is not None else ""
        snapshot = McpSnapshotEntry(
            config_fingerprint="",
            instructions=client.instructions or "",
            has_resources=capabilities.resources is not None,
            tools=tools,
        )
        return McpServerResponse(snapshot, warning)

    async with client:
        yield list_tools


async def _request_tool_pages(client: Client) -> str:
    """Request the pages of `tools/list` that Claude Code does. Return a warning if it stops before the last one."""
    max_pages = get_limit("mcp_tool_pages")
    cursor, seen_cursors = None, set()
    for _ in range(max_pages):
        cursor = (await client.list_tools(cursor=cursor)).next_cursor
        if not cursor:
            return ""
        if cursor in seen_cursors:
            return "tools/list repeats a cursor. Claude Code stops there, so any later tools are left out"
        seen_cursors.add(cursor)
    return f"tools/list has more than {max_pages} pages. Claude Code reads {max_pages}, so the later tools are left out"
