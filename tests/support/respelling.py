"""Writes a preset in other ways that must give the same voxels: with includes, `params` and `set`."""

import copy
import itertools
import re

from support import write_json

KINDS = {"noise", "blend", "shape", "file", "formula", "use", "channels"}
NEVER_PARAMS = {"file", "formula", "preset", "path", "name", "comment", "$schema", "version", "min", "max"}
MOST_PARAMS = 40


def fields_in(node):
    """Every object in a preset, parents first."""
    if isinstance(node, dict):
        yield node
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from fields_in(child)


def with_fields(node, named):
    """`node` as the top level of a file, with just those of the named fields that it uses."""
    node = {key: value for key, value in node.items() if key != "fields"}
    fields, waiting = {}, [node]
    while waiting:
        for name in re.findall(r"field-\d+", re.sub(r"'params': {.*?}", "", repr(waiting.pop()))):
            if name not in fields:
                fields[name] = named[name]
                waiting.append(named[name])
    return node | ({"fields": fields} if fields else {})


def places_in(node, skipped=(), path=()):
    """Each value under `node` as (holder, key, path), parents first."""
    for key in list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        if key not in skipped:
            yield node, key, (*path, str(key))
            yield from places_in(node[key], skipped, (*path, str(key)))


def is_formula(value):
    return isinstance(value, str) and " + " in value


def can_be_param(value):
    if isinstance(value, list):
        return all(type(item) in (int, float) for item in value)
    return not isinstance(value, dict) and not is_formula(value)


def with_params(node, names, choose):
    """Gives a name to each value that can have one and for which `choose(path)` is true. Also returns those params."""
    node, params = copy.deepcopy(node), {}
    for holder, key, path in places_in(node, NEVER_PARAMS):
        is_path = "outputs" in path[-2:]
        if can_be_param(holder[key]) and not is_path and len(params) < MOST_PARAMS and choose(path):
            name = f"p{next(names)}"
            params[name], holder[key] = holder[key], f"${name}"
    return node | {"params": node.get("params", {}) | params}, params


class Respeller:
    """Moves random fields into presets of their own, and random values into `params` and `set`."""

    def __init__(self, random, folder):
        self.random, self.folder, self.names = random, folder, itertools.count()

    def chance(self, share):
        return self.random.random() < share

    def preset(self, preset):
        self.named = {}
        for name, field in preset.get("fields", {}).items():  # each uses only those before it
            self.named[name] = self.split(field)
        return self.as_file(self.split({key: value for key, value in preset.items() if key != "fields"}))[0]

    def as_file(self, node, changed=()):
        """`set` cannot reach into a list that is a param, so the list that holds the path `changed` gets no name."""

        def choose(path):
            return self.chance(0.1) and path != changed[:-1]

        return with_params(with_fields(node, self.named), self.names, choose)

    def split(self, node):
        if isinstance(node, list):
            return [self.split(child) for child in node]
        if not isinstance(node, dict):
            return node
        node = {key: self.split(child) for key, child in node.items()}
        may_be_no_field = "base" not in node and node.keys() & {"blend", "formula"}
        return self.include(node) if node.keys() & KINDS and not may_be_no_field and self.chance(0.3) else node

    def include(self, node):
        beside = {key: node.pop(key) for key in ("outputs", "seed", "invert", "warp", "tile") if key in node}
        places = places_in(node, {"preset", "params", "set", "use"})
        settings, changed = [place for place in places if place[1] not in KINDS | {"name"}], ()
        if settings and self.chance(0.5):
            holder, key, changed = self.random.choice(settings)
            beside["set"] = {".".join(changed): holder[key]}
            holder[key] = 0.5
        node, params = self.as_file(node, changed)
        passed = {name: value for name, value in params.items() if self.chance(0.5)}
        node["params"] |= {name: {"value": "replaced", "min": 0, "max": 1} for name in passed}
        path = write_json(self.folder / f"included-{next(self.names)}.json", node)
        return {"preset": path.name, **beside} | ({"params": passed} if passed else {})
