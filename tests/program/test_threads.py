"""Every kind of work that goes to the pool, large enough to be shared out. `make thread-test` runs this under
ThreadSanitizer."""

from support import PRESETS, run, write_json

CONTAINERS = ["ktx2", "ktx", "dds", "asset", "raw", "png"]


def test_one_thread_and_many_write_the_same_files(tmp_path):
    layer = {"preset": str(PRESETS / "shield.json")}
    preset = write_json(tmp_path / "p.json", {"size": [96, 80, 40], "channels": [layer, {**layer, "equalize": True}]})
    files = []
    for threads in (1, 5):
        out = tmp_path / str(threads)
        flags = ["-j", threads, "--no-warn", "aliasing"]
        outputs = [word for extension in CONTAINERS for word in ("-o", out / f"baked.{extension}")]
        for check in ([], ["--check"]):
            run("bake", preset, *outputs, "--mips", "--compress", "zstd", "--flip-y", *check, *flags)
        run("convert", out / "baked.png", "-o", out / "fitted.raw", "--size", "130x130x9", *flags)
        run("combine", out / "baked.ktx2", preset, "--mode", "screen", "-o", out / "combined.raw", *flags)
        for extension in ("html", "gif"):
            run("preview", "baked.dds", "-o", f"preview.{extension}", *flags, cwd=out)
        (out / "info.json").write_text(run("info", "baked.ktx", "--json", "-j", threads, cwd=out).stdout)
        files.append({path.name: path.read_bytes() for path in out.iterdir()})
    assert files[0] == files[1]
