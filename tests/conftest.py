"""The `repo` fixture and the `--silent-program` option."""

import needs
import pytest
from silent_program import SilentProgramPlugin
from support import Repo


def pytest_addoption(parser):
    parser.addoption(
        "--silent-program",
        action="store_true",
        help="replace ctxlint with a program that prints nothing and exits with 0, and fail each CLI test that passes",
    )


def pytest_configure(config):
    if not config.getoption("--silent-program"):
        return
    if needs.IS_WINDOWS:
        raise pytest.UsageError("--silent-program is not supported on Windows")
    is_xdist_controller = config.getoption("dist") != "no" and not hasattr(config, "workerinput")
    if not is_xdist_controller:
        config.pluginmanager.register(SilentProgramPlugin(config))


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path.resolve())
