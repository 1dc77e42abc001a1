"""Running the copy of the program that fails on demand (tests/faults/faults.c), and seeing what it left behind."""

import ctypes
import itertools
import os
import subprocess

from support import BUILD

FAULTY = BUILD / "tests" / "noisebake-faulty"
INJECTED = "fault injected\n"


def start(arguments, faults, **options):
    environment = {**os.environ, **{name: str(int(value)) for name, value in faults.items()}, **options.pop("env", {})}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8", **options}
    return subprocess.Popen([FAULTY, *map(str, arguments)], env=environment, **options)


def run_faulty(arguments, faults, **options):
    with start(arguments, faults, **options) as process:
        out, err = process.communicate(timeout=120)
    return subprocess.CompletedProcess(arguments, process.returncode, out, err)


def each_fault(arguments, counter, faults=(), **options):
    """Runs the command with the fault at call 1, 2, 3 and so on, until there are no more calls. The last must pass."""
    for index in itertools.count(1):
        result = run_faulty(arguments, {counter: index, **dict(faults)}, **options)
        if INJECTED not in result.stderr:
            assert result.returncode == 0, result.stderr
            assert index > 1, "the fault was never injected"
            return
        result.args = f"{counter}={index}: {result.stderr}"
        yield result


def snapshot(folder):
    """Every file's bytes and every folder (as None), hidden ones too, by relative path."""
    return {str(path.relative_to(folder)): path.read_bytes() if path.is_file() else None for path in folder.rglob("*")}


def restore(folder, state):
    """Undoes all changes since snapshot() gave `state`."""
    for name, content in sorted(snapshot(folder).items(), reverse=True):
        if name not in state:
            (os.rmdir if content is None else os.unlink)(folder / name)
        elif content != state[name]:
            (folder / name).write_bytes(state[name])


def obey_permissions():
    """A preexec_fn that makes root, too, subject to file modes."""
    drop_capability, override_modes, override_search = 24, 1, 2
    if os.geteuid() == 0:
        for capability in (override_modes, override_search):
            if ctypes.CDLL(None).prctl(drop_capability, capability, 0, 0, 0) != 0:
                raise PermissionError("cannot drop a capability")
