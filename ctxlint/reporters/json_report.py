"""Serializes the JSON reports of `check` and `budget`, and the records that other reports share with them.

The keys and their order are a public format, so each is written out and none is derived from a field's name.
"""

from typing import Any

from ctxlint.checks.ordered_reads import OrderedRead, find_ordered_reads
from ctxlint.engine.breakdown import BudgetBreakdown, Invocation, PromptCost
from ctxlint.engine.findings import AuditResult, RevisionComparison
from ctxlint.engine.sections import SizedSection, build_section_tree
from ctxlint.engine.subtotals import ExtensionSubtotal
from ctxlint.model.context import PublishedPackage, TokenTotals, UnmeasuredItem
from ctxlint.model.deltas import ReadDelta, TokenDelta
from ctxlint.model.findings import Finding, MoveSuggestion
from ctxlint.model.reads import DirectoryReadCost
from ctxlint.model.sources import Source
from ctxlint.parsers.json_text import format_indented_json
from ctxlint.secrets.detection import mask_secrets

SCHEMA_VERSION = 1
DOLLAR_DECIMALS = 6

type JsonObject = dict[str, Any]


def format_masked_json(value: Any) -> str:
    """Return `value` as indented JSON, with the secrets in its strings masked."""
    return format_indented_json(_mask_strings(value))


def _mask_strings(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _mask_strings(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_mask_strings(item) for item in value]
    return mask_secrets(value) if isinstance(value, str) else value


def serialize_source(source: Source) -> JsonObject:
    return {
        "kind": source.kind,
        "path": source.path,
        "name": source.name,
        "loads": source.trigger,
        "tokens": source.token_count,
        "reason": source.reason,
    }


def serialize_unmeasured(item: UnmeasuredItem) -> JsonObject:
    return {"kind": item.kind, "name": item.name, "reason": item.reason}


def serialize_suggestion(move: MoveSuggestion) -> JsonObject:
    return {
        "path": move.path,
        "start": move.start_line,
        "end": move.end_line,
        "heading": move.heading,
        "to": move.destination_kind,
        "tokens_saved": move.tokens_saved,
        "reason": move.reason,
    }


def _serialize_finding(finding: Finding) -> JsonObject:
    return {
        "rule": finding.rule_id,
        "severity": finding.severity,
        "path": finding.path,
        "line": finding.line,
        "end_line": finding.end_line,
        "message": finding.message,
        "tokens": finding.token_count,
        "fixable": bool(finding.fix),
    }


def _serialize_totals(totals: TokenTotals) -> JsonObject:
    return {"builtin": totals.builtin, "project": totals.project, "user": totals.user, "baseline": totals.baseline}


def _serialize_package(package: PublishedPackage) -> JsonObject:
    return {
        "kind": package.kind,
        "name": package.name,
        "path": package.path,
        "tokens": package.token_count,
        "sources": [serialize_source(source) for source in package.sources if source.trigger == "launch"],
    }


def _serialize_token_delta(delta: TokenDelta) -> JsonObject:
    return {"path": delta.path, "name": delta.name, "before": delta.before, "after": delta.after, "label": delta.label}


def _serialize_read_delta(delta: ReadDelta) -> JsonObject:
    return {"folder": delta.directory, "before": delta.before, "after": delta.after, "alike": delta.other_directories}


def _serialize_comparison(comparison: RevisionComparison) -> JsonObject:
    return {
        "ref": comparison.ref,
        "project": comparison.project_growth,
        "changes": [_serialize_token_delta(delta) for delta in comparison.token_deltas],
        "reads": [_serialize_read_delta(delta) for delta in comparison.read_deltas],
        "known": comparison.preexisting_count,
        "tolerated": comparison.tolerated_count,
        "loosened": comparison.loosened_settings,
        "not_compared": [serialize_unmeasured(item) for item in comparison.not_compared],
    }


def _serialize_required_read(read: OrderedRead) -> JsonObject:
    return {"path": read.path, "tokens": read.token_count, "ordered_by": read.span.path, "line": read.span.line}


def _serialize_section(section: SizedSection) -> JsonObject:
    size = section.item
    children = [_serialize_section(child) for child in section.children]
    return {"heading": size.name, "at": size.location, "tokens": size.token_count, "children": children}


def _serialize_directory_read(read: DirectoryReadCost) -> JsonObject:
    return {
        "folder": read.directory,
        "file": read.file or None,
        "tokens": read.token_count,
        "sources": [serialize_source(source) for source in read.sources],
        "alike": read.other_directories,
    }


def _serialize_invocation(invocation: Invocation) -> JsonObject:
    return {
        "name": invocation.name,
        "path": invocation.path,
        "tokens": invocation.token_count,
        "attached": [serialize_source(source) for source in invocation.attachments],
    }


def _serialize_subtotal(subtotal: ExtensionSubtotal) -> JsonObject:
    return {
        "name": subtotal.name,
        "tokens": subtotal.launch_tokens,
        "per_prompt": subtotal.per_prompt_tokens,
        "turn_off": {"setting": subtotal.disabling_setting.setting, "file": subtotal.disabling_setting.file},
    }


def _serialize_cost(cost: PromptCost) -> JsonObject:
    return {
        "cold_start": round(cost.cold_start_usd, DOLLAR_DECIMALS),
        "cached_100": round(cost.cached_requests_usd, DOLLAR_DECIMALS),
    }


def serialize_audit(audit: AuditResult, moves: list[MoveSuggestion]) -> JsonObject:
    """Return the object that `check --format json` prints for `audit` and the suggested `moves`."""
    context = audit.context
    report = {
        "schema": SCHEMA_VERSION,
        "client": context.agent.get_version(),
        "model": context.model.id,
        "tokenizer": context.tokenizer,
        "start": context.environment.tree.to_display_path(context.environment.working_directory),
        "assumptions": context.assumptions,
        "tokens": _serialize_totals(context.totals),
        "sources": [serialize_source(source) for source in context.sources],
        "unmeasured": [serialize_unmeasured(item) for item in context.unmeasured],
        "ordered_reads": [_serialize_required_read(read) for read in find_ordered_reads(context, audit.config)],
        "published": [_serialize_package(package) for package in context.packages],
        "findings": [_serialize_finding(finding) for finding in audit.findings],
        "suggestions": [serialize_suggestion(move) for move in moves],
    }
    if audit.comparison:
        report["since"] = _serialize_comparison(audit.comparison)
    return report


def serialize_budget(audit: AuditResult, breakdown: BudgetBreakdown, moves: list[MoveSuggestion]) -> JsonObject:
    """Return the object that `budget --format json` prints: the keys of `check`, followed by those of `breakdown`."""
    sections = [section for source in audit.context.get_launch_sources() for section in build_section_tree(source)]
    sections.sort(key=lambda section: section.item, reverse=True)
    return serialize_audit(audit, moves) | {
        "sections": [_serialize_section(section) for section in sections],
        "folders": [_serialize_directory_read(read) for read in breakdown.directory_reads],
        "calls": [_serialize_invocation(invocation) for invocation in breakdown.invocations],
        "plugins": [_serialize_subtotal(subtotal) for subtotal in breakdown.plugins],
        "servers": [_serialize_subtotal(subtotal) for subtotal in breakdown.servers],
        "read": [serialize_source(source) for source in audit.context.read_sources],
        "usd": _serialize_cost(breakdown.costs.baseline) if breakdown.costs else None,
    }
