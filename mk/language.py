"""usage: language.py [--check]    Writes all that follows from mk/keys.json, or only says what is out of date.

That is the JSON Schema, the tables of keys in the manual, and the start of the fuzzer's dictionary. The schema
describes the plain spelling of everything, so that editors steer people to it. Draft 7 is the one that all editors
know.
"""

import itertools
import json
import re
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ROOT = Path(__file__).resolve().parents[1]
LANGUAGE = json.loads((ROOT / "mk/keys.json").read_text())
KEYS: list[Json] = LANGUAGE["keys"]
LIMITS: dict[str, int] = LANGUAGE["limits"]
KINDS = [key for key in KEYS if key.get("isKind")]
AXES = ["".join(axes) for count in (1, 2, 3) for axes in itertools.permutations("xyz", count)]
WITHOUT_PARAMS = set(
    "OBJECT STEPS INPUT_PATH OUTPUT_PATH OUTPUTS TEXT FORMULA VERSION PARAMS FIELDS SET IGNORED".split()
)


def ref(name: str) -> Json:
    return {"$ref": f"#/definitions/{name}"}


def name_of(key: Json) -> str:
    return f"{key['group']}.{key['name'].lstrip('$')}"


def default_of(key: Json) -> Any:
    return key["fallback"] if "choices" in key or key["type"] in ("AXES", "AXIS") else json.loads(key["fallback"])


def number(key: Json, kind: str = "number") -> Json:
    words = {"above": "exclusiveMinimum", "least": "minimum", "most": "maximum"}
    return {"type": kind} | {word: key[end] for end, word in words.items() if end in key}


def or_param(*forms: Json) -> Json:
    return {"anyOf": [*forms, ref("param-name")]}


def items(least: int, most: int, item: Json | list[Json]) -> Json:
    return {"type": "array", "minItems": least, "maxItems": most, "items": item}


def either(kind: str, yes: Json, no: Json) -> Json:
    return {"if": {"type": kind}, "then": yes, "else": no}


def names(key: Json, entry: Json) -> Json:
    rules = {"maxProperties": LIMITS[key["type"]], "propertyNames": {"pattern": r"^[^.=$\[\]]+$"}}
    return {"type": "object", **rules, "properties": {"comment": ref("any.comment")}, "additionalProperties": entry}


def form_of(key: Json) -> Json:
    item, whole = or_param(number(key)), number(key, "integer")
    text = {"type": "string", "minLength": 1}
    field = either(
        "number", number(key), either("string", text | {"not": {"pattern": r"[.][A-Za-z]\w*$"}}, ref("field"))
    )
    fields = items(key.get("leastItems", 0), key.get("mostItems", 0), field)
    inner = {"allOf": [ref(sort) for sort in key.get("inner", [])]}
    color = {"type": "string", "pattern": "^#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$|^[$]."}
    if "choices" in key:
        return {"oneOf": [{"const": choice["name"], "description": choice["help"]} for choice in key["choices"]]}
    forms: dict[str, Json] = {
        "NUMBER": number(key),
        "WHOLE": whole,
        "BOOLEAN": {"type": "boolean"},
        "PAIR": items(2, 2, item),
        "SPAN": {"anyOf": [number(key), items(2, 2, item)]},
        "TRIPLE": {"anyOf": [number(key), items(2, 3, item)]},
        "SCALE": {"anyOf": [number(key), items(2, 3, item), {"const": "fit"}]},
        "SIZE": {"anyOf": [whole, items(2, 3, or_param(whole)), {"type": "string", "pattern": r"^\d+x\d+x\d+$"}]},
        "GRID": {"anyOf": [items(2, 2, or_param(whole)), {"type": "string", "pattern": r"^\d+x\d+$"}]},
        "AXES": {"enum": AXES},
        "AXIS": {"enum": AXES[:3]},
        "TILE": {"enum": [*AXES, True, False]},
        "CURVE": items(2, LIMITS["CURVE"], or_param(items(2, 2, item))),
        "COLORS": items(2, LIMITS["COLORS"], items(2, 2, [item, color])),
        "FIELD": field,
        "FIELD_LIST": either("array", fields, field) if "takesOne" in key else fields,
        "OBJECT": either("object", inner, or_param(number(key | {"above": 0}))) if "takesOne" in key else inner,
        "FORMULA": text,
        "OCTAVES": either("array", items(1, key.get("most", 0), ref("octave")), whole),
        "STEPS": items(0, LIMITS["STEPS"], {"anyOf": [ref(sort) for sort in key.get("inner", [])]}),
        "FIELD_NAME": text,
        "INPUT_PATH": text,
        "OUTPUT_PATH": text | {"not": {"pattern": r"^[/\\]|^[A-Za-z]:|(^|[/\\])[.][.][/\\]"}},
        "OUTPUTS": items(1, LIMITS["OUTPUTS"], either("string", ref("output.path"), ref("output"))),
        "TEXT": {"type": "string"},
        "VERSION": whole | {"maximum": LIMITS["VERSION"]},
        "PARAMS": names(key | {"type": "PARAMS"}, either("object", ref("param"), ref("param.value"))),
        "PARAM": {"anyOf": [{"type": ["number", "boolean", "string"]}, {"type": "array", "items": item}]},
        "FIELDS": names(key | {"type": "FIELDS"}, or_param(field)),
        "SET": {"type": "object"},
        "IGNORED": {},
    }
    return forms[key["type"]]


def rows_in(owners: set[str]) -> dict[str, list[Json]]:
    """By name. The first row of each is the one that counts."""
    rows: dict[str, list[Json]] = {}
    for key in KEYS:
        if owners & set(key["owners"]):
            rows.setdefault(key["name"], []).append(key)
    return rows


def property_of(*rows: Json) -> Json:
    forms = [ref(name_of(row)) for row in rows]
    return {"anyOf": forms} if rows[0]["type"] in WITHOUT_PARAMS or rows[0]["group"] == "param" else or_param(*forms)


def conflicts(rows: dict[str, list[Json]]) -> list[Json]:
    return [
        {"if": {"required": [name], "properties": {name: {"type": "array"}}}}
        | {"then": {"properties": {other: {"type": "null", "description": reason}}}}
        for name, other, reason in LANGUAGE["conflicts"]
        if name in rows and other in rows
    ]


def need(text: str) -> Json:
    name, _, value = text.partition("=")
    return {"required": [name], "properties": {name: {"pattern": f"^({value}$|[$])" if value else ""}}}


def object_of(*owners: str) -> Json:
    beside_preset = {"preset", "set"} | ({"params"} if "volume" not in owners else set())
    rows = rows_in(set(owners))
    keys = [key for name, (key, *_) in rows.items() if name not in beside_preset]
    needs = {key["name"]: {"anyOf": [*map(need, key["needs"].split("|"))]} for key in keys if "needs" in key}
    rules = {"required": [key["name"] for key in keys if key.get("required")], "dependencies": needs}
    properties = {key["name"]: property_of(key) for key in keys}
    return {
        "type": "object",
        "additionalProperties": False,
        "properties": properties,
        "allOf": [rules, *conflicts(rows)],
    }


def including_object(owners: set[str]) -> Json:
    """Beside `preset` may stand any key but a kind, since the schema cannot see the other file."""
    rows = {name: row for name, row in rows_in(owners).items() if not row[0].get("isKind") or name == "channels"}
    properties = {name: property_of(*row) for name, row in rows.items()}
    for name in sorted(properties.keys() - {"preset", "channels"}):
        properties[name]["anyOf"].append({"type": "null"})
    return {"additionalProperties": False, "properties": properties, "allOf": [{}, *conflicts(rows)]}


def kind_object(kind: Json, *volume: str) -> Json:
    """Each choice picks its own sort of object. Where a param makes the choice, the keys of all will do."""
    variants: dict[str, list[str]] = {}
    for choice in kind.get("choices", []):
        variants.setdefault(choice.get("owner", ""), []).append(choice["name"])
    schema = object_of(*(owner for owner in kind["owners"] if owner in FIELD_SORTS | {"channels"}), *volume)
    for owner, choices in variants.items():
        if owner:
            schema = {"if": {"properties": {kind["name"]: {"enum": choices}}}, "then": object_of(owner, *volume)} | {
                "else": schema
            }
    return {"if": {"required": [kind["name"]], "not": {"required": ["preset"]}}, "then": schema}


def field_object(*volume: str) -> Json:
    """The key that names the kind picks what the rest is checked against. Until then, an editor offers the kinds."""
    kinds = [kind for kind in KINDS if volume or kind["name"] != "channels"]
    starts = [*kinds, rows_in(FIELD_SORTS)["preset"][0]]
    hints = {name: {"description": key["help"]} for name, (key, *_) in rows_in(set(volume)).items()}
    including = including_object(FIELD_SORTS | ({"channels", *volume} if volume else set()))
    return {
        "type": "object",
        "properties": hints | {key["name"]: property_of(key) for key in starts},
        "anyOf": [{"required": [key["name"]]} for key in starts],
        "allOf": [*(kind_object(kind, *volume) for kind in kinds), {"if": {"required": ["preset"]}, "then": including}],
    }


FIELD_SORTS = set(next(key for key in KEYS if key["name"] == "steps")["owners"])


def schema() -> str:
    definitions = {"field": field_object()}
    definitions["param-name"] = {
        "type": "string",
        "pattern": r"[$].|^[^.]*[*/+(]|\d *[*/+(]| - |^pi$",
        "description": "A param, or a formula of params.",
    }
    for sort in sorted({sort for key in KEYS for sort in key.get("inner", [])} | {"param"}):
        definitions[sort] = object_of(sort)
    for key in KEYS:
        default = {"default": default_of(key)} if "fallback" in key else {}
        definitions[name_of(key)] = {"title": key["label"], "description": key["help"]} | default | form_of(key)
    head = {"$schema": "http://json-schema.org/draft-07/schema#", "$comment": "Written by `make schema`. Do not edit."}
    head |= {"title": "noisebake preset", "description": "The volume's keys, and one field or a list of channels."}
    lines = [f"{json.dumps(name)}: {json.dumps(part)}," for name, part in (head | field_object("volume")).items()]
    listed = ",\n".join(f"{json.dumps(name)}: {json.dumps(part)}" for name, part in definitions.items())
    return "\n".join(["{", *lines, '"definitions": {', listed, "}}", ""])


def values_of(key: Json) -> str:
    """What it takes, in words."""
    if "choices" in key:
        return ", ".join(f"`{choice['name']}`" for choice in key["choices"] if not choice.get("isAlias"))
    listed = f"`[{key.get('items', 'x, y, z')}]`"
    single = {"FIELD_LIST": "a field, ", "OBJECT": "a number, "}.get(key["type"], "") * ("takesOne" in key)
    forms = {"NUMBER": "a number", "WHOLE": "a whole number", "BOOLEAN": "`true`, `false`", "PAIR": listed}
    forms |= {
        "TRIPLE": f"a number, {listed}",
        "SPAN": f"a number, {listed}",
        "FORMULA": "text",
        "SCALE": f'a number, {listed}, `"fit"`',
        "SIZE": f'a number, {listed}, `"WxHxD"`',
    }
    forms |= {
        "AXES": 'letters such as `"xy"`',
        "AXIS": '`"x"`, `"y"`, `"z"`',
        "TILE": '`true`, `false`, letters such as `"xy"`',
    }
    forms |= {
        "FIELD": "a field",
        "FIELD_LIST": listed,
        "OCTAVES": "a count, a list",
        "FIELD_NAME": "a name",
        "TEXT": "text",
    }
    forms |= dict.fromkeys(["CURVE", "COLORS", "STEPS", "OUTPUTS"], "a list") | dict.fromkeys(
        ["INPUT_PATH", "OUTPUT_PATH"], "a path"
    )
    forms |= dict.fromkeys(["OBJECT", "PARAMS", "FIELDS", "SET"], "an object") | {"VERSION": "1"}
    bounds = f"; above {key['above']}" if "above" in key else f"; {key['least']} or more" if "least" in key else ""
    bounds = f"; {key['least']} to {key['most']}" if "least" in key and "most" in key else bounds
    return f"{single}{forms.get(key['type'], 'any')}{bounds * (key['type'] != 'VERSION')}"


def table(match: re.Match[str]) -> str:
    """The rows of the groups that the mark names. "adjustments" are those that a step takes."""
    groups = match[2].split()
    rows = ["| Key | Takes | Default | What it does |", "|---|---|---|---|"]
    for key in KEYS:
        is_adjustment = {"step", "use"} <= set(key["owners"]) and key["type"] not in ("TEXT", "IGNORED")
        if ("adjustments" if is_adjustment else key["group"]) in groups:
            default = (
                f"`{json.dumps(default_of(key))}`"
                if "fallback" in key
                else "required" * ("required" in key and "isKind" not in key)
            )
            rows.append(f"| `{key['name']}` | {values_of(key)} | {default} | {key['help']} |")
    return "\n".join([match[1], *rows, ""])


def dictionary(old: str) -> str:
    """Whole members, so that one insertion leaves a preset well formed. The entries after the mark are kept."""
    members = []
    for key in KEYS:
        values = [json.dumps(choice["name"]) for choice in key.get("choices", [])]
        values = values or [key.get("example") or (json.dumps(default_of(key)) if "fallback" in key else "1")]
        members += [json.dumps(f'"{key["name"]}":{value},') for value in values]
    return "\n".join(
        [
            "# Written by `make schema`, as far as the next comment.",
            *dict.fromkeys(members),
            old[old.index("\n#") + 1 :],
        ]
    )


def main() -> None:
    manual, words = ROOT / "docs/preset-keys.md", ROOT / "tests/fuzz/preset.dict"
    texts = {
        ROOT / "presets/schema/preset.schema.json": schema(),
        manual: re.sub(r"(<!-- keys: (.*) -->\n)\n?(?:\|.*\n)*", table, manual.read_text()),
        words: dictionary(words.read_text()),
    }
    stale = [path for path, text in texts.items() if path.read_text() != text]
    if stale and "--check" in sys.argv:
        sys.exit(f"run `make schema`: {', '.join(path.name for path in stale)} out of date")
    for path in stale:
        path.write_text(texts[path])


if __name__ == "__main__":
    main()
