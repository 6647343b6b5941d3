import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import needs
import pytest
from action_runner import OriginRepo, WorkflowJob


@pytest.fixture
def origin(tmp_path):
    needs.skip_unless(needs.shell)
    return OriginRepo(tmp_path.resolve())


@pytest.fixture
def start_job(origin, tmp_path_factory):
    """Return a function that creates a job for an event, and checks out `origin` with the given options."""
    return lambda event, **options: WorkflowJob(tmp_path_factory.mktemp("job").resolve(), event).checkout(
        origin, **options
    )


@pytest.fixture
def github():
    """Serve a mock of GitHub's REST API. Its first comment has the report marker, but an untrusted author."""
    api = SimpleNamespace(status=200, comments=[{"id": 1, "body": "<!-- ctxlint report --> mine", "user": None}])
    api.pull_requests, api.requests = [], []

    def list_pull_requests(query):
        """Return the pull requests that match `query`. The owner of every head is `contributor`."""
        return [
            pull_request
            for pull_request in api.pull_requests
            if (pull_request["state"], f"contributor:{pull_request['head']['ref']}") == (query["state"], query["head"])
        ]

    class GitHubApiHandler(BaseHTTPRequestHandler):
        def handle_request(self):
            request_body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
            status = api.status if self.headers["Authorization"] == "Bearer may-write" else 403
            if status == 200 and self.command == "POST":
                api.comments.append({"id": len(api.comments) + 1, "user": {"type": "Bot"}, **request_body})
            elif status == 200 and self.command == "PATCH":
                api.comments[int(self.path.rpartition("/")[2]) - 1] |= request_body
            url = urlsplit(self.path)
            api.requests.append((self.command, url.path))
            is_pull_request_list = url.path == "/repos/acme/shop/pulls"
            response = list_pull_requests(dict(parse_qsl(url.query))) if is_pull_request_list else api.comments
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(response).encode())

        do_GET = do_POST = do_PATCH = handle_request

    with HTTPServer(("127.0.0.1", 0), GitHubApiHandler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        api.env = {"GITHUB_API_URL": f"http://127.0.0.1:{server.server_port}"}
        yield api
        server.shutdown()
