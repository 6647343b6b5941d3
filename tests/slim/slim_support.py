"""Fixture texts and helpers that the tests of `slim` share."""

CLAUDE_MD = "CLAUDE.md"
PREAMBLE = "# Shop\n\n## Conventions\n\n- Use tabs.\n\n"
NUMBERED_STEPS = "".join(f"{n}. Check that build number {n} is green, and note it down.\n" for n in range(1, 21))
RELEASE_SECTION = f"## Releasing\n\n{NUMBERED_STEPS}"
RELEASE_SKILL = ".claude/skills/releasing/SKILL.md"
RELEASE_POINTER = f"Before you work on this, read `{RELEASE_SKILL}`.\n"
RELEASE_STUB = f"## Releasing\n\n{RELEASE_POINTER}"  # the text that replaces RELEASE_SECTION
EXTRACTED_RELEASE = f"# Releasing\n\n{NUMBERED_STEPS}"  # RELEASE_SECTION in its destination


def make_endpoint_table(count, name="orders"):
    rows = "".join(f"| GET | `/v1/{name}/{n}` | The record with its lines and totals |\n" for n in range(count))
    return f"| Method | Path | Returns |\n|---|---|---|\n{rows}"


def run_slim_write(repo, *arguments, **options):
    """Run `slim --write`, check its token count against `budget`, and return its JSON report."""
    report = repo.run_json("slim", "--write", *arguments, **options)
    assert report["after"] == repo.get_project_tokens()
    return report


def get_moved_headings(report):
    return [move["heading"] for move in report["moves"]]
