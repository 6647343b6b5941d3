"""Parses and serializes strict JSON, as the agent does."""

import json
import math
import sys
from typing import Any
lazy from decimal import Decimal

MAX_DEPTH = 200
_MAX_EXACT_INTEGER = 2**53  # JavaScript represents every integer up to this exactly
_MIN_EXPONENT_NOTATION = 1e21  # JavaScript formats numbers from this on with an exponent


class JsonError(ValueError):
    """Invalid JSON. The message can be part of a finding's key, so rewording it changes fingerprints."""

    def __init__(self, message: str, line_number: int = 1) -> None:
        super().__init__(message)
        self.line_number = line_number


def _reject_constant(constant: str) -> None:
    raise ValueError(f"{constant} is not JSON")


def _parse_integer(digits: str) -> int | float:
    """Parse `digits`, as a float if it is very long. Python rejects thousands of digits; JavaScript reads infinity."""
    return int(digits) if len(digits) <= sys.float_info.max_10_exp else float(digits)


DECODER = json.JSONDecoder(parse_constant=_reject_constant, parse_int=_parse_integer)


def parse_object(text: str) -> dict[str, Any]:
    """Parse `text` as a JSON object, or raise `JsonError`."""
    try:
        value = DECODER.decode(text.removeprefix("\ufeff"))
    except json.JSONDecodeError as error:
        raise JsonError(_describe_error(error), error.lineno) from None
    except RecursionError:
        raise JsonError("it is nested too deeply") from None
    except ValueError as error:
        raise JsonError(str(error)) from None
    if not isinstance(value, dict):
        raise JsonError("it must hold an object, {...}")
    return value


def _describe_error(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if after.startswith(("//", "/*")):
        return "JSON allows no comments"
    if (before.endswith(",") and after[:1] in ("}", "]")) or "trailing comma" in error.msg:
        return "JSON allows no trailing comma"
    return f"it is not valid JSON ({error.msg})"


def is_too_deep(value: Any) -> bool:
    """Whether `value` is nested at least `MAX_DEPTH` levels deep, which recursive code could not traverse."""
    level = [value]
    for _ in range(MAX_DEPTH):
        level = [child for item in level for child in _get_children(item)]
        if not level:
            return False
    return True


def _get_children(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else []


def normalize_js_numbers(value: Any) -> Any:
    """Return `value` with its numbers as JavaScript serializes them: `1.0` becomes `1`, and `1e999` becomes None."""
    if isinstance(value, dict):
        return {key: normalize_js_numbers(item) for key, item in value.items()}
    if isinstance(value, list):
        return [normalize_js_numbers(item) for item in value]
    is_inexact = isinstance(value, float) or (isinstance(value, int) and abs(value) > _MAX_EXACT_INTEGER)
    return _to_js_number(value) if is_inexact else value


def _to_js_number(value: float) -> float | None:
    if abs(value) > sys.float_info.max or math.isnan(value):
        return None
    number = float(value)
    if number.is_integer() and abs(number) < _MIN_EXPONENT_NOTATION:
        return int(Decimal(repr(number)))  # the shortest round-trip digits, padded with zeros
    return number


def format_compact_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def format_indented_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"


def get_nested(value: Any, *keys: str) -> Any:
    """Return the value at the path `keys` in nested objects, or None if the path does not exist."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def get_object(value: Any, *keys: str) -> dict[str, Any]:
    """Return the object at the path `keys` in `value`, or an empty dict if there is none."""
    nested_value = get_nested(value, *keys)
    return nested_value if isinstance(nested_value, dict) else {}


def get_list(value: Any, *keys: str) -> list[Any]:
    """Return the list at the path `keys` in `value`, or an empty list if there is none."""
    nested_value = get_nested(value, *keys)
    return nested_value if isinstance(nested_value, list) else []
