"""Applies `allowedMcpServers` and `deniedMcpServers`, each merged from all settings files (case `mcp-lists-join`)."""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from ctxlint.agents.claude_code.loader.settings_schema import is_string_list
from ctxlint.agents.claude_code.model.settings import Settings
from ctxlint.parsers.json_text import get_nested

type VariableExpander = Callable[[str], str]
_RULE_KEYS = ("serverName", "serverCommand", "serverUrl")
_DEFAULT_PORTS = {"http": "80", "ws": "80", "https": "443", "wss": "443"}
# A URL or a pattern of them, such as  https://*.example.com:8443/mcp?team=*
_URL = r"""(?x)
    (?P<scheme> [^:/]+ ) ://
    (?: [^/?\#@]*@ )?                  # a user and a password
    (?P<host> \[[^]]*] | [^:/?\#]* )
    (?: :(?P<port> [^/?\#]* ) )?
    (?P<path> [^?\#]* )
    (?P<query> \?[^\#]* )?
"""


class McpServerIdentity(NamedTuple):
    """The fields of a server that policy rules match, with variables expanded."""

    name: str
    is_local: bool
    target: list[str]  # its command and arguments, or its URL


class _McpPolicyRule(NamedTuple):
    key: str  # one of _RULE_KEYS
    values: list[str]


def is_server_denied(settings: Settings, server: McpServerIdentity, expand: VariableExpander) -> bool:
    """Return whether `deniedMcpServers` matches `server`, with or without its query (case `mcp-deny-list-forms`)."""
    rules = _read_rules(settings, "deniedMcpServers", expand)
    without_query = server if server.is_local else server._replace(target=[server.target[0].partition("?")[0]])
    return any(_matches_rule(rule, server) or _matches_rule(rule, without_query) for rule in rules)


def is_server_allowed(settings: Settings, server: McpServerIdentity, expand: VariableExpander) -> bool:
    """Return whether `allowedMcpServers` is unset or matches `server`.

    Name rules apply only if the list has no command rule (for a local server) or no URL rule (for a remote one): case
    `mcp-allow-list-commands`.
    """
    if not any(isinstance(file.values.get("allowedMcpServers"), list) for file in settings.files):
        return True
    rules = _read_rules(settings, "allowedMcpServers", expand)
    if target_rules := [rule for rule in rules if rule.key == ("serverCommand" if server.is_local else "serverUrl")]:
        return any(_matches_rule(rule, server) for rule in target_rules)
    # The allow list accepts only plain names, which excludes a plugin's server (case `mcp-allow-list-names`).
    return bool(re.fullmatch("[A-Za-z0-9_-]+", server.name)) and any(_matches_rule(rule, server) for rule in rules)


def _read_rules(settings: Settings, setting: str, expand: VariableExpander) -> list[_McpPolicyRule]:
    return [rule for entry in settings.get_merged_list(setting) if (rule := _parse_rule(entry, expand))]


def _parse_rule(entry: Any, expand: VariableExpander) -> _McpPolicyRule | None:
    """Return the rule for `entry`, or None if Claude Code ignores it. It needs exactly one of `_RULE_KEYS`."""
    keys = [key for key in _RULE_KEYS if isinstance(entry, dict) and key in entry]
    if len(keys) != 1:
        return None
    key, value = keys[0], get_nested(entry, keys[0])
    values = value if key == "serverCommand" else [value]
    if not values or not is_string_list(values):
        return None
    return _McpPolicyRule(key, values if key == "serverName" else list(map(expand, values)))


def _matches_rule(rule: _McpPolicyRule, server: McpServerIdentity) -> bool:
    if rule.key == "serverName":
        return rule.values == [server.name]
    if rule.key == "serverCommand":
        return server.is_local and rule.values == server.target
    return not server.is_local and _matches_url(rule.values[0], server.target[0])


def _matches_url(pattern: str, url: str) -> bool:
    """Return whether `url` matches `pattern`. `*` matches within one component; a pattern with no path allows any."""
    if pattern == "*":
        return True
    pattern_parts, url_parts = re.match(_URL, pattern), re.match(_URL, url)
    if not pattern_parts or not url_parts:
        return False
    default_port = _DEFAULT_PORTS.get(url_parts["scheme"].lower(), "")
    parts = [
        (pattern_parts["scheme"].lower(), url_parts["scheme"].lower()),
        (_normalize_host(pattern_parts), _normalize_host(url_parts)),
        (
            pattern_parts["port"] or ("*" if pattern_parts["host"].endswith("*") else default_port),
            url_parts["port"] or default_port,
        ),
        (_get_path_and_query(pattern_parts) or "*", _get_path_and_query(url_parts) or "/"),
    ]
    return all(fnmatchcase(text, re.sub(r"[?[]", r"[\g<0>]", glob)) for glob, text in parts)


def _normalize_host(url: re.Match[str]) -> str:
    return url["host"].lower().removesuffix(".")


def _get_path_and_query(url: re.Match[str]) -> str:
    return url["path"] + (url["query"] or "")
