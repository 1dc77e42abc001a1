"""The keys of the preset language, as the JSON Schema lists them."""

import json

from support import PRESETS, ROOT
from support.respelling import fields_in

LANGUAGE = json.loads((ROOT / "mk/keys.json").read_text())
SCHEMA = json.loads((PRESETS / "schema/preset.schema.json").read_text())
# By names such as "worley.jitter".
KEYS = {name: definition for name, definition in SCHEMA["definitions"].items() if "." in name}


def choices(name):
    return [choice["const"] for choice in KEYS[name].get("oneOf", [])]


def words_missing_from(presets):
    """The keys, and the choices as "key=choice", that shape a picture and that none of these presets has."""
    words = set()
    for name in KEYS:
        owner, key = name.split(".")
        if owner != "output" and key not in ("schema", "comment", "version", "format"):
            words |= {key, *(f"{key}={choice}" for choice in choices(name))}
    members = [member for field in fields_in(presets) for member in field.items()]
    return words - {key for key, _ in members} - {f"{key}={value}" for key, value in members if isinstance(value, str)}
