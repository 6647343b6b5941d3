"""Describes the changes to the configuration and to suppressions that make ctxlint less strict, for reviewers."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ctxlint import rulebook
from ctxlint.config.options import DEFAULT_CONFIG, Config
from ctxlint.config.reader import read_config
from ctxlint.engine.since.renames import RenameDetector
from ctxlint.errors import CtxlintError
from ctxlint.model.context import Context
from ctxlint.model.document import Document
from ctxlint.model.findings import SEVERITIES
from ctxlint.model.sources import LISTED_KINDS, MEMORY_KINDS
from ctxlint.prose import format_name_list
from ctxlint.rulebook import Measurement

_SEVERITIES_BY_STRICTNESS = [*SEVERITIES, "off"]


class _ComparedFile(NamedTuple):
    """A file whose settings are compared. For a pattern, it is a placeholder path that the pattern matches."""

    name: str
    old_path: str
    new_path: str


def describe_loosened_settings(base: Context, context: Context, config: Config, renames: RenameDetector) -> list[str]:
    """Return one message for each way in which `config` or the suppressions are less strict than in `base`."""
    try:
        before = read_config(base.environment)
    except CtxlintError:
        before = DEFAULT_CONFIG
    paths = {source.path for source in context.get_all_sources() if source.path} | set(context.config_texts)
    files = [_ComparedFile(path, renames.get_old_path(path), path) for path in sorted(paths)]
    if before == config:
        files = [file for file in files if file.old_path != file.new_path]
    changes = [
        *_describe_looser_options(before, config, files),
        *_describe_new_excludes(before, config, files),
        *_describe_looser_global_settings(before, config),
    ]
    return [f"{config.path or before.path} {change}" for change in changes] + list(
        _describe_new_suppressions(base, context, renames)
    )


def _build_placeholder_files(config: Config, patterns: list[str]) -> list[_ComparedFile]:
    """Return a placeholder file for each of `patterns`, to represent files that do not exist yet."""
    files = []
    for raw_pattern in patterns:
        pattern = raw_pattern.removeprefix("!").removeprefix("./").lstrip("/")
        path = config.directory + re.sub(r"\*+|\?", "x", pattern) + ("x" if pattern.endswith("/") else "")
        files.append(_ComparedFile(raw_pattern.removeprefix("!"), path, path))
    return files


def _list_configured_options(config: Config) -> set[tuple[str, str]]:
    """Return the rule id and name of each option that `config` sets, at the top level or in an override."""
    layers = [config.rules, *(override.rules for override in config.overrides)]
    return {(rule_id, name) for layer in layers for rule_id, settings in layer.items() for name in settings}


def _build_override_placeholders(config: Config) -> list[_ComparedFile]:
    return _build_placeholder_files(config, [pattern for override in config.overrides for pattern in override.patterns])


def _describe_looser_options(before: Config, after: Config, files: list[_ComparedFile]) -> Iterator[str]:
    placeholders = _build_override_placeholders(before) + _build_override_placeholders(after)
    for rule_id, name in sorted(_list_configured_options(before) | _list_configured_options(after)):
        global_change = _describe_loosening(
            rule_id,
            name,
            _get_comparable_value(before, rule_id, name, None),
            _get_comparable_value(after, rule_id, name, None),
        )
        if global_change:
            yield global_change
        # Real files are more informative, so a pattern is listed only for a change that affects no file yet.
        file_changes = _group_files_by_loosening(
            before, after, rule_id, name, placeholders
        ) | _group_files_by_loosening(before, after, rule_id, name, files)
        yield from (
            f"{change} for {format_name_list(names)}"
            for change, names in file_changes.items()
            if change != global_change
        )


def _group_files_by_loosening(
    before: Config, after: Config, rule_id: str, name: str, files: list[_ComparedFile]
) -> dict[str, list[str]]:
    """Return the names of the `files` for which the option `name` is less strict, by description of the change."""
    names_by_change: dict[str, list[str]] = {}
    for file in dict.fromkeys(files):
        old_value, new_value = (
            _get_comparable_value(before, rule_id, name, file.old_path),
            _get_comparable_value(after, rule_id, name, file.new_path),
        )
        if change := _describe_loosening(rule_id, name, old_value, new_value):
            names_by_change.setdefault(change, []).append(file.name)
    return names_by_change


def _get_comparable_value(config: Config, rule_id: str, name: str, path: str | None) -> str | int:
    """Return the value of the option `name` to compare for `path`, or for the whole project if `path` is None."""
    if name == "tolerance":
        rule_tolerance = config.get_configured_value(rule_id, name, path)
        global_tolerance = config.tolerance if rulebook.get_rule(rule_id).unit == "tokens" else 0
        return global_tolerance if rule_tolerance is None else int(rule_tolerance)
    if name == "severity" and rulebook.get_rule(rule_id).measures is Measurement.GROWTH:
        # By default this rule promotes a finding to an error. Any configured severity replaces that.
        return str(config.get_configured_value(rule_id, name) or "error")
    value: str | int = config.get_effective_value(rule_id, name, path)
    return value


def _describe_loosening(rule_id: str, name: str, old_value: str | int, new_value: str | int) -> str | None:
    """Describe the change from `old_value` to `new_value`, or return None if it is not less strict."""
    if isinstance(old_value, int) and isinstance(new_value, int):
        return f"raises the {name} of {rule_id} from {old_value:,} to {new_value:,}" if new_value > old_value else None
    return (
        f"lowers {rule_id} from {old_value} to {new_value}"
        if _SEVERITIES_BY_STRICTNESS.index(str(new_value)) > _SEVERITIES_BY_STRICTNESS.index(str(old_value))
        else None
    )


def _describe_new_excludes(before: Config, after: Config, files: list[_ComparedFile]) -> Iterator[str]:
    def is_newly_excluded(file: _ComparedFile) -> bool:
        return after.is_excluded(file.new_path) and not before.is_excluded(file.old_path)

    placeholders = _build_placeholder_files(after, list(after.exclude)) + _build_placeholder_files(
        before, list(before.exclude)
    )
    patterns = tuple(dict.fromkeys(placeholder.name for placeholder in placeholders if is_newly_excluded(placeholder)))
    yield from (f"excludes {pattern}" for pattern in patterns)
    if other_names := [
        file.name for file in files if is_newly_excluded(file) and not after.matches_patterns(patterns, file.new_path)
    ]:
        yield f"excludes {format_name_list(other_names)}"


def _describe_looser_global_settings(before: Config, after: Config) -> Iterator[str]:
    if after.tolerance > before.tolerance:
        yield f"raises the tolerance from {before.tolerance:,} to {after.tolerance:,}"
    if after.extra_words == before.extra_words:
        return  # without reading the page of every rule
    for rule_id in rulebook.list_rule_ids():
        for name in rulebook.get_rule(rule_id).exemption_lists:
            if added := sorted(set(after.extra_words.get(name, ())) - set(before.extra_words.get(name, ()))):
                yield f"adds {format_name_list(added)} to the words that suppress {rule_id}"


def _describe_new_suppressions(base: Context, context: Context, renames: RenameDetector) -> Iterator[str]:
    tree = base.environment.tree
    for source, document in context.iter_documents(*MEMORY_KINDS, *LISTED_KINDS):
        if document.directives:
            old_text = tree.read_text(tree.from_display_path(renames.get_old_path(source.path))) or ""
            for suppression in _count_suppressions(document) - _count_suppressions(
                Document(document.dialect, source.path, "", old_text.encode())
            ):
                yield f"{source.path} adds a suppression of {suppression}"


def _count_suppressions(document: Document) -> Counter[str]:
    return Counter(
        f"{rule_id} for the whole file" if directive.verb == "disable" else rule_id
        for directive in document.directives
        if directive.is_block
        for rule_id in directive.rules
    )
