"""Running `noisebake open`, and asking it what its page would."""

import base64
import contextlib
import http.client
import json
import subprocess
import time
from urllib.parse import parse_qs, urlencode, urlsplit

from support import PROGRAM, ROOT

HAS_EDITOR = (ROOT / "build/editor/page/engine.wasm").exists()


class Server:
    def __init__(self, process):
        self.process, self.address = process, process.stdout.readline().strip()
        assert self.address, process.stderr.read()
        parts = urlsplit(self.address)
        self.host, (self.token,) = parts.netloc, parse_qs(parts.query)["token"]

    def request(self, route, body=b"", headers=(), method="POST", **values):
        """The status and the text of the reply. A value of None is left out."""
        values = {key: value for key, value in {"token": self.token, **values}.items() if value is not None}
        with contextlib.closing(http.client.HTTPConnection(self.host, timeout=120)) as connection:
            connection.request(method, f"/{route}?{urlencode(values)}", body, dict(headers))
            reply = connection.getresponse()
            return reply.status, reply.read().decode()

    def ask(self, route, body=b"", **values):
        status, text = self.request(route, body, **values)
        assert status == 200, text
        return json.loads(text)

    def read(self, path):
        """The bytes of a preset and of all that it reads, by path. A file that was refused has its error instead."""
        entries = self.ask("project", path=path)
        return {entry["path"]: entry.get("error") or base64.b64decode(entry["bytes"]) for entry in entries}

    def save(self, path, content, seen=b"", **options):
        return self.request("save", content + seen, path=path, size=len(content), **options)

    def bake(self, path):
        state = self.ask("bake", path=path)
        while state["state"] == "running":
            time.sleep(0.01)
            state = self.ask("progress")
        return state


@contextlib.contextmanager
def serve(*arguments, program=PROGRAM, **options):
    command = [program, "open", "--no-browser", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options) as process:
        try:
            yield Server(process)
        finally:
            process.kill()
