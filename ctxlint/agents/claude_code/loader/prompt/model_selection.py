"""Selects the model with which a session starts."""

import re

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.data import models
from ctxlint.agents.claude_code.data.model_ids import normalize_model_id
from ctxlint.agents.claude_code.data.models import ResolvedModel
from ctxlint.agents.claude_code.model.settings import Settings
from ctxlint.model.request import SessionMode


def select_model(settings: Settings, requested_model: str | None, mode: SessionMode) -> ResolvedModel:
    """Return the model of the command line, or else of `ANTHROPIC_MODEL`, the `model` setting or the default.

    `requested_model`, from the command line, is used even if `availableModels` rejects it.
    """
    model_name = requested_model or settings.get_env("ANTHROPIC_MODEL") or settings.get("model")
    allowed_name = find_allowed_model(settings, model_name) if model_name else None
    return resolve_configured_model(
        settings, allowed_name or requested_model or _get_default_model_name(settings), mode
    )


def resolve_configured_model(settings: Settings, model_name: str | None, mode: SessionMode) -> ResolvedModel:
    """Return the model for `model_name`, with `modelOverrides` and any configured context window applied."""
    original_name = model_name and models.reverse_model_override(
        model_name, settings.get_merged_object("modelOverrides")
    )
    model = models.resolve_model(original_name, settings.get_env)._replace(mode=mode)
    if window := _get_configured_window(settings, model):
        return model._replace(context_window=window)
    if settings.is_env_true("CLAUDE_CODE_DISABLE_1M_CONTEXT"):
        return model._replace(context_window=data.get_limit("short_window"))
    return model


def _get_configured_window(settings: Settings, model: ResolvedModel) -> int:
    """Return the window that CLAUDE_CODE_MAX_CONTEXT_TOKENS gives `model`, or 0 (cases `max-context-tokens-*`)."""
    value = settings.get_env("CLAUDE_CODE_MAX_CONTEXT_TOKENS").lower().replace(",", "").replace("_", "")
    has_known_window = model.is_known or model.id.lower().endswith("[1m]")
    if not value or (has_known_window and not settings.is_env_true("DISABLE_COMPACT")):
        return 0
    number = re.match(r"\s*\+?(\d{1,15}(?:\.\d{1,15})?(?:e\d\b)?)([km]?)", value)
    return int(float(number[1]) * {"": 1, "k": 1e3, "m": 1e6}[number[2]]) if number else 0


def find_allowed_model(settings: Settings, model_name: str) -> str | None:
    """Return the name that `availableModels` allows for `model_name`, or None if it rejects the model."""
    if settings.get("availableModels") is None or normalize_model_id(model_name) == "default":
        return model_name
    return models.resolve_available_model(model_name, settings.get_merged_list("availableModels"))


def _get_default_model_name(settings: Settings) -> str | None:
    configured_name = settings.get_env("ANTHROPIC_DEFAULT_MODEL")
    if (
        configured_name
        and normalize_model_id(configured_name) != "haiku"
        and (allowed_name := find_allowed_model(settings, configured_name))
    ):
        return allowed_name
    available_models = settings.get_merged_list("availableModels")
    if (
        settings.get("enforceAvailableModels")
        and available_models
        and not find_allowed_model(settings, data.load_data_file("measured")["default_model"])
    ):
        return find_allowed_model(settings, available_models[0])
    return None
