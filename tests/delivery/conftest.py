"""These tests install ctxlint as users do, so they need a package index."""

import os
import shutil
import subprocess

import pytest
from support import ROOT, Repo


@pytest.fixture
def installer_env():
    """Return the environment variables that an installer needs to reach the package index."""
    variables = {
        name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "PYTHON", "PRE_COMMIT"))
    }
    return {name: value for name, value in variables.items() if name != "PATH"}


@pytest.fixture
def source_repo(tmp_path):
    """Return a new git repository with a copy of ctxlint's work tree, without tests/."""
    source = Repo(tmp_path, "ctxlint-source")
    file_list = subprocess.check_output(["git", "ls-files", "-z", "-co", "--exclude-standard"], cwd=ROOT, text=True)
    for name in file_list.split("\0"):
        if (ROOT / name).is_file() and not name.startswith("tests/"):
            (source.path / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, source.path / name)
    return source.commit()
