"""Requests to GitHub's REST API for the job's repository."""

import json
import os
import urllib.request
from http import HTTPStatus
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError

REQUEST_ERRORS = (OSError, HTTPException, ValueError)
_TIMEOUT_SECONDS = 30


def send_request(method: str, path: str, body: str | None = None) -> Any:
    """Return the JSON response for `path`, which is relative to the repository's URL. `body` is a comment's text."""
    request = urllib.request.Request(
        f"{os.environ['GITHUB_API_URL']}/repos/{os.environ['GITHUB_REPOSITORY']}/{path}",
        json.dumps({"body": body}).encode() if body else None,
        {"Accept": "application/vnd.github+json", "Content-Type": "application/json"},
        method=method,
    )
    request.add_unredirected_header("Authorization", f"Bearer {os.environ['INPUT_TOKEN']}")
    with urllib.request.urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
        return json.load(response)


def format_error(error: Exception, permission_hint: str) -> str:
    """Return `error` on one line, followed by `permission_hint` if its status is 403 or 404."""
    is_denied = isinstance(error, HTTPError) and error.code in (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)
    return f"({' '.join(str(error).split())}).{f' {permission_hint}' if is_denied else ''}"
