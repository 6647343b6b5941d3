"""Finds the pull request of a `workflow_run` event, and writes it to the step's outputs.

A fork controls everything that the triggering run produces, so this uses only the event and the API.
`workflow_run.pull_requests` is empty for forks, and `commits/SHA/pulls` does not find their commits.
"""

import os
import sys
from typing import Any
from urllib.parse import urlencode

from github_api import REQUEST_ERRORS, format_error, send_request


def find_pull_request(repository: str, branch: str, sha: str) -> Any:
    """Return the newest open pull request whose head is `sha` on `branch` of `repository`, or None."""
    owner = repository.partition("/")[0]
    query = urlencode({"state": "open", "head": f"{owner}:{branch}", "per_page": 100})
    for pull_request in send_request("GET", f"pulls?{query}"):
        head = pull_request["head"]
        # `repo` is null if the fork was deleted.
        if ((head["repo"] or {}).get("full_name"), head["ref"], head["sha"]) == (repository, branch, sha):
            return pull_request
    return None


def write_outputs(outputs: dict[str, object]) -> None:
    with open(os.environ["GITHUB_OUTPUT"], "a", newline="\n") as stream:
        stream.writelines(f"{name}={value}\n" for name, value in outputs.items())


def main() -> int:
    sha = os.environ["HEAD_SHA"]
    try:
        pull_request = find_pull_request(os.environ["HEAD_REPOSITORY"], os.environ["HEAD_BRANCH"], sha)
    except REQUEST_ERRORS as error:
        reason = format_error(error, "The token needs `pull-requests: read`.")
        print(f"::error title=ctxlint::Cannot list the pull requests {reason}")
        return 2
    if pull_request:
        base = pull_request["base"]
        write_outputs(
            {"number": pull_request["number"], "head-sha": sha, "base-sha": base["sha"], "base-ref": base["ref"]}
        )
    else:
        print(f"::notice title=ctxlint::Skipped: commit {sha} is no longer the head of an open pull request.")
        write_outputs({"outdated": "true"})
    return 0


if __name__ == "__main__":
    sys.exit(main())
