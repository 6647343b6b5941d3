"""The workflow event, read from environment variables. A field whose variable is unset is an empty string."""

import os
from typing import NamedTuple


class WorkflowEvent(NamedTuple):
    name: str
    sha: str
    ref: str
    default_branch: str
    push_before: str
    pull_number: str
    pull_head: str
    pull_base: str
    pull_base_branch: str

    @property
    def runs_on_base(self) -> bool:
        """Whether `sha`, and so the default checkout, excludes the pull request's commits."""
        return self.name == "pull_request_target" or (self.name == "workflow_run" and bool(self.pull_number))

    @property
    def has_pull_request(self) -> bool:
        return bool(self.pull_base) or self.runs_on_base


def get_env_variable(name: str) -> str:
    return os.environ.get(name, "")


def read_event() -> WorkflowEvent:
    return WorkflowEvent(
        name=get_env_variable("GITHUB_EVENT_NAME"),
        sha=get_env_variable("GITHUB_SHA"),
        ref=get_env_variable("GITHUB_REF"),
        default_branch=get_env_variable("DEFAULT_BRANCH"),
        push_before=get_env_variable("PUSH_BEFORE"),
        pull_number=get_env_variable("PULL_NUMBER"),
        pull_head=get_env_variable("PULL_HEAD"),
        pull_base=get_env_variable("PULL_BASE"),
        pull_base_branch=get_env_variable("PULL_BASE_BRANCH") or get_env_variable("GITHUB_BASE_REF"),
    )
