"""Stores a plan as an editable YAML file. `writing.py` implements `--plan`, and `reading.py` `--apply`."""

from hashlib import sha256

from ctxlint.slim.source_files import SectionNode, SourceFile

VERSION = 1
STAY = "stay"


def compute_fingerprint(file: SourceFile) -> str:
    """Line ends do not count, so a plan can be applied on another machine."""
    return "sha256:" + sha256(file.document.text.encode()).hexdigest()[:16]


def list_plan_sections(file: SourceFile) -> list[SectionNode]:
    """A file with no heading is listed as one section."""
    return file.sections or [file.whole_file_node]
