"""Emulates a GitHub Actions runner: clones a local repository as actions/checkout does, and runs the action's steps."""

import json
import re
import sys

import pytest
import yaml
from support import ROOT, RULE, Repo, make_lines

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
STEPS = ACTION["runs"]["steps"]
SETUP_PYTHON_STEP, FIND_PULL_REQUEST_STEP, INSTALL_STEP, CHECK_STEP, COMMENT_STEP = STEPS
FORK_NAME = "contributor/shop"
NULL_SHA = "0" * 40
PREEXISTING_RULE = ".claude/rules/old.md"
OVERSIZED_RULE_CHANGE = {RULE: make_lines(250)}
SOURCE_ONLY_CHANGE = {"src/app.py": "print('hello')\n"}
CHECKOUT_OPTIONS = {
    "shallow": {},
    "depth 2": {"depth": 2},
    "full history": {"depth": 0},
    "blobless": {"filter": "blob:none"},
    "treeless": {"filter": "tree:0"},
    "full history, treeless": {"depth": 0, "filter": "tree:0"},
    "sparse cone": {"sparse": ["src"]},
    "sparse non-cone": {"sparse": ["--no-cone", "/src/"]},
}
parametrize_checkouts = pytest.mark.parametrize("options", CHECKOUT_OPTIONS.values(), ids=CHECKOUT_OPTIONS)


class OriginRepo(Repo):
    """The remote repository. `PREEXISTING_RULE` already exceeds `max-lines`, so no comparison may report it."""

    def __init__(self, scratch_directory):
        super().__init__(scratch_directory, "origin")
        self.git("config", "uploadpack.allowFilter", "true")
        self.git("config", "uploadpack.allowAnySHA1InWant", "true")
        self.write({"CLAUDE.md": "Be brief.\n@docs/style.md\n", "docs/style.md": "Use tabs.\n", "src/app.py": ""})
        self.commit({RULE: "Use the client.\n", PREEXISTING_RULE: make_lines(210, "{}")})
        self.commit({"README.md": "A shop.\n"})

    def resolve_sha(self, revision="HEAD"):
        return self.git("rev-parse", revision)

    def push_to_pull_request(self, files, removed_paths=()):
        """Commit to `refs/pull/7/head`. As with a fork, no branch of this repository contains the commit."""
        head = self.git("for-each-ref", "--format=%(refname)", "refs/pull/7/head")
        self.git("checkout", "-q", "--detach", head or "main")
        for name in removed_paths:
            self.git("rm", "-qr", name)
        self.commit(files).git("update-ref", "refs/pull/7/head", "HEAD")
        self.git("checkout", "-q", "main")

    def update_merge_ref(self):
        self.git("checkout", "-q", "--detach", "main")
        self.git("merge", "-q", "--no-ff", "refs/pull/7/head", "-m", "merge")
        self.git("update-ref", "refs/pull/7/merge", "HEAD")
        self.git("checkout", "-q", "main")

    def open_pull_request(self, files, removed_paths=()):
        self.push_to_pull_request(files, removed_paths)
        self.commit({"later.txt": "The base moves on.\n"}).update_merge_ref()

    def get_pull_request(self, branch="topic", base="main"):
        """Return pull request 7 as the REST API lists it."""
        head = {"repo": {"full_name": FORK_NAME}, "ref": branch, "sha": self.resolve_sha("refs/pull/7/head")}
        return {"number": 7, "state": "open", "head": head, "base": {"ref": base, "sha": self.resolve_sha(base)}}

    def get_workflow_run_event(self, branch="topic", trigger="pull_request"):
        """Return the event for a fork's completed run. It has no pull request number and no base."""
        return {
            "GITHUB_EVENT_NAME": "workflow_run",
            "GITHUB_REF": "refs/heads/main",
            "GITHUB_SHA": self.resolve_sha("main"),
            "github.event.repository.default_branch": "main",
            "github.event.workflow_run.event": trigger,
            "github.event.workflow_run.head_repository.full_name": FORK_NAME,
            "github.event.workflow_run.head_branch": branch,
            "github.event.workflow_run.head_sha": self.resolve_sha("refs/pull/7/head"),
        }

    def get_pull_request_event(self, name="pull_request"):
        ref = "refs/heads/main" if name == "pull_request_target" else "refs/pull/7/merge"
        return {
            "GITHUB_EVENT_NAME": name,
            "GITHUB_REF": ref,
            "GITHUB_SHA": self.resolve_sha(ref),
            "GITHUB_BASE_REF": "main",
            "github.event.pull_request.number": "7",
            "github.event.pull_request.base.sha": self.resolve_sha("main"),
            "github.event.pull_request.head.sha": self.resolve_sha("refs/pull/7/head"),
        }

    def get_push_event(self, before):
        return {
            "GITHUB_EVENT_NAME": "push",
            "GITHUB_REF": self.git("symbolic-ref", "HEAD"),
            "GITHUB_SHA": self.resolve_sha(),
            "github.event.before": before,
            "github.event.repository.default_branch": "main",
        }


def _build_fetch_arguments(commit, tracking_ref, depth):
    if depth:
        return [f"--depth={depth}", f"+{commit}:{tracking_ref}"]
    all_refspecs = ["+refs/heads/*:refs/remotes/origin/*", "+refs/tags/*:refs/tags/*"]
    is_branch = tracking_ref.startswith("refs/remotes/origin/")
    return all_refspecs if is_branch else [*all_refspecs, f"+{commit}:{tracking_ref}"]


def _build_filter_arguments(filter, sparse):
    return [f"--filter={filter or 'blob:none'}"] if filter or sparse else []


def read_documented_workflows():
    """Return the text of each workflow in docs/github.md."""
    return re.findall(r"(?ms)^```yaml\n(.*?)^```", (ROOT / "docs/github.md").read_text())


def evaluate_expression(expression, context):
    """Evaluate the subset of GitHub's expression syntax that the action uses. A missing property is empty."""
    operators = {"&&": "and", "||": "or", "!": "not ", "!=": "!=", "cancelled()": "False"}

    def translate_token(match):
        token = match[0]
        return token if token.startswith("'") else operators.get(token) or repr(context.get(token, ""))

    source = expression.removeprefix("${{").removesuffix("}}")
    return eval(re.sub(r"'[^']*'|&&|\|\||!=?|cancelled\(\)|[\w.-]+", translate_token, source))


class WorkflowJob:
    """A workflow job. `event` has the runner's variables (upper case) and the context values that action.yml reads."""

    def __init__(self, scratch_directory, event):
        self.event = event
        self.workspace = Repo(scratch_directory, "workspace", git=False)
        self.temp_directory = scratch_directory / "temp"
        self.temp_directory.mkdir()
        self.output_file, self.step_outputs = scratch_directory / "output", {}
        self.set_up_python(sys.executable)

    def set_up_python(self, python_path):
        """Model actions/setup-python with `update-environment: false`: it sets an output and no variable."""
        self.step_outputs[f"steps.{SETUP_PYTHON_STEP['id']}.outputs.python-path"] = str(python_path)

    def checkout(self, origin, ref=None, depth=1, path=".", filter=None, sparse=None):
        """Run the git commands of actions/checkout."""
        self.clone = self.workspace if path == "." else Repo(self.workspace.path.parent, f"workspace/{path}", git=False)
        git, commit = self.clone.git, origin.resolve_sha(ref or self.event["GITHUB_SHA"])
        name = ref or self.event["GITHUB_REF"]
        branch = name.removeprefix("refs/heads/") if name.startswith("refs/heads/") else None
        tracking_ref = f"refs/remotes/origin/{branch}" if branch else name.replace("refs/", "refs/remotes/")
        git("init", "-q")
        git("remote", "add", "origin", f"file://{origin.path}")
        fetch_arguments = _build_fetch_arguments(commit, tracking_ref, depth) + _build_filter_arguments(filter, sparse)
        fetch_options = ("--no-tags", "--prune", "--no-recurse-submodules")
        git("-c", "protocol.version=2", "fetch", *fetch_options, "origin", *fetch_arguments)
        if sparse:
            self._enable_sparse_checkout(sparse)
        git("checkout", "--force", *(["-B", branch] if branch else []), tracking_ref)
        return self

    def _enable_sparse_checkout(self, patterns):
        if patterns[0] == "--no-cone":
            self.clone.git("config", "core.sparseCheckout", "true")
            self.clone.write({".git/info/sparse-checkout": "\n".join(patterns[1:])})
        else:
            self.clone.git("sparse-checkout", "set", *patterns)

    def make_origin_unreachable(self):
        """Make every fetch fail, as `persist-credentials: false` does in a private repository."""
        self.clone.git("remote", "set-url", "origin", f"file://{self.temp_directory}/nowhere")
        return self

    def _build_context(self, inputs):
        defaults = {name: definition["default"] for name, definition in ACTION["inputs"].items()}
        defaults["token"] = "may-write"
        return self.event | self.step_outputs | {f"inputs.{name}": value for name, value in (defaults | inputs).items()}

    def run_step(self, step, env=None, **inputs):
        self.output_file.write_bytes(b"")
        context = self._build_context(inputs)
        variables = {"RUNNER_OS": {"win32": "Windows", "darwin": "macOS"}.get(sys.platform, "Linux")}
        variables |= {name: value for name, value in self.event.items() if name.isupper()}
        variables |= {name: evaluate_expression(expression, context) for name, expression in step["env"].items()}
        variables |= {
            "RUNNER_TEMP": str(self.temp_directory),
            "GITHUB_ACTIONS": "true",
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_OUTPUT": str(self.output_file),
            "GITHUB_REPOSITORY": "acme/shop",
            "GITHUB_STEP_SUMMARY": str(self.temp_directory / "summary"),
        }
        command = ("bash", "-eo", "pipefail", "-c", step["run"])
        result = self.workspace.call(*command, env=(env or {}) | variables, timeout=600)
        assert "Traceback" not in result.stderr, result.stderr
        for line in self.output_file.read_text().splitlines():
            name, _, value = line.partition("=")
            self.step_outputs[f"steps.{step['id']}.outputs.{name}"] = value
        return result

    def run_action(self, env=None, install=False, **inputs):
        """Run each step whose `if` holds, and return the results by name. Without `install`, reuse this ctxlint."""
        results = {}
        for step in STEPS[1:]:
            # A condition without a status function implies success().
            can_run = "cancelled()" in step["if"] or not any(result.returncode for result in results.values())
            if not (can_run and evaluate_expression(step["if"], self._build_context(inputs))):
                continue
            if step is INSTALL_STEP and not install:
                self._link_installation()
            else:
                results[step["name"]] = self.run_step(step, env, **inputs)
        return results

    def _link_installation(self):
        """Use this Python's ctxlint, so that only one test has to install it."""
        if not (self.temp_directory / "ctxlint").exists():
            (self.temp_directory / "ctxlint").symlink_to(sys.prefix)

    def run_check_step(self, **inputs):
        self._link_installation()
        return self.run_step(CHECK_STEP, **inputs)

    def read_summary(self):
        return (self.temp_directory / "summary").read_text()

    def capture_state(self):
        """Return the git metadata, refs and workspace files that a later step can observe."""
        files = [(self.clone.path / ".git" / name).read_bytes() for name in ("HEAD", "FETCH_HEAD", "index", "config")]
        return files, self.clone.git("for-each-ref"), self.workspace.read_all_files()


def parse_check_result(result):
    """Return the Check step's exit status, and the paths of its `max-lines` errors."""
    return result.returncode, re.findall(r"(?m)^::error file=([^,]*),.*title=ctxlint max-lines::", result.stdout)


# Expected values of `parse_check_result`.
NEW_FINDING_RESULT = (1, [RULE])
PASSING_RESULT = (0, [])
FULL_AUDIT_RESULT = (1, [PREEXISTING_RULE])


def read_sarif_paths(sarif_path):
    """Return the paths of the `max-lines` results in the SARIF file at `sarif_path`."""
    results = json.loads(sarif_path.read_text())["runs"][0]["results"]
    locations = (result["locations"][0]["physicalLocation"] for result in results if result["ruleId"] == "max-lines")
    return {location["artifactLocation"]["uri"] for location in locations}
