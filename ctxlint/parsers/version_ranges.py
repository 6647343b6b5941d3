"""Matches versions against npm version ranges, such as `^1.2`, `>=1 <3` and `1.x || 2.0.0 - 2.4`."""

import operator
import re

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
# One term of a range, such as  >=1.2.x
_COMPARATOR_PATTERN = r"""(?x)
    (?P<sign> [<>]=? | [=^~] )? v?
    (?P<numbers> \d{1,16} (?:\.\d{1,16}){0,2} )?
    (?: \.?[xX*] )*                   # wildcard components
    (?P<prerelease> -[\w.-]+ )?
    (?: \+[\w.-]+ )?                  # build metadata, which is not compared
"""


def satisfies_range(version: str, version_range: str) -> bool:
    """Whether `version` is in `version_range`.

    A prerelease matches only a range that names a prerelease. Prerelease identifiers are not compared.
    """
    match = re.fullmatch(_COMPARATOR_PATTERN, version.strip())
    if not match or not match["numbers"]:
        return False
    return any(_satisfies_alternative(match, alternative) for alternative in version_range.split("||"))


def _satisfies_alternative(version: re.Match[str], alternative: str) -> bool:
    comparators = [
        re.fullmatch(_COMPARATOR_PATTERN, raw_comparator) for raw_comparator in _split_comparators(alternative)
    ]
    if version["prerelease"] and not any(comparator and comparator["prerelease"] for comparator in comparators):
        return False
    return all(
        comparator and _satisfies_comparator(_parse_version_numbers(version), comparator) for comparator in comparators
    )


def _split_comparators(alternative: str) -> list[str]:
    """Split `alternative` into comparators. The hyphen range `1 - 2` becomes `>=1` and `<=2`."""
    low, hyphen, high = alternative.partition(" - ")
    text = f">={low.strip()} <={high}" if hyphen else alternative
    return re.sub(r"(?<=[<>=^~])\s+", "", text).split()


def _parse_version_numbers(comparator: re.Match[str]) -> list[int]:
    return [int(part) for part in comparator["numbers"].split(".")] if comparator["numbers"] else []


def _satisfies_comparator(version: list[int], comparator: re.Match[str]) -> bool:
    operator_symbol, bound = comparator["sign"] or "=", _parse_version_numbers(comparator)
    if operator_symbol in _COMPARISONS:
        return bool(_COMPARISONS[operator_symbol](version[: len(bound)], bound))
    # `~` pins the major and minor numbers. `^` pins all numbers up to the first that is not 0.
    pinned_numbers = bound[:2]
    if operator_symbol == "^":
        pinned_numbers = next((bound[: index + 1] for index, number in enumerate(bound) if number), bound)
    return version >= bound and version[: len(pinned_numbers)] == pinned_numbers
