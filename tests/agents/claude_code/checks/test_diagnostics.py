"""Every diagnostic that the loader can emit is reported by exactly one rule."""

import typing

import pytest
from support import AGENT, add_front_matter

from ctxlint.agents import DEFAULT_AGENT
from ctxlint.agents.claude_code.loader.context_loader import load_context
from ctxlint.agents.claude_code.model.diagnostics import LoadDiagnostic
from ctxlint.config.options import DEFAULT_CONFIG
from ctxlint.engine.findings import run_checks
from ctxlint.filesystem.workspace import Workspace
from ctxlint.model.environment import Project
from ctxlint.model.findings import Span
from ctxlint.model.request import LoadRequest

EXAMPLE_VALUES_BY_TYPE = {Span: Span(AGENT), str: "sample", int: 1, list[str]: ["sample"], tuple[str, ...]: ("sample",)}


def iter_example_diagnostics():
    """Yield one diagnostic for each code of each `LoadDiagnostic` class."""
    for diagnostic_class in typing.get_args(LoadDiagnostic):
        field_types = typing.get_type_hints(diagnostic_class)
        for code in field_types.pop("code"):
            yield diagnostic_class(
                code=code, **{name: EXAMPLE_VALUES_BY_TYPE[field_type] for name, field_type in field_types.items()}
            )


@pytest.mark.parametrize("diagnostic", list(iter_example_diagnostics()), ids=lambda diagnostic: diagnostic.code)
def test_diagnostic_is_reported_by_exactly_one_rule(repo, diagnostic):
    repo.write({AGENT: add_front_matter("name: helper\ndescription: Helps.")})
    with Workspace() as workspace:
        context = load_context(
            Project(workspace, str(repo.path), DEFAULT_AGENT).create_clone_environment(), LoadRequest()
        )
        findings = run_checks(context._replace(diagnostics=[diagnostic]), DEFAULT_CONFIG)
    assert [finding.key.partition(":")[0] for finding in findings] == [diagnostic.code]
