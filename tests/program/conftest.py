"""Fixtures that several test modules share."""

from collections import Counter

import pytest

from support import SANITIZED

LONG_SERIES, SANITIZED_STEP = 60, 3


@pytest.fixture
def in_folder(tmp_path, monkeypatch):
    """Makes the test's own folder the current one."""
    monkeypatch.chdir(tmp_path)


def pytest_collection_modifyitems(config, items):
    """A program with a sanitizer is slow to start, so it gets every third case of a long series."""
    totals, seen, left_out = Counter(item.function for item in items), Counter(), set()
    for item in items:
        if SANITIZED and totals[item.function] > LONG_SERIES and seen[item.function] % SANITIZED_STEP:
            left_out.add(item)
        seen[item.function] += 1
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]
