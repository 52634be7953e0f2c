import pytest

from commands import ROOT, run


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """Installed in one place, and then moved."""
    scratch = tmp_path_factory.mktemp("prefix")
    run(ROOT / "dev", "install", scratch / "first")
    return (scratch / "first").rename(scratch / "moved")
