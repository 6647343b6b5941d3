"""Parses and validates a plan file, which the user may have edited. All invalid entries are reported together."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO, TextIOWrapper
from typing import Any, NamedTuple, get_args

from ctxlint.errors import CtxlintError, format_suggestion
from ctxlint.model.sources import SourceKind
from ctxlint.parsers import yaml12
from ctxlint.parsers.front_matter import format_scalar
from ctxlint.slim.blocks import has_text_to_move, keep_lines
from ctxlint.slim.candidates import MoveCandidates
from ctxlint.slim.plan import DestinationKind, Move, Plan
from ctxlint.slim.plan_file import STAY, VERSION, compute_fingerprint, list_plan_sections
from ctxlint.slim.plan_file.ranges import apply_line_ranges
from ctxlint.slim.planner import DestinationOverrides, Planner
from ctxlint.slim.pointers import validate_trigger
from ctxlint.slim.requested import build_requested_destination, build_requested_move, resolve_scope
from ctxlint.slim.source_files import SectionNode, SourceFile
from ctxlint.slim.whole_file_edits import can_replace_imports

MAX_BYTES = 10_000_000
_DESTINATION_KEYS = ["to", "when", "description", "paths", "file"]


class _Entry(NamedTuple):
    """One item of `sections`."""

    position: int
    file: SourceFile
    node: SectionNode
    destination_name: str
    kept_lines: frozenset[int]


def read_plan(name: str, content: bytes, candidates: MoveCandidates, planner: Planner) -> Plan:
    if len(content) > MAX_BYTES:
        raise CtxlintError(f"{name}: the plan is larger than the limit of {MAX_BYTES:,} bytes")
    try:
        parsed = yaml12.parse_document(TextIOWrapper(BytesIO(content), encoding="utf-8-sig").read())
    except UnicodeDecodeError:
        raise CtxlintError(f"{name}: the plan is not valid UTF-8; save it as UTF-8") from None
    except yaml12.YamlError as error:
        raise CtxlintError(f"{name}:{error.line_number}: not valid YAML: {error}") from None
    return _PlanReader(name, parsed, candidates, planner).read()


def _require_type(value: Any, kind: type, what: str) -> Any:
    if value is None:
        return kind()
    if not isinstance(value, kind):
        raise CtxlintError(f"{what} must be {'a list' if kind is list else '`key: value` pairs'}")
    return value


def _require_scalar(value: Any, field_name: str) -> str:
    """Return `value` as text. A collection is rejected without being formatted, since aliases can make it cyclic."""
    text = format_scalar(value)
    if text is None:
        raise CtxlintError(f"{field_name} must be text")
    return text


class _PlanReader:
    def __init__(self, name: str, parsed: yaml12.YamlDocument, candidates: MoveCandidates, planner: Planner) -> None:
        self._name, self._parsed, self._candidates, self._planner = name, parsed, candidates, planner
        self._errors: list[tuple[int, str]] = []
        self._files = {file.path: file for file in candidates.all_files}
        self._sections = {
            file.get_section_id(node.section): (file, node)
            for file in self._files.values()
            for node in list_plan_sections(file)
        }

    @contextmanager
    def _collect_errors(self, *keys: Any) -> Iterator[None]:
        """Record an error in the body with the line of the entry at `keys`, and continue after the body."""
        try:
            yield
        except CtxlintError as error:
            self._errors.append((self._parsed.line_numbers.get(keys, 1), str(error)))

    def _raise_errors(self) -> None:
        if self._errors:
            raise CtxlintError(*(f"{self._name}:{line}: {message}" for line, message in sorted(set(self._errors))))

    def read(self) -> Plan:
        with self._collect_errors():
            top = _require_type(self._parsed.value, dict, "a plan")
            if format_scalar(top.get("version")) != str(VERSION):
                raise CtxlintError(f"unsupported plan version; this ctxlint requires `version: {VERSION}`")
            files = _require_type(top.get("files"), dict, "`files`")
            destinations = _require_type(top.get("destinations"), dict, "`destinations`")
            sections = _require_type(top.get("sections"), list, "`sections`")
        self._raise_errors()
        for path, fingerprint in files.items():
            with self._collect_errors("files", path):
                if path not in self._files or compute_fingerprint(self._files[path]) != fingerprint:
                    raise CtxlintError(f"{path} has changed since this plan was created. Run --plan again")
        self._raise_errors()  # every line number in the plan is then suspect
        entries: dict[str, _Entry] = {}
        for position, item in enumerate(sections):
            with self._collect_errors("sections", position):
                entry = self._read_entry(position, item)
                section_id = entry.file.get_section_id(entry.node.section)
                if entries.setdefault(section_id, entry) is not entry:
                    raise CtxlintError(f"{section_id} is listed twice. Keep one entry; its `only` can list ranges")
        plan = self._read_destinations(destinations, list(entries.values()))
        self._raise_errors()
        return plan

    def _read_entry(self, position: int, item: Any) -> _Entry:
        fields = _require_type(item, dict, "a section")
        section_id, name = _require_scalar(fields.get("id"), "`id`"), format_scalar(fields.get("move", STAY))
        if section_id not in self._sections:
            suggestion = format_suggestion(section_id, list(self._sections))
            raise CtxlintError(f"no section starts at '{section_id}'{suggestion}")
        if not name:
            raise CtxlintError("`move` must be `stay` or the name of a destination")
        file, node = self._sections[section_id]
        heading = format_scalar(fields.get("heading"))
        if heading and "[masked]" not in heading and heading not in (node.section.heading_text, node.section.title):
            raise CtxlintError(f"the section at {section_id} is '{node.section.title}', not '{heading}'")
        node, kept_lines = apply_line_ranges(file, node, fields.get("only"), fields.get("keep"))
        if name == STAY and fields.get("only") is not None:
            raise CtxlintError("`only` selects the lines that move. Set this section's `move` to a destination")
        return _Entry(position, file, node, name, kept_lines)

    def _read_destinations(self, destinations: dict[str, Any], entries: list[_Entry]) -> Plan:
        """A subsection moves with its parent, whatever its own `move` says."""
        entries_by_name: dict[str, list[_Entry]] = {}
        for entry in _list_outermost(entries):
            with self._collect_errors("sections", entry.position):
                if (name := entry.destination_name) not in destinations:
                    hint = format_suggestion(name, [STAY, *destinations]) or ". Add it under `destinations`"
                    raise CtxlintError(f"unknown destination '{name}'{hint}")
                entries_by_name.setdefault(name, []).append(entry)
        plan = []
        for name in (name for name in destinations if name in entries_by_name):
            with self._collect_errors("destinations", name):
                fields = _require_type(destinations[name], dict, f"`{name}`")
                plan += self._read_destination(name, fields, entries_by_name[name], entries)
        return plan

    def _read_destination(self, name: str, fields: dict[str, Any], own: list[_Entry], entries: list[_Entry]) -> Plan:
        """Return the destination `name` of the entries `own`, or nothing if none of them can move."""
        for key in fields:
            if key not in _DESTINATION_KEYS:
                raise CtxlintError(f"unknown key '{key}'{format_suggestion(key, _DESTINATION_KEYS)}")
        if fields.get("to") not in get_args(DestinationKind.__value__):
            raise CtxlintError(f"`{name}` needs `to`: skill, rule or doc")
        overrides = DestinationOverrides(
            kind=fields["to"],
            name=name,
            when=_read_single_line(fields, "when"),
            description=_read_single_line(fields, "description"),
        )
        raw_text = fields.get("paths")
        items = [raw_text] if isinstance(raw_text, str) else _require_type(raw_text, list, "`paths`")
        patterns = tuple(_require_scalar(item, "each item of `paths`") for item in items)
        if "file" in fields:
            path = _require_scalar(fields["file"], "`file`")
            move = self._build_whole_file_edit(path, overrides, patterns, entries)
            return [self._planner.build_whole_file_destination(move, overrides)]
        if headless := next((entry for entry in own if not entry.file.sections), None):
            raise CtxlintError(f"{headless.file.path} has no sections to move. Add the key `file` to `{name}`")
        moves = []
        for entry in own:
            with self._collect_errors("sections", entry.position):
                moves.append(self._build_move(entry, entries))
        return (
            [build_requested_destination(self._candidates, self._planner, moves, overrides, patterns)] if moves else []
        )

    def _build_move(self, entry: _Entry, entries: list[_Entry]) -> Move:
        kept_lines = entry.kept_lines.union(*(inner.kept_lines for inner in entries if _contains(entry, inner)))
        move = keep_lines(build_requested_move(self._candidates, entry.file, entry.node), kept_lines)
        if not has_text_to_move(move):
            raise CtxlintError("every block of this section is kept, so nothing would move. Set its `move` to `stay`")
        return move

    def _build_whole_file_edit(
        self, path: str, overrides: DestinationOverrides, patterns: tuple[str, ...], entries: list[_Entry]
    ) -> Move:
        file, candidates = self._files.get(path), self._candidates
        if not file:
            raise CtxlintError(f"{path} does not load at launch{format_suggestion(path, list(self._files))}")
        if any(
            (entry.file is file) != (entry.destination_name == overrides.name) for entry in _list_outermost(entries)
        ):
            raise CtxlintError(
                f"`{overrides.name}` has `file`, so it must be the `move` of all of {path} and of no other section"
            )
        if file.edit_restriction:
            raise CtxlintError(file.edit_restriction)
        move = Move(file, file.whole_file_node, "doc", confidence=1.0, reason="the plan says so", edit="pointer")
        is_plain_rule = (
            file.source.kind is SourceKind.RULE and file.is_utf8 and "paths" not in file.document.fields.values
        )
        if overrides.kind == "rule" and is_plain_rule:
            return move._replace(kind="rule", edit="scope", scope=resolve_scope(candidates, [move], patterns))
        if overrides.kind == "doc" and file.source.kind is SourceKind.IMPORT and can_replace_imports(candidates, file):
            return move
        raise CtxlintError(
            "`file` must be a rule without `paths` (to: rule), or a file whose import slim can replace (to: doc)"
        )


def _contains(outer: _Entry, inner: _Entry) -> bool:
    section = outer.node.section
    return outer is not inner and outer.file is inner.file and section.start <= inner.node.section.start < section.end


def _list_outermost(entries: list[_Entry]) -> list[_Entry]:
    """Return the entries that move, and are not inside another that does."""
    moving = sorted(
        (e for e in entries if e.destination_name != STAY), key=lambda e: (e.file.path, e.node.section.start)
    )
    outermost: list[_Entry] = []
    for entry in moving:
        if not outermost or not _contains(outermost[-1], entry):
            outermost.append(entry)
    return outermost


def _read_single_line(fields: dict[str, Any], key: str) -> str:
    """Return a text that is safe on one line of a memory file and of front matter."""
    if fields.get(key) is None:
        return ""
    if not isinstance(fields[key], str):
        raise CtxlintError(f"`{key}` must be text")
    return validate_trigger(fields[key], f"`{key}`")
