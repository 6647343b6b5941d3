lazy import resource

import needs
import pytest

MAX_FILE_BYTES = 100


@pytest.fixture
def full_disk_options():
    """Return `Repo.run` options that simulate a full disk by limiting file size to `MAX_FILE_BYTES`.

    Bytecode caching is disabled, so that Python leaves no truncated `.pyc` files.
    """
    needs.skip_unless(needs.resource_limits)
    return {
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_FILE_BYTES, MAX_FILE_BYTES)),
        "env": {"PYTHONDONTWRITEBYTECODE": "1"},
    }
