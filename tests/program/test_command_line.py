"""Commands, flags, help, exit codes and what is printed."""

import json
import os
import pty
import re

import pytest
from support import PRESETS, ROOT, isas, read_raw, run, write_json
from support.faults import snapshot, start

COMMANDS = ["bake", "combine", "convert", "info", "init"]


@pytest.fixture(autouse=True)
def small_preset(tmp_path, in_folder):
    write_json(tmp_path / "a.json", {"size": 8, "noise": "perlin", "frequency": 2})


def test_version_lists_instruction_sets_that_run():
    assert re.match(r"noisebake \d+\.\d+\.\d+\n", run("--version").stdout)
    assert "baseline" in isas()
    for isa in isas():
        run("bake", "a.json", "--isa", isa)


def test_overview_lists_every_command():
    overview = run("--help").stdout
    assert overview == run("-h").stdout == run("help").stdout
    assert set(COMMANDS) <= set(re.findall(r"^  (\w+)  ", overview, re.M))


@pytest.mark.parametrize("command", [*COMMANDS, "preview", "shake"])
def test_help_fits_a_screen_and_ends_with_examples(command):
    page = run(command, "--help").stdout
    assert page == run("help", command).stdout == run(command, "--no-such-flag", "-h").stdout
    lines = page.splitlines()
    assert len(lines) <= 40 and max(map(len, lines)) <= 100
    assert lines[-1].startswith(f"  noisebake {command}")


@pytest.mark.parametrize("command", COMMANDS)
def test_manual_has_every_flag(command):
    manual = (ROOT / "docs" / "cli.md").read_text()
    flags = re.findall(r"(?:^  |, )(--[a-z-]+)", run(command, "--help").stdout, re.M)
    assert flags and [flag for flag in flags if f"`{flag}" not in manual] == []


@pytest.mark.parametrize(
    "line",
    [
        "bake a.json -o x.raw --format r16 -j 2",
        "bake --format=r16 -j2 -ox.raw a.json",
        "--format r16 -j=2 bake --output=x.raw a.json",
        "-q --quiet=false bake --format r8 --format R16 --output x.raw -- a.json",
    ],
)
def test_flags_stand_anywhere_in_either_form(tmp_path, line):
    result = run(*line.split())
    assert (sorted(result.stdout.split()), result.stderr) == (["x.raw", "x.raw.json"], "")
    assert read_raw(tmp_path / "x.raw").dtype == "<u2"


def test_double_dash_ends_the_flags():
    os.rename("a.json", "--help")
    assert run("bake", "-o", "x.ktx2", "--", "--help").stdout == "x.ktx2\n"


@pytest.mark.parametrize(
    "line, message",
    [
        ("", "no command"),
        ("bkae a.json", "did you mean bake?"),
        ("a.json", "noisebake bake a.json"),
        ("--verison", "did you mean --version?"),
        ("help nonsense", 'unknown command "nonsense"'),
        ("bake", "usage: noisebake bake"),
        ("bake a.json --outdir=x", "did you mean --out-dir?"),
        ("bake a.json -out-dir x", "did you mean --out-dir?"),
        ("bake a.json --mip", "did you mean --mips?"),
        ("bake a.json --seed 3", "did you mean --set seed=VALUE?"),
        ("info a.json --size=32", "did you mean --set size=VALUE?"),
        ("init --seed 3", "see noisebake init --help"),
        ("bake a.json --zzz", "no flag --zzz"),
        ("bake a.json -o", "-o needs a value"),
        ("bake a.json --out-dir --check", "--out-dir needs a value"),
        ("bake a.json --out-dir=", "DIR is empty"),
        ("bake a.json --mips=maybe", "--mips: takes no value"),
        ("bake a.json -j 0", "-j: 0 is not from 1"),
        ("bake a.json -j 1.5", "not a whole number"),
        ("bake a.json -j many", "not a number"),
        ("bake a.json --isa neon9", "baseline, avx2 or avx512"),
        ("bake a.json --format r61f", 'did you mean "r16f"?'),
        ("bake a.json --no-warn cliping", 'did you mean "clipping"?'),
        ("bake a.json --set seed", "KEY=VALUE"),
        ("bake a.json -o x.jpg", ".ktx2"),
        ("bake a.json -o x.png -o ./x.png", "two outputs write"),
        ("bake a.json b.json -o x.png", "-o is for one preset"),
        ("combine a.json a.json -o x.png", "needs --mode"),
        ("combine a.json a.json --mode add", "needs -o"),
        ("combine a.json --mode add -o x.png", "too few arguments"),
        ("combine a.json a.json --mode add -o x.png --opacity 1.5", "1.5 is not from 0 to 1"),
        ("combine a.json a.json --mode add -o x.png --opacity nan", "not a number"),
        *[
            (f"combine a.json a.json --mode add -o x.png --top-scale {scale}", "is not a scale")
            for scale in ("0", "-1", "1,2", "1,2,3,4", "1,2,3,", "nan", "2x", ",")
        ],
        ("convert a.json", "needs -o"),
        ("convert a.json b.json -o x.png", 'unexpected argument "b.json"'),
        ("convert a.json -o x.png --size 4x4", "is not a size"),
        ("info", "too few arguments"),
        ("init sheild", 'did you mean "shield"?'),
    ],
)
def test_wrong_usage_exits_2_and_writes_nothing(line, message):
    result = run(*line.split(), status=2)
    assert message in result.stderr and result.stdout == ""
    assert os.listdir() == ["a.json"]


@pytest.mark.parametrize(
    "line, status, message",
    [
        ("bake a.json --set octavs=2", 3, 'did you mean "octaves"?'),
        ("bake a.json -o x.png --layout grid --columns 3", 3, "columns"),
        ("convert a.json -o x.png --size 20000", 3, "16384"),
        ("bake missing.json", 4, "missing.json"),
        ("info missing.ktx2", 4, "missing.ktx2"),
        ("bake a.json --out-dir a.json", 4, "Not a directory"),
        ("bake missing.json a.json --set octavs=2", 4, "octavs"),
    ],
)
def test_exit_codes(line, status, message):
    assert message in run(*line.split(), status=status).stderr
    assert os.listdir() == ["a.json"]


def test_bake_prints_one_line_for_each_file():
    assert run("bake", "a.json").stdout == "out/a.ktx2\nout/a.png\n"
    assert run("bake", "a.json", "--out-dir", "b/c/").stdout == "b/c/a.ktx2\nb/c/a.png\n"
    assert run("bake", "a.json", "-q").stdout == ""


def test_baking_a_volume_points_to_convert():
    run("bake", "a.json")
    assert "noisebake convert" in run("bake", "out/a.ktx2", status=3).stderr


def test_flags_win_over_the_preset_where_an_output_has_the_option(tmp_path):
    outputs = [{"path": "a.ktx2", "mips": True, "format": "r16"}, "a.raw"]
    write_json(tmp_path / "a.json", {"size": 8, "noise": "perlin", "outputs": outputs})

    def baked(*flags):
        run("bake", "a.json", *flags)
        files = json.loads(run("info", "out/a.ktx2", "out/a.raw", "--json").stdout)
        return [(file["format"], file["mip_levels"]) for file in files]

    assert baked() == [("r16", 4), ("r8", 1)]
    assert baked("--mips=false", "--format", "r32f", "--compress", "zstd") == [("r32f", 1), ("r32f", 1)]


CLIPPING = ["bake", "a.json", "--set", "amplitude=9"]


def test_warning_does_not_fail_and_can_be_silenced():
    assert re.fullmatch(r"a\.json\S* warning: .*\[clipping\]\n", run(*CLIPPING).stderr)
    assert "[clipping]" in run(*CLIPPING, "--no-warn", "seam", "-q").stderr
    assert run(*CLIPPING, "--no-warn", "clipping", "--no-warn", "seam", "--strict").stderr == ""


def test_strict_fails_on_a_warning_and_writes_nothing():
    result = run(*CLIPPING, "--strict", status=3)
    assert re.fullmatch(r"a\.json\S* error: .*\[clipping\]\n", result.stderr)
    assert os.listdir() == ["a.json"]
    assert run(*CLIPPING, "--strict", "-o", "/dev/stdout", status=3).stdout == ""


def on_terminal(arguments, clock_step, **environment):
    """What the program shows when its standard error is a terminal."""
    ours, theirs = pty.openpty()
    environment = {"TERM": "xterm", "NO_COLOR": "", **environment}
    with start(arguments, {"CLOCK_STEP": clock_step}, stderr=theirs, env=environment):
        os.close(theirs)
        shown = b""
        try:
            while chunk := os.read(ours, 4096):
                shown += chunk
        except OSError:  # how Linux says that the other side has closed
            pass
    os.close(ours)
    return shown.decode()


def test_color_only_on_a_terminal_and_not_under_no_color():
    assert "\x1b[1;31merror:" in on_terminal(["bake", "missing.json"], 0)
    assert "\x1b" not in on_terminal(["bake", "missing.json"], 0, NO_COLOR="1")
    assert "\x1b" not in on_terminal(["bake", "missing.json"], 0, TERM="dumb")
    assert "\x1b" not in run("bake", "missing.json", status=4).stderr


def test_progress_bar_only_on_a_terminal_and_only_for_slow_work():
    arguments = ["bake", "a.json", "--set", "size=[8,8,512]", "--set", "renormalize=true"]
    shown = on_terminal(arguments, 200)
    shares = [int(share) for share in re.findall(r"(\d+)%", shown)]
    assert len(set(shares)) > 5 and shares == sorted(shares) and shares[-1] == 100
    assert re.search(r"\r +\r$", shown)
    assert on_terminal(arguments, 1) == ""
    assert on_terminal([*arguments, "-q"], 200) == ""
    assert start(arguments, {"CLOCK_STEP": 200}).communicate()[1] == ""


def test_odd_characters_stay_text_in_messages():
    name = "é\n\x1b[2J\x9b\u202e\udcff%s"
    shown = r"é\n\x1b[2J\u009b\u202e\xff%s"
    assert run("bake", f"{name}.json", status=4).stderr.startswith(f"{shown}.json: error: ")
    assert run("bake", "a.json", "-o", f"{name}.ktx2").stdout == f"{shown}.ktx2\n"
    assert run("info", f"{name}.ktx2").stdout.startswith(f"{shown}.ktx2: 8x8x8")
    assert shown in run("bake", f"--{name}", status=2).stderr


def test_init_lists_each_preset_with_its_comment():
    listing = run("init").stdout
    assert re.findall(r"^\S+", listing, re.M) == [path.stem for path in sorted(PRESETS.glob("*.json"))]
    comment = re.search(r'"comment": "([^"\\]*)', (PRESETS / "shield.json").read_text())[1]
    assert f"shield {comment}" in " ".join(listing.split())


def test_init_copies_every_preset_with_all_that_it_needs(tmp_path):
    for preset in PRESETS.glob("*.json"):
        folder = tmp_path / "copies" / preset.stem
        written = run("init", preset.stem, folder).stdout.splitlines()
        assert sorted(written) == sorted(map(str, folder.iterdir()))
        assert snapshot(folder) == {name: (PRESETS / name).read_bytes() for name in os.listdir(folder)}
        run("bake", folder / preset.name, "--set", "size=4", "-o", "/dev/null")


def test_init_never_overwrites(tmp_path):
    (tmp_path / "fuzzy.json").write_text("mine")
    result = run("init", "Shield.json")
    assert "fuzzy.json" in result.stderr and "fuzzy.json" not in result.stdout
    assert (tmp_path / "fuzzy.json").read_text() == "mine"

    (tmp_path / "shield.json").write_text("mine too")
    before = snapshot(tmp_path)
    assert "never overwrites" in run("init", "shield", status=4).stderr
    assert snapshot(tmp_path) == before


def test_an_output_given_twice_is_named_by_its_place(tmp_path):
    preset = tmp_path / "twice.json"
    preset.write_text('{"noise": "value", "outputs": [\n"x.png",\n"y.png",\n"./x.png"]}')
    message = run("bake", preset, "--out-dir", tmp_path / "out", status=3).stderr
    assert "twice.json:4:1: error: outputs.2: two outputs write" in message
