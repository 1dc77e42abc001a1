"""The code blocks of docs/engines.md, so that the tests run what readers copy."""

import re
import shlex

from support import PRESETS, ROOT, run

PAGE = (ROOT / "docs/engines.md").read_text(encoding="utf-8")
SHIELD = ROOT / "examples/shield"
PLAY = ROOT / "examples/play"


def blocks(heading, language):
    """The code blocks in one language under a second-level heading."""
    (section,) = [text for text in PAGE.split("\n## ") if text.startswith(heading + "\n")]
    return re.findall(rf"```{language}\n(.*?)```", section, re.DOTALL)


def snippet(heading, language, declaration):
    """The one block under the heading that has this text."""
    (code,) = [code for code in blocks(heading, language) if declaration in code]
    return code


def follow(heading, folder):
    """Runs a section's commands in `folder`, where they must give no warning."""
    if not (folder / "presets").exists():
        (folder / "presets").symlink_to(PRESETS)
    commands = [shlex.split(line) for code in blocks(heading, "sh") for line in code.strip().splitlines()]
    assert commands
    for program, *arguments in commands:
        assert program == "noisebake"
        run(*arguments, "--strict", cwd=folder)
