"""Reads the data files that describe one release of Claude Code.

scripts/follow_release.py writes `measured.json` and `builtin.json` from recorded requests. Its inputs are
`switches.json` (the settings to measure) and `facts.json` (prices, names and ratios, which no request contains).
"""

import json
import os
from functools import cache
from typing import Any


@cache
def load_data_file(name: str = "facts") -> dict[str, Any]:
    """Return the parsed content of `<name>.json` in this package."""
    with open(os.path.join(os.path.dirname(__file__), f"{name}.json"), "rb") as file:
        content: dict[str, Any] = json.load(file)
    return content


def get_version() -> str:
    """Return the version of Claude Code from which the data was recorded."""
    return str(load_data_file("measured")["client"])


@cache
def get_limit(name: str) -> int:
    """Return Claude Code's size or count limit `name`. A value in `measured.json` overrides one in `facts.json`."""
    return int((load_data_file()["limits"] | load_data_file("measured")["limits"])[name])


@cache
def get_name_list(list_name: str) -> tuple[str, ...]:
    """Return the list `list_name` from the `names` object of `facts.json`, such as the built-in commands."""
    return tuple(load_data_file()["names"][list_name].split())
