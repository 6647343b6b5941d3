"""Converts the loader's diagnostics to findings."""

from ctxlint.agents.claude_code.model.diagnostics import LoadDiagnostic
from ctxlint.model.findings import Finding


def build_diagnostic_finding(diagnostic: LoadDiagnostic, message: str, token_count: int = 0) -> Finding:
    """Return a finding with `message` at the location of `diagnostic`, keyed by its code and subject.

    `token_count` is the number of affected tokens. It is also the finding's size, so a higher count is a regression.
    """
    key = f"{diagnostic.code}:{diagnostic.subject}"
    return Finding(
        diagnostic.span.path, diagnostic.span.line, message, key=key, token_count=token_count, size=token_count
    )
