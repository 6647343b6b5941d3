"""The pytest plugin for `--silent-program`, which finds CLI tests that lack a positive assertion.

It replaces the CLI's entry point with a stub that prints nothing and returns 0. A test that calls the stub must
fail, and is then reported as passed. A test that passes with the stub is reported as failed.
"""

import shutil
import site
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

import pytest

_STUB_SOURCE = """
import sys
import types

def run(arguments):
    open({marker_path!r}, "w").close()
    return 0

sys.modules["ctxlint.cli.main"] = types.ModuleType("ctxlint.cli.main")
sys.modules["ctxlint.cli.main"].run = run
"""
_SCRIPT_SOURCE = "#!{python_path}\nfrom ctxlint.__main__ import main\nmain()\n"


class SilentProgramPlugin:
    """Installs the stub in this process and in a virtual environment, which then replaces `sys.prefix`."""

    def __init__(self, config):
        prefix = Path(tempfile.mkdtemp(prefix="ctxlint-silent-"))
        config.add_cleanup(lambda: shutil.rmtree(prefix))
        self._marker_path = prefix / "was-called"  # the stub creates this file
        venv.create(prefix, symlinks=True)

        site_packages = Path(sysconfig.get_path("purelib", "venv", {"base": prefix}))
        stub_path = site_packages / "silent_stub.py"
        stub_path.write_text(_STUB_SOURCE.format(marker_path=str(self._marker_path)))
        add_packages = "".join(f"import site; site.addsitedir({path!r})\n" for path in site.getsitepackages())
        (site_packages / "silent_stub.pth").write_text(f"{add_packages}import silent_stub\n")
        exec(stub_path.read_text(), {})

        sys.prefix, sys.executable = str(prefix), str(prefix / "bin/python")
        script_path = prefix / "bin/ctxlint"
        script_path.write_text(_SCRIPT_SOURCE.format(python_path=sys.executable))
        script_path.chmod(0o755)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item):
        self._marker_path.unlink(missing_ok=True)
        if "installer_env" in item.fixturenames:
            pytest.skip("installs its own ctxlint, which the stub does not replace")

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item):
        report = yield
        if not self._marker_path.exists():
            return report
        if report.failed:
            # pytest does not call a test whose setup failed, so the test cannot be reported as passed.
            is_setup = report.when == "setup"
            report.outcome = "skipped" if is_setup else "passed"
            report.longrepr = (str(item.path), item.location[1], "a fixture detects the stub") if is_setup else None
        elif report.passed and report.when == "call":
            report.outcome, report.longrepr = "failed", "passes although ctxlint does nothing: assert on its output"
        return report
