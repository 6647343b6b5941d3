"""Normalizes model ids from settings, cloud providers and transcripts, and the components of MCP tool names."""

import re
from functools import cache

# Matches the suffixes of an id such as `us.anthropic.claude-opus-4-20250514-v1:0`.
_VERSION_SUFFIX_PATTERN = re.compile(
    r"""
    (?: -0 | -latest )?
    (?: [-@] 20\d{6} )?      # a date
    (?: -v\d+ (?::\d+)? )?   # a cloud provider's version
    $
    """,
    re.VERBOSE,
)
_GATEWAY_VARIANT_PATTERN = re.compile(r":[a-z]+$")  # as in `anthropic/claude-haiku-4.5:beta`


@cache
def normalize_model_id(raw_id: str) -> str:
    """Return `raw_id` in lower case, without a provider's prefix and version, the date and the `[1m]` suffix."""
    model_id = raw_id.strip().lower().removesuffix("[1m]")
    if "claude-" not in model_id:
        return model_id
    model_id = _GATEWAY_VARIANT_PATTERN.sub("", model_id[model_id.index("claude-") :])
    return _VERSION_SUFFIX_PATTERN.sub("", model_id.replace(".", "-"))  # gateways write claude-sonnet-4.5


def sanitize_mcp_name(name: str) -> str:
    """Replace with `_` each character of the server or tool `name` that Claude Code disallows in a tool name."""
    return re.sub("[^A-Za-z0-9_-]", "_", name)
