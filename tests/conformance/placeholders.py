"""Replaces the temporary directories of a case with fixed paths, so that its token totals are reproducible."""

import re
from pathlib import Path

PROJECT, HOME = "/home/dev/app", "/home/dev"


def replace_case_paths(text, case_directory):
    """Replace each directory of the case in `text`, as a path and as the slug that names a project's memory."""
    for name, placeholder in {"project": PROJECT, "home": HOME, "": HOME}.items():
        path = Path(case_directory, name).as_posix()
        if not path.startswith("/"):  # ctxlint writes a Windows drive as `/C:`
            text = text.replace(f"/{path}", placeholder)
        text = text.replace(path, placeholder).replace(get_slug(path), get_slug(placeholder))
    return text


def get_slug(path):
    return re.sub("[^A-Za-z0-9]", "-", path)
