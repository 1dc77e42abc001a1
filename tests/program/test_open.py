"""The server of `noisebake open`: what it reads, saves and bakes, and what it refuses. tests/browser/ works
its page."""

import http.client
import itertools
import json
import os
import signal
import socket
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import PROGRAM, run, write_json
from support.faults import FAULTY, INJECTED, obey_permissions, snapshot
from support.server import HAS_EDITOR, Server, serve

pytestmark = pytest.mark.skipif(not HAS_EDITOR, reason="this build has no editor")

PLAIN = b'{"size": 8, "noise": "value"}'
CHANGED = b'{"size": 8, "noise": "perlin"}'
SECRET = b'{"noise": "value", "comment": "a secret"}'
MASK = np.arange(64, dtype="u1").reshape(8, 8) * 4


@pytest.fixture(autouse=True)
def project(in_folder, tmp_path):
    """The folder `fx` is served. One of its presets reaches into `common`, and none to `secret.json`."""
    write_json(Path("common/base.json"), {"noise": "perlin"})
    whole = {"blend": "multiply", "base": {"preset": "../common/base.json"}, "top": {"file": "mask.png"}}
    write_json(Path("fx/whole.json"), {"size": [8, 8, 2], **whole})
    Image.fromarray(MASK).save("fx/mask.png")
    Path("fx/plain.json").write_bytes(PLAIN)
    Path("common/secret.json").write_bytes(SECRET)
    return tmp_path


@pytest.fixture
def server():
    with serve("fx") as running:
        yield running


def test_it_serves_the_page_and_lists_the_presets(server):
    Path("fx/volume.raw.json").write_text("{}")
    assert server.address.startswith("http://127.0.0.1:")
    status, page = server.request("", method="GET")
    assert status == 200 and "engine.wasm" in page
    assert server.ask("list") == ["plain.json", "whole.json"]


def test_it_resolves_includes_and_decodes_pictures(server):
    assert server.read("whole.json") == {
        "whole.json": Path("fx/whole.json").read_bytes(),
        "../common/base.json": Path("common/base.json").read_bytes(),
        "mask.png": MASK.tobytes(),
    }


def test_two_volumes_of_one_name_stay_two():
    for folder, grey in (("a", 10), ("b", 20)):
        Path("fx", folder).mkdir()
        Image.new("L", (1, 1), grey).save(f"fx/{folder}/mask.png")
    write_json(Path("fx/two.json"), {"blend": "add", "base": {"file": "a/mask.png"}, "top": {"file": "b/mask.png"}})
    with serve("fx") as server:
        files = server.read("two.json")
    assert (files["a/mask.png"], files["b/mask.png"]) == (b"\x0a", b"\x14")


def test_save_replaces_only_what_the_page_has_seen(server):
    assert server.save("plain.json", CHANGED, seen=b"older")[0] == 409
    assert server.save("plain.json", CHANGED)[0] == 409
    assert Path("fx/plain.json").read_bytes() == PLAIN
    assert server.save("plain.json", CHANGED, seen=PLAIN)[0] == 200
    assert server.save("new.json", PLAIN)[0] == 200
    assert server.save("../common/base.json", PLAIN, seen=Path("common/base.json").read_bytes())[0] == 200
    assert [Path(name).read_bytes() for name in ("fx/plain.json", "fx/new.json", "common/base.json")] == [
        CHANGED,
        PLAIN,
        PLAIN,
    ]


def test_a_stamp_changes_with_its_file(server):
    ((path, stamp),) = server.ask("preset", path="plain.json")[0]["stamps"]
    assert server.ask("stamps", f"{path}\0".encode()) == [stamp]
    Path("fx/plain.json").write_bytes(CHANGED)
    assert server.ask("stamps", f"{path}\0".encode()) != [stamp]


def test_bake_writes_what_the_command_writes(project):
    outputs = ["a.ktx2", {"path": "b/c.png", "sidecar": "unity"}]
    write_json(Path("fx/both.json"), {"preset": "whole.json", "outputs": outputs})
    with serve("fx/both.json", "--out-dir", "served") as server:
        state = server.bake("both.json")
    run("bake", "fx/both.json", "--out-dir", "typed")
    assert state["state"] == "done" and len(state["written"]) == 3
    assert snapshot(project / "served") == snapshot(project / "typed")


def test_a_bake_tells_its_errors(server):
    write_json(Path("fx/wrong.json"), {"noise": "vlaue"})
    state = server.bake("wrong.json")
    assert state["state"] == "failed" and "wrong.json:2:12" in state["messages"][0]["text"]


def test_a_cancelled_bake_leaves_the_outputs(server, project):
    assert server.bake("plain.json")["state"] == "done"
    before = snapshot(project / "out")
    write_json(Path("fx/plain.json"), {"size": 768, "noise": "worley", "feature": "edge", "octaves": 6})
    number = server.ask("bake", path="plain.json")["number"]
    while (state := server.ask("progress"))["permille"] == 0 and state["state"] == "running":
        time.sleep(0.01)
    assert server.ask("cancel", number=number)["state"] == "cancelled"
    assert snapshot(project / "out") == before


def test_a_dropped_picture_never_replaces_a_file(server):
    old = Path("fx/mask.png").read_bytes()
    Image.new("L", (2, 2), 9).save("other.png")
    assert server.ask("picture", Path("other.png").read_bytes(), name="mask.png") == "mask-2.png"
    assert Path("fx/mask.png").read_bytes() == old
    assert Path("fx/mask-2.png").read_bytes() == Path("other.png").read_bytes()


@pytest.mark.parametrize(
    "options, status",
    [
        ({"token": None}, 401),
        ({"token": ""}, 401),
        ({"token": "0" * 32}, 401),
        ({"headers": {"Host": "example.com"}}, 403),
        ({"headers": {"Origin": "http://example.com"}}, 403),
        ({"headers": {"Origin": "null"}}, 403),
        ({"method": "PUT"}, 404),
    ],
)
def test_a_stranger_is_refused(server, project, options, status):
    before = snapshot(project)
    picture = Path("fx/mask.png").read_bytes()
    replies = [
        server.save("plain.json", CHANGED, seen=PLAIN, **options),
        server.request("picture", picture, name="new.png", **options),
        *(server.request(route, path="plain.json", **options) for route in ("project", "preset", "list", "bake")),
        server.request("", **{"method": "GET", **options}),
    ]
    assert [reply[0] for reply in replies] == [status] * len(replies)
    assert snapshot(project) == before


def assert_out_of_reach(server, project, path):
    """`path` leads to common/secret.json."""
    include = json.dumps({"size": 4, "preset": path}).encode()
    assert server.save("thief.json", include, seen=include)[0] == 200
    before = snapshot(project)
    assert server.request("preset", path=path)[0] == 403
    assert server.request("bake", path=path)[0] == 403
    assert server.save(path, CHANGED, seen=SECRET)[0] == 403
    assert server.save(path.replace("secret", "new"), CHANGED)[0] == 403
    assert SECRET not in server.read("thief.json").values()
    assert server.bake("thief.json")["state"] == "failed"
    assert snapshot(project) == before


@pytest.mark.parametrize("path", ["../common/secret.json", "a/../../common/secret.json", "..\\common\\secret.json"])
def test_a_path_out_of_the_folder_is_refused(server, project, path):
    assert_out_of_reach(server, project, path)


def test_an_absolute_path_is_refused(server, project):
    assert_out_of_reach(server, project, f"{project}/common/secret.json")


def test_a_link_out_of_the_folder_is_refused_even_if_a_preset_names_it(project):
    os.symlink("../common", "fx/door")
    os.symlink("../common/secret.json", "fx/window.json")
    write_json(Path("fx/early.json"), {"preset": "door/secret.json"})
    with serve("fx") as server:
        assert "window.json" not in server.ask("list")
        assert server.request("preset", path="window.json")[0] == 403
        assert_out_of_reach(server, project, "door/secret.json")


def test_a_bake_follows_no_link_out_of_its_folder(server, project):
    Path("out").mkdir()
    os.symlink("../common", "out/door")
    os.symlink("../common/secret.png", "out/window.png")
    Image.new("L", (1, 1)).save("common/secret.png")
    before = snapshot(project / "common")
    for output in ("door/a.png", "window.png"):
        write_json(Path("fx/thief.json"), {"preset": "plain.json", "outputs": [output]})
        assert server.bake("thief.json")["state"] == "failed"
    assert snapshot(project / "common") == before


@pytest.mark.parametrize("name", ["run.sh", ".vscode/tasks.json", ".hidden.json", "mask.png", "a.raw.json"])
def test_save_writes_only_presets(server, project, name):
    before = snapshot(project)
    assert server.save(name, PLAIN)[0] == 403
    assert snapshot(project) == before


@pytest.mark.parametrize("name", ["../a.png", "sub/a.png", ".a.png", "a.exe", "a.json", "text.png"])
def test_a_drop_writes_only_pictures_into_the_folder(server, project, name):
    before = snapshot(project)
    content = b"no picture" if name == "text.png" else Path("fx/mask.png").read_bytes()
    assert server.request("picture", content, name=name)[0] in (403, 422)
    assert snapshot(project) == before


@pytest.mark.parametrize("route, size", [("save", (2 << 20) + 1), ("picture", (64 << 20) + 1), ("list", 1)])
def test_an_oversized_body_is_refused_before_it_is_sent(server, project, route, size):
    before = snapshot(project)
    assert server.request(route, None, {"Content-Length": size}, path="a.json", name="a.png", size=size)[0] == 413
    assert server.save("a.json", b" " * ((1 << 20) + 1))[0] == 422
    assert snapshot(project) == before


def test_it_listens_on_loopback_alone(server):
    """All of 127.0.0.0/8 is this machine, so a server that listens on every address would answer."""
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.2", int(server.host.split(":")[1])))


def test_a_port_in_use_is_an_error(server):
    assert "--port chooses another" in run("open", "--no-browser", "--port", server.host.split(":")[1], status=4).stderr


def test_a_missing_preset_is_an_error():
    assert "absent.json" in run("open", "--no-browser", "fx/absent.json", status=4).stderr


def test_the_browser_gets_an_address_that_works_once(project):
    """Other users of the machine can read a command line."""
    opener = project / "bin/xdg-open"
    opener.parent.mkdir()
    opener.write_text('#!/bin/sh\necho "$1" > opening && mv opening opened\n')
    opener.chmod(0o755)
    environment = {**os.environ, "PATH": f"{opener.parent}:{os.environ['PATH']}"}
    with subprocess.Popen([PROGRAM, "open", "fx"], stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            server = Server(process)
            while not Path("opened").exists():
                assert process.poll() is None
                time.sleep(0.01)
            address = Path("opened").read_text().strip()
            assert server.token not in address
            statuses = [server.request("", method="GET", token=None, ticket=address[-32:])[0] for _ in range(2)]
            assert statuses == [303, 401]
        finally:
            process.kill()


def test_it_ends_on_ctrl_c(server):
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(60) == -signal.SIGINT


def test_a_read_only_preset_stays(project):
    Path("fx/plain.json").chmod(0o444)
    before = snapshot(project)
    with serve("fx") as server:
        status, text = server.save("plain.json", CHANGED, seen=PLAIN)
    assert status == 500 and "read-only" in text
    assert snapshot(project) == before


def test_a_preset_in_a_read_only_folder_stays(project):
    Path("fx").chmod(0o555)
    before = snapshot(project)
    with serve("fx", preexec_fn=obey_permissions) as server:
        assert server.save("plain.json", CHANGED, seen=PLAIN)[0] == 500
    Path("fx").chmod(0o755)
    assert snapshot(project) == before


def saves_with_each_fault(counter, **faults):
    """Saves with the fault at call 1, 2, 3 and so on, and gives each reply, or None if the program has died."""
    for index in itertools.count(1):
        Path("fx/plain.json").write_bytes(PLAIN)
        environment = {**os.environ, counter: str(index), **{name: str(int(value)) for name, value in faults.items()}}
        with serve("fx", program=FAULTY, env=environment) as server:
            try:
                reply = server.save("plain.json", CHANGED, seen=PLAIN)
            except (http.client.HTTPException, ConnectionError):
                reply = None
            server.process.kill()
            if INJECTED not in server.process.stderr.read():
                assert index > 2 and reply[0] == 200
                return
        yield reply


@pytest.mark.parametrize("plain_disk", [0, 1])
def test_a_full_disk_leaves_the_old_preset(project, plain_disk):
    before, refusals = snapshot(project), 0
    for status, text in saves_with_each_fault("FAIL_DISK", PLAIN_DISK=plain_disk):
        if status == 200:  # a folder that exists needs no room
            assert snapshot(project) == before | {"fx/plain.json": CHANGED}
        else:
            refusals += 1
            assert "No space left" in text and snapshot(project) == before
    assert refusals >= 2


@pytest.mark.parametrize("plain_disk", [0, 1])
def test_a_kill_during_save_leaves_a_whole_preset(plain_disk):
    for reply in saves_with_each_fault("SIGNAL_AT", SIGNAL=signal.SIGKILL, PLAIN_DISK=plain_disk):
        assert reply is None and Path("fx/plain.json").read_bytes() == PLAIN
    assert sorted(os.listdir("fx")) == ["mask.png", "plain.json", "whole.json"]
