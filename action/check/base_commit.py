"""Resolves the `base` input, or a push event, to a base commit in the clone."""

import re

from clone import CannotCheckError, JobClone
from event import WorkflowEvent
from pull_request import CommitComparison

_FULL_SHA = re.compile(r"[0-9a-fA-F]{40}")
_SHORT_SHA = re.compile(r"[0-9a-fA-F]{4,39}")
_FETCH_DEPTH_ADVICE = "set its `fetch-depth: 0`"


def find_base_commit(clone: JobClone, revision: str, checked_commit: str) -> str:
    """Return the merge base of `checked_commit` and `revision`, such as `main`, `v1.2^` or `HEAD~2`."""
    name = re.split(r"[~^]", revision)[0]
    ancestry_suffix = revision.removeprefix(name)
    named_commit = checked_commit if name in ("HEAD", "@") else _fetch_revision(clone, name)
    if not named_commit:
        raise CannotCheckError(
            clone.format_fetch_error(f"the base '{revision}'", f"{_FETCH_DEPTH_ADVICE}, and check the name")
        )
    # The parents are enough for HEAD^1, the usual base, so the whole history is the last resort.
    if not clone.resolve_commit(named_commit + ancestry_suffix):
        clone.fetch_with_parents(named_commit)
    if not clone.resolve_commit(named_commit + ancestry_suffix):
        clone.fetch_history(named_commit)
    base = clone.resolve_commit(named_commit + ancestry_suffix)
    if base and (merge_bases := clone.fetch_merge_bases(checked_commit, base)):
        return merge_bases[0]
    if clone.is_shallow():
        raise CannotCheckError(clone.format_fetch_error(f"the history back to '{revision}'", _FETCH_DEPTH_ADVICE))
    raise CannotCheckError(f"The base '{revision}' is not a commit that shares history with the checkout.")


def _fetch_revision(clone: JobClone, name: str) -> str:
    """Return the commit for `name`, a ref or SHA, fetching it if necessary. Return an empty string if there is none."""
    if local_commit := clone.resolve_commit(name) or clone.resolve_commit(f"refs/remotes/origin/{name}"):
        return local_commit
    remote_sha = name if _FULL_SHA.fullmatch(name) else _resolve_remote_ref(clone, name)
    if remote_sha:
        clone.fetch_commit(remote_sha)
    elif _SHORT_SHA.fullmatch(name):
        # A short SHA cannot be fetched, and its commit may be on any branch.
        clone.fetch_history(*clone.list_remote_refs("refs/heads/*").values())
    return clone.resolve_commit(remote_sha or name)


def _resolve_remote_ref(clone: JobClone, name: str) -> str:
    branch = re.sub(r"^(refs/)?(remotes/)?origin/", "", name)
    # The order is git's own: a tag takes precedence over a branch.
    candidate_refs = [name, f"refs/{name}", f"refs/tags/{name}", f"refs/heads/{branch}", branch]
    refs = clone.list_remote_refs(*candidate_refs)
    return next((refs[ref] for ref in candidate_refs if ref in refs), "")


def find_push_change(clone: JobClone, event: WorkflowEvent) -> CommitComparison:
    """Return the change for a push. Its base is the commit before the push, else the default branch, else none."""
    previous_commit = event.push_before
    if previous_commit.strip("0"):
        if clone.fetch_commit(previous_commit) and clone.fetch_merge_bases(clone.head, previous_commit):
            return CommitComparison(clone.head, previous_commit)
        # Only the full history shows that the commit no longer exists, rather than that it was not fetched.
        clone.fetch_history()
        if clone.is_shallow():
            raise CannotCheckError(clone.format_fetch_error("the commit before this push", _FETCH_DEPTH_ADVICE))
        reason = "This push replaced the branch's history"
    else:
        reason = "This is a first push"
    if _has_default_branch_merge_base(clone, event):
        return CommitComparison(
            clone.head, f"origin/{event.default_branch}", f"{reason}, so the default branch is the base."
        )
    return CommitComparison(clone.head, "", f"{reason}, so every finding is reported.")


def _has_default_branch_merge_base(clone: JobClone, event: WorkflowEvent) -> bool:
    """Return whether the pushed ref is not the default branch, and has a merge base with it."""
    if not event.default_branch or event.ref in ("", f"refs/heads/{event.default_branch}"):
        return False
    tip = _fetch_revision(clone, f"origin/{event.default_branch}")
    return bool(tip and clone.fetch_merge_bases(clone.head, tip))
