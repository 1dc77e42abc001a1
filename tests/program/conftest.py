"""Fixtures that several test modules share."""

import pytest


@pytest.fixture
def in_folder(tmp_path, monkeypatch):
    """Makes the test's own folder the current one."""
    monkeypatch.chdir(tmp_path)
