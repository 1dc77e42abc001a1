import pytest

from support.packages import make


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installation that has been moved since."""
    folder = tmp_path_factory.mktemp("installed")
    make("install", f"PREFIX={folder / 'first place'}")
    return (folder / "first place").rename(folder / "moved é")
