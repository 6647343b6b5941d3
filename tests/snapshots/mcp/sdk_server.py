"""An MCP SDK server on loopback that paginates its tools and requires an `Authorization` header.

Usage: `sdk_server.py http|sse`. It prints its port.
"""

import socket
import sys

import uvicorn
from mcp import types
from mcp.server import Server
from mcp.server.sse import SseServerTransport
from starlette.responses import Response


async def list_tools(context, params):
    page_index = int(params.cursor) if params and params.cursor else 0
    tool = types.Tool(name=f"tool{page_index}", description="Looks it up.", input_schema={"type": "object"})
    return types.ListToolsResult(tools=[tool], next_cursor=str(page_index + 1) if page_index < 2 else None)


server = Server("remote", instructions="Ask nicely, open-sesame-42.", on_list_tools=list_tools)
sse_transport = SseServerTransport("/messages/")
streamable_http_app = server.streamable_http_app()


async def handle_request(scope, receive, send):
    if scope["type"] == "http" and (b"authorization", b"Bearer open-sesame-42") not in scope["headers"]:
        await Response(status_code=401)(scope, receive, send)
    elif sys.argv[1] == "http" or scope["type"] != "http":
        await streamable_http_app(scope, receive, send)
    elif scope["method"] == "POST":
        await sse_transport.handle_post_message(scope, receive, send)
    else:
        async with sse_transport.connect_sse(scope, receive, send) as streams:
            await server.run(*streams, server.create_initialization_options())


if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(uvicorn.Config(handle_request, log_level="critical")).run([listener])
