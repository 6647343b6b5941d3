"""Resolves a model id or alias to the model that Claude Code runs, with its tokenizer and context window."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.data.model_ids import normalize_model_id
from ctxlint.model.request import SessionMode

_MODEL_FAMILIES = ("opus", "sonnet", "haiku", "fable")


class ResolvedModel(NamedTuple):
    id: str
    is_known: bool
    tokenizer: str
    context_window: int
    mode: SessionMode = "interactive"

    @property
    def characters_per_token(self) -> int:
        """The ratio with which Claude Code estimates a token count from a character count."""
        return int(data.load_data_file()["generations"][self.tokenizer]["characters_per_token"])

    @property
    def data_key(self) -> str:
        """The key of this model in `builtin.json`."""
        return normalize_model_id(self.id) if self.is_known else "unknown"

    def get_window_characters(self, percent: float) -> int:
        """Return `percent` percent of the context window in characters, by Claude Code's own estimate."""
        return int(self.context_window * self.characters_per_token * percent / 100)

    @property
    def assumption(self) -> str | None:
        """A message that lists the values assumed for an unknown model, or None for a known model."""
        if self.is_known:
            return None
        return (
            f"Claude Code {data.get_version()} does not know the model '{self.id}'. Assumed: the {self.tokenizer} "
            f"tokenizer, a window of {self.context_window:,} tokens, and the prompt that it sends to an unknown model."
        )


def resolve_model(model_name: str | None, get_env: Callable[[str], str] = lambda _: "") -> ResolvedModel:
    """Return the model for the id or alias `model_name`, or Claude Code's default model if it is None."""
    measured_data = data.load_data_file("measured")
    model_name = model_name or "default"
    family = "opus" if normalize_model_id(model_name) == "default" else normalize_model_id(model_name)
    if family in measured_data["aliases"]:
        model_name = get_env(f"ANTHROPIC_DEFAULT_{family.upper()}_MODEL") or model_name
    model_id = measured_data["aliases"].get(normalize_model_id(model_name), normalize_model_id(model_name))
    tokenizer = measured_data["models"].get(model_id)
    if not tokenizer:
        return resolve_model(measured_data["default_model"])._replace(id=model_name, is_known=False)
    window, long_window = data.load_data_file()["generations"][tokenizer]["window"], data.get_limit("long_window")
    if model_name.lower().endswith("[1m]") and window < long_window:
        model_id, window = f"{model_id}[1m]", long_window
    return ResolvedModel(id=model_id, is_known=True, tokenizer=tokenizer, context_window=window)


def reverse_model_override(model_name: str, overrides: Mapping[str, Any]) -> str:
    """Return the id that the `modelOverrides` setting maps to `model_name`, or `model_name` if there is none."""
    return next((model for model, override_name in overrides.items() if override_name == model_name), model_name)


def resolve_available_model(model_name: str, available_models: Sequence[str]) -> str | None:
    """Return the model that the `availableModels` setting allows for `model_name`, or None if it allows none.

    A family alias resolves to the newest allowed model of that family. Any other id is either allowed or rejected.
    """
    model_id = normalize_model_id(model_name)
    if model_id not in _MODEL_FAMILIES:
        return model_name if _is_model_available(model_id, available_models) else None
    newest_first = data.load_data_file("measured")["models"]
    allowed_ids = [
        model for model in newest_first if model_id in model and _is_model_available(model, available_models)
    ]
    if allowed_ids[:1] == [data.load_data_file("measured")["aliases"][model_id]]:
        return model_name
    return allowed_ids[0] if allowed_ids else None


def _is_model_available(model_id: str, available_models: Sequence[str]) -> bool:
    """Return whether an entry of `available_models` allows `model_id`.

    An id allows every id that it is a prefix of. A family allows all its models, unless one of them is listed too.
    """
    entries = {normalize_model_id(entry) for entry in available_models}
    ids = entries.difference(_MODEL_FAMILIES)
    families = [family for family in entries - ids if not any(family in entry for entry in ids)]
    return any(family in model_id for family in families) or any(
        f"{model_id}-".startswith(f"{entry}-") for entry in ids
    )
