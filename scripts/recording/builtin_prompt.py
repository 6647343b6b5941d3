"""Measures Claude Code's own prompt, for ctxlint/agents/claude_code/data/builtin.json.

A family is a tokenizer, a prompt length and a mode. Each family's prompt is measured on one model, with each switch.
Each model is then stored as its difference from its family.
"""

import itertools
from typing import NamedTuple

from ctxlint.tokenizers import get_token_counter
from recording import pieces
from recording.models import get_request_id
from recording.probe_cases import CLAUDE_3_MODEL
from recording.recorder import Recorder, RecordingError, find_subagent_request
from recording.setups import PER_MODEL_SWITCHES, PLACEHOLDER, SWITCHES, build_setup_case

PROMPT_LENGTHS = {"short": "1", "long": "0"}  # as values of CLAUDE_CODE_SIMPLE_SYSTEM_PROMPT
MODES = ("interactive", "print")
# Below its threshold, `auto` sends both the names of the deferrable tools and their schemas.
NAMES_AND_SCHEMAS = "auto:99"


class PromptVariant(NamedTuple):
    recorder: Recorder
    model: str
    tokenizer: str
    length: str  # a key of PROMPT_LENGTHS, or empty for the model's default
    mode: str

    @property
    def family_name(self):
        return f"{self.tokenizer} {self.length} {self.mode}"

    def record_request(self, switches=(), tool_search=NAMES_AND_SCHEMAS):
        env = {"ENABLE_TOOL_SEARCH": tool_search}
        if self.length:
            env["CLAUDE_CODE_SIMPLE_SYSTEM_PROMPT"] = PROMPT_LENGTHS[self.length]
        fields = {"model": get_request_id(self.model), "interactive": self.mode == "interactive", "env": env}
        requests = self.recorder.record(build_setup_case(switches) | fields)
        return find_subagent_request(requests) or requests[0]

    def measure_request(self, request, deferrable_tools=(), system_piece_name="system prompt"):
        return pieces.measure_pieces(request, get_token_counter(self.tokenizer), deferrable_tools, system_piece_name)

    def measure_empty_project(self, deferrable_tools=()):
        sizes = self.measure_request(self.record_request(), deferrable_tools)
        if search_tool_tokens := self.measure_request(self.record_request(tool_search="true")).get("tool:ToolSearch"):
            sizes["tool:ToolSearch"] = search_tool_tokens
        return sizes

    def measure_switch(self, name, deferrable_tools):
        setup = (SWITCHES | PER_MODEL_SWITCHES)[name]
        before = self.measure_request(self.record_request(setup.prerequisites), deferrable_tools)
        after = self.measure_request(
            self.record_request((*setup.prerequisites, name)), deferrable_tools, setup.system_piece_name
        )
        if setup.placeholder_count:
            after[f"text:{setup.placeholder_piece}"] -= setup.placeholder_count * get_token_counter(self.tokenizer)(
                PLACEHOLDER
            )
        for piece in setup.excluded_pieces:
            before.pop(piece, None)
            after.pop(piece, None)
        return pieces.diff_pieces(before, after)


def _get_deferrable_tools(sizes):
    return {piece.removeprefix("name:") for piece in sizes if piece.startswith("name:")}


def _list_families(recorder, default_model):
    models = {"claude-4.7": default_model, "claude-3": CLAUDE_3_MODEL}
    combinations = itertools.product(models.items(), PROMPT_LENGTHS, MODES)
    return [
        PromptVariant(recorder, model, tokenizer, length, mode) for (tokenizer, model), length, mode in combinations
    ]


def _measure_family(family):
    empty_sizes = family.measure_empty_project()
    deferrable_tools = _get_deferrable_tools(empty_sizes)
    if not family.measure_switch("sandbox", deferrable_tools):
        raise RecordingError("enabling the sandbox does not change the prompt; check that bubblewrap works here")
    changes = family.recorder.map(lambda name: family.measure_switch(name, deferrable_tools), SWITCHES)
    no_tool_search_change = pieces.diff_pieces(
        family.measure_request(family.record_request()),
        family.measure_request(family.record_request(tool_search="false"), deferrable_tools),
    )
    return {"empty": empty_sizes, "no-tool-search": no_tool_search_change, **dict(zip(SWITCHES, changes, strict=True))}


def _measure_model_variant(variant, family):
    """Return how a model differs from its family, and the switches that are measured on each model."""
    deferrable_tools = _get_deferrable_tools(family["empty"])
    empty_sizes = variant.measure_empty_project(deferrable_tools)
    auto_mode_switch = "no-auto-mode" if variant.mode == "interactive" else "auto-mode"
    return {
        "own": pieces.diff_pieces(family["empty"], empty_sizes),
        auto_mode_switch: variant.measure_switch(auto_mode_switch, deferrable_tools),
        "subagent": variant.measure_switch("subagent", deferrable_tools),
        "deferrable_characters": pieces.count_deferrable_characters(variant.record_request(), empty_sizes),
    }


def _measure_model(recorder, model, tokenizer, families):
    sizes = {}
    for length, mode in itertools.product(PROMPT_LENGTHS, MODES):
        variant = PromptVariant(recorder, model, tokenizer, length, mode)
        sizes[f"{length} {mode}"] = _measure_model_variant(variant, families[variant.family_name])
    default_request, short_request = (
        PromptVariant(recorder, model, tokenizer, length, "print").record_request() for length in ("", "short")
    )
    return {"length": "short" if default_request["tools"] == short_request["tools"] else "long", **sizes}


def measure_builtin_prompt(recorder, default_model, tokenizers_by_model):
    """Return the content of builtin.json."""
    variants = _list_families(recorder, default_model)
    names = [variant.family_name for variant in variants]
    # Runs in a terminal mostly wait and runs in print mode do not, so the families are measured together.
    families = dict(zip(names, recorder.map(_measure_family, variants), strict=True))
    tokenizers = tokenizers_by_model | {"unknown": "claude-4.7"}
    sizes = recorder.map(lambda model: _measure_model(recorder, model, tokenizers[model], families), tokenizers)
    return {"families": families, "models": dict(zip(tokenizers, sizes, strict=True))}


def measure_empty_prompts(recorder, default_model, stored):
    """Return `stored`, the content of builtin.json, with only each family's empty project measured again."""
    variants = _list_families(recorder, default_model)
    families = dict(stored["families"])
    for variant, empty_sizes in zip(variants, recorder.map(PromptVariant.measure_empty_project, variants), strict=True):
        families[variant.family_name] = families[variant.family_name] | {"empty": empty_sizes}
    return stored | {"families": families}
