"""Finds the default model, and the model that each alias or retired id selects."""

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.data.model_ids import normalize_model_id
from recording.request_tokens import get_tokenizer

# Claude Code accepts these only with their dates.
_DATED_IDS = {
    "claude-opus-4": "claude-opus-4-20250514",
    "claude-sonnet-4": "claude-sonnet-4-20250514",
    "claude-3-5-haiku": "claude-3-5-haiku-20241022",
}


def get_request_id(model):
    return _DATED_IDS.get(model, model)


def measure_models(recorder):
    """Return the default model, the aliases and each model's tokenizer, by running every alias and priced model.

    A model that an alias newly selects is added, ahead of the older ones.
    """
    names = [*data.get_name_list("model_aliases"), *data.load_data_file()["prices"]["per_million"]]
    requests = recorder.map(lambda name: recorder.record({"files": {}, "model": get_request_id(name)})[0], names)
    selected_models = {
        name: normalize_model_id(request["model"]) for name, request in zip(names, requests, strict=True)
    }
    return {
        "default_model": normalize_model_id(recorder.record({"files": {}})[0]["model"]),
        "aliases": {name: model for name, model in selected_models.items() if name != model},
        "models": {model: get_tokenizer(model) for model in selected_models.values()},
    }
