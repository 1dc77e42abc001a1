"""The command `edit`. tests/browser/ works the page itself."""

import base64
from pathlib import Path

import pytest
from support import run, write_json
from support.server import HAS_EDITOR

pytestmark = pytest.mark.usefixtures("in_folder")


def test_the_output_must_be_a_page():
    assert "must end in .html" in run("edit", "-o", "editor.png", status=2).stderr


@pytest.mark.skipif(HAS_EDITOR, reason="this build has the editor")
def test_a_build_without_the_editor_says_what_to_install():
    assert "make setup editor" in run("edit", status=4).stderr
    assert "make setup editor" in run("open", "--no-browser", status=4).stderr
    assert not Path("out").exists()


@pytest.mark.skipif(not HAS_EDITOR, reason="this build has no editor")
def test_a_preset_need_not_be_valid_but_must_exist():
    assert "absent.json" in run("edit", "absent.json", status=4).stderr
    assert not Path("out").exists()
    write_json(Path("wrong.json"), {"noise": "no such noise"})
    run("edit", "wrong.json")
    assert base64.b64encode(Path("wrong.json").read_bytes()) in Path("out/wrong-editor.html").read_bytes()
