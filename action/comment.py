"""Keeps one comment on a pull request up to date with a report. Failing to comment never fails the job."""

# This imports nothing from ctxlint, so that it also works after a failed installation.
import html
import os
import sys
from pathlib import Path
from urllib.parse import quote

from github_api import REQUEST_ERRORS, format_error, send_request

PAGE_SIZE = 100
MAX_PAGES = 50
MISSING_REPORT_TEXT = (
    "### ctxlint could not check this change\n\nIt stopped before it wrote a report. The job's log has the reason.\n"
)


def find_report_comment(pull_number: str, marker: str) -> int | None:
    """Return the id of the comment that starts with `marker`, or None.

    Anyone can write the marker, so the author must also be a bot or a maintainer.
    """
    for page in range(1, MAX_PAGES + 1):
        comments = send_request("GET", f"issues/{pull_number}/comments?per_page={PAGE_SIZE}&page={page}")
        for comment in comments:
            # A deleted account leaves a comment with no user.
            is_bot = (comment["user"] or {}).get("type") == "Bot"
            is_trusted = is_bot or comment.get("author_association") in ("OWNER", "MEMBER")
            if is_trusted and comment["body"].startswith(marker):
                return int(comment["id"])
        if len(comments) < PAGE_SIZE:
            break
    return None


def build_marker_and_label(path: str) -> tuple[str, str]:
    """Return the hidden marker and the visible label that identify the comment for `path`."""
    relative_path = os.path.relpath(path).replace(os.sep, "/")
    if relative_path == ".":
        return "<!-- ctxlint report -->", ""
    # Two hyphens can end an HTML comment.
    key = quote(os.fsencode(relative_path)).replace("-", "%2D")
    display_path = html.escape(" ".join(relative_path.split()))
    return f"<!-- ctxlint report for {key} -->", f"<pre>path: {display_path}</pre>\n\n"


def create_or_update_comment(report_path: Path) -> None:
    pull_number = os.environ["PULL_NUMBER"]
    marker, label = build_marker_and_label(os.environ.get("INPUT_PATH") or ".")
    # Write the comment even without a report, so that it does not keep showing the previous run's result.
    text = report_path.read_text() if report_path.exists() else MISSING_REPORT_TEXT
    body = f"{marker}\n{label}{text}"
    if comment_id := find_report_comment(pull_number, marker):
        send_request("PATCH", f"issues/comments/{comment_id}", body)
    else:
        send_request("POST", f"issues/{pull_number}/comments", body)


def main(report_path: Path) -> None:
    try:
        create_or_update_comment(report_path)
    except REQUEST_ERRORS as error:
        reason = format_error(error, "The token needs `pull-requests: write`, which a fork's token never has.")
        print(f"::notice::ctxlint left no comment {reason} See the job summary.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
