"""A setting that a report tells the user to add."""

import json
from typing import Any, NamedTuple


class DisablingSetting(NamedTuple):
    """A `setting` that disables a plugin or an MCP server, and the `file` to put it in."""

    setting: dict[str, Any]
    file: str

    @property
    def json_fragment(self) -> str:
        """The key and value of `setting` as JSON, without the enclosing braces."""
        return json.dumps(self.setting, ensure_ascii=False).removeprefix("{").removesuffix("}")
