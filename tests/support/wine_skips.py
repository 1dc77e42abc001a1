"""A pytest plugin for running tests/program/ against noisebake.exe. It skips what cannot hold there, and says why."""

import os
import pty
import re
import subprocess
from collections import Counter

import pytest

from support.faults import FAULTY

# The reason, and the tests that it applies to, as regular expressions for the start of MODULE::TEST[CASE].
SKIPS = {
    "it tests the source or a library for Linux": [
        "(layers|baker|runtime|coarse_bounds|plans)::",
        "steps::(each_picture|a_stack_of)",
    ],
    "tests/windows/ checks that the shipped presets give the bytes that they give on Linux": ["library::"],
    "tests/windows/ checks the golden hashes": ["golden::"],
    "Windows has no signals; tests/windows/ tests Ctrl+C": ["preview_watch::stopping_", "open::it_ends_on_ctrl_c"],
    "it stands in for the program that opens a browser on Linux": ["open::the_browser_gets_"],
    "it needs a file name that Windows does not allow; tests/windows/ tests the refusal": [
        r"depfile::\w+\[.*([:|*]|\\n| \]$)",
        r"containers::an_odd_name_stays_a_name\[.*[:\"\\][^x]",
        "command_line::odd_characters_stay_text",
        "pipeline::report_keeps_odd_names",
        "preview::contact_sheet_of_several",
    ],
}
# Wine is slow to start a program, and these start thousands that differ only in their numbers.
LONG_SERIES = ["noise::kernels_match_", "random_presets::random_preset", "schema::a_param_can_stand"]
LONG_SERIES += ["block_formats::quality_on_", "flipbooks::vectors_leave_"]
SERIES_STEP = 5


def pytest_collection_modifyitems(items):
    cases = Counter()
    for item in items:
        name = f"{item.path.stem.removeprefix('test_')}::{item.name.removeprefix('test_')}"
        for reason, patterns in SKIPS.items():
            if any(re.match(pattern, name) for pattern in patterns):
                item.add_marker(pytest.mark.skip(reason=reason))
        for series in filter(name.startswith, LONG_SERIES):
            if cases[series] % SERIES_STEP:
                item.add_marker(
                    pytest.mark.skip(reason=f"one in {SERIES_STEP} cases of this long series runs under Wine")
                )
            cases[series] += 1


def pytest_sessionfinish(session):
    """A skip that reaches too far must not pass for a success."""
    results = session.config.pluginmanager.get_plugin("terminalreporter").stats
    if len(results.get("skipped", [])) > max(len(results.get("passed", [])), 1000):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def skip_what_only_linux_has(monkeypatch, tmp_path):
    """A test that reaches for one of these is skipped at that point, so a new one needs no row above.

    `tmp_path` is made first, because pytest makes a link beside it.
    """

    def skip_on(owner, name, reason, applies=lambda *arguments, **options: True):
        real = getattr(owner, name)

        def guarded(*arguments, **options):
            if applies(*arguments, **options):
                pytest.skip(reason)
            return real(*arguments, **options)

        monkeypatch.setattr(owner, name, guarded)

    skip_on(os, "symlink", "Wine does not show a Linux link as a Windows link")
    skip_on(os, "mkfifo", "Windows has no pipes among its files")
    skip_on(pty, "openpty", "Windows has a console in place of a terminal; tests/windows/ tests it")
    limits = "it sets a limit, a capability or a descriptor of a Linux process"
    skip_on(subprocess.Popen, "__init__", limits, lambda *_, preexec_fn=None, **__: preexec_fn)
    faults = "it needs the copy of the program that fails on demand, which only links on Linux"
    skip_on(subprocess.Popen, "__init__", faults, lambda _, command, *__, **___: command[0] == FAULTY)
