"""What the tests of the preset language share."""

import re
from typing import NamedTuple

from support import run, write_json
from support.faults import snapshot

ERROR = re.compile(r"(?P<file>.*?)(?::(?P<line>\d+):(?P<column>\d+))?: error: (?P<text>.*)")


class Error(NamedTuple):
    file: str
    line: int
    column: int
    text: str


def save(folder, files):
    """Writes {name: content}: bytes and text as they are, anything else as JSON."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, (str, bytes)):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        else:
            write_json(path, content)


def baked(folder, content, *flags):
    """The bytes of the KTX2 file of a preset, saved as p.json. Its header holds the size and the format."""
    save(folder, {"p.json": content})
    run("bake", "p.json", "-o", "baked.ktx2", *flags, cwd=folder)
    return (folder / "baked.ktx2").read_bytes()


def errors(folder, content, *flags, status=3):
    """The errors of a preset, saved as p.json. Checks the exit code, and that no file changed or appeared."""
    save(folder, {"p.json": content, "out/p.ktx2": "an earlier bake"})
    before = snapshot(folder)
    result = run("bake", "p.json", *flags, cwd=folder, status=status)
    assert snapshot(folder) == before
    assert result.stdout == ""
    matches = [ERROR.fullmatch(line) for line in result.stderr.splitlines()]
    assert matches and all(matches), result.stderr
    return [Error(m["file"], int(m["line"] or 0), int(m["column"] or 0), m["text"]) for m in matches]


def unmark(marked):
    """Takes each ‸ out of a text. Returns the text, and the line and column of what followed each."""
    text, places = "", []
    for piece in marked.split("‸")[:-1]:
        text += piece
        lines = re.split(r"\r\n|\r|\n", text)
        places.append((len(lines), len(lines[-1]) + 1))
    return marked.replace("‸", ""), places
