"""Records the test suite's cases: the marker words that Claude Code sends, and its token totals."""

import itertools
import json
from collections import Counter

lazy import hook_cases

from recording import TESTS_DIRECTORY
from recording.probe_cases import EXCLUDE_ALL_FILES, build_subagent_calls
from recording.recorder import MAX_ATTEMPTS, RecordingError, case_runner, find_subagent_request
from recording.request_tokens import count_request_tokens

_CASES_DIRECTORY = TESTS_DIRECTORY / "conformance" / "cases"


def _measure_launch_tokens(recorder, case, request):
    """Return the tokens that `request`, the first for `case`, has beyond an empty project's on the same model."""
    empty_case = {"files": {}, "model": request["model"], "interactive": case.get("interactive", False)}
    return count_request_tokens(request) - count_request_tokens(recorder.record(empty_case)[0])


def _record_case(recorder, case, stored_markers, attempt):
    requests = recorder.record(case, attempt)
    markers = case_runner["markers"](requests[-1])
    # Rules load in the order of the file system, so a different order is no change unless the case is about order.
    if not case.get("ordered") and Counter(markers) == Counter(stored_markers):
        markers = stored_markers
    read_tokens = count_request_tokens(requests[-1]) - count_request_tokens(requests[0])
    return markers, {"launch": _measure_launch_tokens(recorder, case, requests[0]), "reads": read_tokens}


def _confirm_case(recorder, case, stored_markers, stored_totals):
    """Record `case` until its markers and totals equal the stored ones or an earlier attempt's, and return them.

    Claude Code loads some files concurrently with its requests, so a change counts only if it repeats.
    """
    results = []
    for attempt in range(MAX_ATTEMPTS):
        result = _record_case(recorder, case, stored_markers, attempt)
        if result == (stored_markers, stored_totals) or result in results:
            break
        results.append(result)
    return result


def _record_case_file(recorder, path, selected_names):
    cases, markers = case_runner["load"](path)
    markers_path, totals_path = path.with_suffix(".recorded.json"), path.with_suffix(".tokens.json")
    totals = json.loads(totals_path.read_text()) if totals_path.exists() else {}
    names = [name for name in cases if not selected_names or name in selected_names]
    results = recorder.map(
        lambda name: _confirm_case(recorder, cases[name], markers.get(name, []), totals.get(name)), names
    )
    for name, result in zip(names, results, strict=True):
        markers[name], totals[name] = result
    recorded_names = [name for name in cases if name in totals]
    return {
        markers_path: {name: markers[name] for name in recorded_names},
        totals_path: {name: totals[name] for name in recorded_names},
    }


def record_conformance_cases(recorder, selected_names=()):
    """Return the new content of each recording by its path. With `selected_names`, other cases keep their values."""
    paths = sorted(_CASES_DIRECTORY.glob("*.yaml"))
    if unknown_names := set(selected_names).difference(*(case_runner["load"](path)[0] for path in paths)):
        raise RecordingError(f"no such case: {', '.join(sorted(unknown_names))}")
    recordings = {}
    for path in paths:
        recordings |= _record_case_file(recorder, path, selected_names)
    return recordings


def record_request_totals(recorder):
    """Return the size of the whole first request for each case in totals.yaml, by the path of the recording."""

    def measure_tokens(case):
        calls = build_subagent_calls(case["subagent"]) if "subagent" in case else {}
        requests = recorder.record(case | calls | {"files": case["files"] | EXCLUDE_ALL_FILES})
        return count_request_tokens(find_subagent_request(requests) or requests[0], with_git_status=True)

    path = _CASES_DIRECTORY.parent / "totals.yaml"
    cases, _ = case_runner["load"](path)
    return {path.with_suffix(".json"): dict(zip(cases, recorder.map(measure_tokens, cases.values()), strict=True))}


def record_hook_cases(recorder):
    """Return the tokens that each hook case adds on each model and in each mode, by the path of the recording."""

    def measure_tokens(combination):
        name, model, mode = combination
        files = hook_cases.CASES[name]
        case = {
            "files": {path: text if isinstance(text, str) else json.dumps(text) for path, text in files.items()},
            "hooks": True,
            "interactive": mode == "interactive",
        }
        if model != "default":
            case["model"] = model
        return _measure_launch_tokens(recorder, case, recorder.record(case)[0])

    combinations = list(itertools.product(hook_cases.CASES, hook_cases.MODELS, hook_cases.MODES))
    totals = {}
    for (name, model, mode), tokens in zip(combinations, recorder.map(measure_tokens, combinations), strict=True):
        totals.setdefault(name, {}).setdefault(model, {})[mode] = tokens
    return {hook_cases.RECORDED: totals}
