"""Models Claude Code's built-in prompt as pieces of known size, and the switches that change it.

scripts/follow_release.py measures both and writes builtin.json. A piece is named `KIND:NAME`:

    text:system prompt   a passage of text
    tool:Bash            a tool's definition, which is always sent
    schema:Monitor       a tool's definition, which tool search may defer
    name:Monitor         the tool's name, which is sent in place of a deferred definition
    agent:Plan           a built-in agent's line in its listing
    skill:loop           a bundled skill's line in its listing
    width:loop           that line's display width, which counts toward the listing's budget

A switch lists the pieces that it adds (`new`), resizes (`grow`, which may be negative) and removes (`drop`).
"""

from collections.abc import Mapping
from typing import Any, Literal

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.data.models import ResolvedModel

# Claude Code has two variants of its system prompt and tool descriptions.
type PromptLength = Literal["short", "long"]


def _get_model_data(model: ResolvedModel) -> dict[str, Any]:
    model_data: dict[str, Any] = data.load_data_file("builtin")["models"][model.data_key]
    return model_data


def get_default_prompt_length(model: ResolvedModel) -> PromptLength:
    return "short" if _get_model_data(model)["length"] == "short" else "long"


class BuiltinPrompt:
    """The built-in text that Claude Code sends to one model. The initial state is that of an empty project."""

    def __init__(self, model: ResolvedModel, length: PromptLength | None = None) -> None:
        variant = f"{length or get_default_prompt_length(model)} {model.mode}"
        self._family_data = data.load_data_file("builtin")["families"][f"{model.tokenizer} {variant}"]
        self._model_data = _get_model_data(model)[variant]
        self._piece_sizes: dict[str, int] = dict(self._family_data["empty"])
        self._removed_pieces: set[str] = set()
        self._apply_change(self._model_data["own"])
        self._removed_pieces.clear()  # a setting may add a piece that this model lacks by default
        self.has_tool_search = "tool:ToolSearch" in self._piece_sizes
        self.sends_schemas = not self.has_tool_search
        self.sends_names = self.has_tool_search

    def _apply_change(self, change: Mapping[str, Any]) -> None:
        self._piece_sizes |= {
            piece: size for piece, size in change.get("new", {}).items() if piece not in self._removed_pieces
        }
        for piece, token_delta in change.get("grow", {}).items():
            self.resize_piece(piece, token_delta)
        self.remove_pieces(*change.get("drop", ()))

    def has_switch(self, switch_name: str) -> bool:
        return switch_name in self._model_data or switch_name in self._family_data

    def apply_switch(self, switch_name: str) -> None:
        self._apply_change(
            self._model_data[switch_name] if switch_name in self._model_data else self._family_data[switch_name]
        )

    def resize_piece(self, piece: str, token_delta: int) -> None:
        if piece in self._piece_sizes:
            self._piece_sizes[piece] += token_delta

    def remove_pieces(self, *pieces: str) -> None:
        """Remove `pieces` permanently, so that no later switch adds them again."""
        self._removed_pieces.update(pieces)
        for piece in pieces:
            self._piece_sizes.pop(piece, None)

    def remove_tool(self, name: str) -> None:
        self.remove_pieces(f"tool:{name}", f"schema:{name}", f"name:{name}")

    def has_piece(self, piece: str) -> bool:
        return piece in self._piece_sizes

    def get_piece_sizes(self, kind: str) -> dict[str, int]:
        """Return the size of each piece of `kind`, keyed by its name without the `KIND:` prefix."""
        prefix = f"{kind}:"
        return {
            piece.removeprefix(prefix): size for piece, size in self._piece_sizes.items() if piece.startswith(prefix)
        }

    @property
    def tool_names(self) -> list[str]:
        return [*self.get_piece_sizes("tool"), *self.get_piece_sizes("schema")]

    @property
    def deferrable_characters(self) -> int:
        """The characters of an empty project's deferrable tools, which count toward `ENABLE_TOOL_SEARCH=auto`."""
        return int(self._model_data["deferrable_characters"])

    def count_tokens_by_part(self) -> dict[str, int]:
        """Return the token count of each non-empty part of the prompt, keyed by its label in reports."""
        text_sizes = self.get_piece_sizes("text")
        system_tokens = sum(token_count for name, token_count in text_sizes.items() if name.endswith(" prompt"))
        auto_mode_tokens = sum(token_count for name, token_count in text_sizes.items() if name.startswith("auto mode"))
        tool_tokens = self._sum_piece_sizes("tool")
        if self.sends_schemas:
            tool_tokens += self._sum_piece_sizes("schema")
        if self.sends_names:
            tool_tokens += self._sum_piece_sizes("name")
        tokens_by_part = {
            "system prompt": system_tokens,
            "tools": tool_tokens,
            "bundled skills": self._sum_piece_sizes("skill"),
            "built-in agents": self._sum_piece_sizes("agent"),
            "auto mode": auto_mode_tokens,
            "environment": sum(text_sizes.values()) - system_tokens - auto_mode_tokens,
        }
        return {name: token_count for name, token_count in tokens_by_part.items() if token_count}

    def _sum_piece_sizes(self, kind: str) -> int:
        return sum(self.get_piece_sizes(kind).values())

    @property
    def token_count(self) -> int:
        return sum(self.count_tokens_by_part().values())


def list_bundled_skills(model: ResolvedModel) -> list[str]:
    """Return the names of the skills that Claude Code lists in an empty project."""
    return list(BuiltinPrompt(model).get_piece_sizes("skill"))
