"""Finds the commit that holds a pull request's files, whatever the job has checked out."""

from typing import NamedTuple

from clone import CannotCheckError, JobClone
from event import WorkflowEvent
from temporary_repository import create_merge_commit


class CommitComparison(NamedTuple):
    commit: str  # the commit to check
    base: str  # a revision, in which HEAD means `commit`; empty to report every finding
    notice: str = ""  # added to the report if this is not the usual comparison


def find_pull_request_change(clone: JobClone, event: WorkflowEvent) -> CommitComparison:
    if _is_merge_checked_out(clone, event):
        return CommitComparison(clone.head, "HEAD^1")
    head = event.pull_head or _resolve_pull_ref(clone, event, "head")
    if head == clone.head or (not head and _can_assume_checkout_is_head(clone, event)):
        return CommitComparison(clone.head, event.pull_base)
    if not (head and event.pull_base):
        raise _create_missing_commits_error(clone)
    if merge_commit := _fetch_github_merge(clone, event, head):
        return CommitComparison(merge_commit, "HEAD^1")
    return _merge_locally(clone, event.pull_base, head)


def _is_merge_checked_out(clone: JobClone, event: WorkflowEvent) -> bool:
    parents = clone.read_parents(clone.head)
    if event.pull_head:
        return parents[1:] == [event.pull_head]
    return not event.runs_on_base and clone.head == event.sha and len(parents) == 2


def _can_assume_checkout_is_head(clone: JobClone, event: WorkflowEvent) -> bool:
    """Return whether to treat the checkout as the head: it is not the base, and `pull_number` is empty."""
    is_default_checkout = event.runs_on_base and event.sha in ("", clone.head)
    return not (event.pull_number or is_default_checkout or clone.head == event.pull_base)


def _resolve_pull_ref(clone: JobClone, event: WorkflowEvent, kind: str) -> str:
    name = f"refs/pull/{event.pull_number}/{kind}"
    return clone.list_remote_refs(name).get(name, "")


def _fetch_github_merge(clone: JobClone, event: WorkflowEvent, head: str) -> str | None:
    """Return GitHub's merge commit, or None if it is missing or stale.

    GitHub creates it asynchronously, and keeps the previous one after a conflict.
    """
    merge_commit = _resolve_pull_ref(clone, event, "merge")
    if not merge_commit or not clone.fetch_commit(merge_commit):
        return None
    parents = clone.read_parents(merge_commit)
    if parents == [event.pull_base, head]:
        return merge_commit
    branch = f"refs/heads/{event.pull_base_branch}"
    return merge_commit if parents == [clone.list_remote_refs(branch).get(branch), head] else None


def _merge_locally(clone: JobClone, base: str, head: str) -> CommitComparison:
    if not (clone.fetch_commit(head) and clone.fetch_commit(base)):
        raise _create_missing_commits_error(clone)
    merge_bases = clone.fetch_merge_bases(head, base)
    if clone.fetch_files(base, head, *merge_bases) and (merge_commit := create_merge_commit(clone, base, head)):
        return CommitComparison(merge_commit, "HEAD^1")
    return CommitComparison(
        head, base, "The pull request could not be merged into its base, so its own branch was checked."
    )


def _create_missing_commits_error(clone: JobClone) -> CannotCheckError:
    return CannotCheckError(
        clone.format_fetch_error("the pull request's commits", "run on `pull_request` with the default `ref`")
    )
