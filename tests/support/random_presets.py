"""Random valid presets over the whole language. The names of noises, modes and the like come from the schema."""

import random

import numpy as np

from support import FORMATS, write_raw
from support.schema import LANGUAGE, choices

AXES = ["x", "y", "z", "xy", "xz", "yz", "xyz"]
# Around the widths of vectors and bricks, where loops have their ends.
SIDES = [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 65, 127, 128, 129, 257]
MOST_VOXELS = 40_000
MOST_DEPTH = 3
MOST_FIELDS = 10  # with the copies that warps and curl make, still under the language's limit

# The adjustments that hold plain values. Those that have no line of their own below are made from their rows alone.
PLAIN_ADJUSTMENTS = [
    key
    for key in LANGUAGE["keys"]
    if {"step", "use"} <= set(key["owners"]) and key["type"] in ("BOOLEAN", "NUMBER", "WHOLE", "PAIR", "TRIPLE")
]


class Generator(random.Random):
    """Makes one preset. The files that it reads go into `folder`."""

    def start(self, folder):
        self.folder, self.fields, self.files, self.named, self.counts = folder, 0, 0, {}, {}
        self.has_so_far = False
        return self

    def some(self, share, **makers):
        return {key.replace("_", "-"): make() for key, make in makers.items() if self.random() < share}

    def pick(self, key):
        return lambda: self.choice(choices(key))

    def flag(self):
        return self.random() < 0.8

    def number(self, least, most, *extremes):
        """Makes numbers: whole or not from a usual range, and now and then one of the extremes."""

        def make():
            if extremes and self.random() < 0.1:
                return self.choice(extremes)
            value = self.uniform(least, most)
            return round(value) if self.random() < 0.3 and least <= round(value) <= most else value

        return make

    def triple(self, make):
        return lambda: make() if self.random() < 0.4 else [make(), make(), make()]

    def rising(self, count, make):
        values = set()
        while len(values) < count:
            values.add(make())
        return sorted(values)

    def new_seed(self):
        return self.choice([0, 1, 2**32 - 1, self.randrange(2**32)])

    def noise(self, depth):
        field = {"noise": self.pick("noise.noise")()}
        field |= self.some(0.2, axes=lambda: self.choice(AXES))
        if field["noise"] in ("white", "blue"):
            return field
        frequency, amplitude = self.number(0.3, 12, 1e-9, 1, 300), self.number(0, 1.5, 0, 1e-42, 1e30, 1e300)
        field |= self.some(0.4, scale=self.triple(self.number(0.3, 3, 0.1, 1e9)), fold=self.pick("noise.fold"))
        field |= self.some(0.3, even_contrast=self.flag)
        if self.random() < 0.2:
            count = self.choice([1, 2, 3, 24])
            field["octaves"] = [{"frequency": frequency(), **self.some(0.8, amplitude=amplitude)} for _ in range(count)]
        else:
            field |= self.some(0.7, frequency=frequency, octaves=lambda: self.randint(1, 7))
            field |= self.some(0.4, amplitude=amplitude, lacunarity=self.number(0.5, 3), gain=self.number(0, 1, 1e30))
        if field["noise"] == "worley":
            field |= self.some(0.7, feature=self.pick("worley.feature"), jitter=self.number(0, 1))
            field |= self.some(0.3 * (field.get("feature") != "edge"), metric=self.pick("worley.metric"))
            field |= self.some(0.3, lattice=self.pick("worley.lattice"))
            field |= self.some(field.get("lattice") == "hex", axes=lambda: "xy")
        return field

    def blend(self, depth):
        field = {"blend": self.pick("blend.blend")(), "base": self.field(depth + 1), "top": self.field(depth + 1)}
        return field | self.some(0.5, opacity=lambda: self.field(depth + 1))

    def shape(self, depth):
        field = {"shape": self.pick("shape.shape")()}
        if field["shape"] == "ramp":
            return field | self.some(0.7, axes=lambda: self.choice("xyz"))
        center, radius = self.triple(self.number(-0.2, 1.2, 1e300)), self.triple(self.number(0.1, 1, 1e-300, 1e300))
        return field | self.some(0.5, center=center, radius=radius, axes=lambda: self.choice(AXES))

    def file(self, depth):
        self.files += 1
        name, format = f"input-{self.files}.raw", self.choice(list(FORMATS))
        (channels, dtype), size = FORMATS[format], [self.randint(1, 20) for _ in range(3)]
        values = np.random.default_rng(self.randrange(2**32)).random((*size[::-1], channels))
        values = values * 1.5 - 0.25 if "f" in dtype else values * np.iinfo(dtype).max
        write_raw(self.folder / name, values.astype(dtype))
        scale = self.choice([lambda: "fit", self.triple(self.number(0.2, 4, 1e-3, 1e6))])
        field = {"file": name} | self.some(0.6, scale=scale, channel=lambda: self.choice("rgba"[:channels]))
        return field | self.some(0.2, input=lambda: {"size": size, "format": format, "grid": [1, 1]})

    def use(self, depth):
        """A field that is used again counts again, since under another seed or move it is baked again."""
        if self.named and self.random() < 0.7:
            name = self.choice(list(self.named))
            self.fields += self.counts[name]
        else:
            before, has_so_far, self.has_so_far = self.fields, self.has_so_far, False
            field, self.has_so_far = self.field(depth + 1), has_so_far
            name = f"field-{len(self.named)}"
            self.named[name], self.counts[name] = field, self.fields - before
        return {"use": name}

    def term(self, depth):
        if depth > 2 or self.random() < 0.3:
            names = ["x", "y", "z", "t", "pi", *(name for name in self.named if self.counts[name] < 3)]
            name = self.choice(
                [repr(self.number(-2, 4, 1e30, 1e-30)()), self.choice(names + ["v"] * 3 * self.has_so_far)]
            )
            self.fields += self.counts.get(name, 0)
            return name
        if self.random() < 0.5:
            return f"({self.term(depth + 1)} {self.choice('+-*/')} {self.term(depth + 1)})"
        name, count = self.choice([word for word in LANGUAGE["formulaWords"].items() if word[1]])
        return f"{name}({', '.join(self.term(depth + 1) for _ in range(count))})"

    def text(self):
        """A formula that is no number, since some keys have a range for those."""
        return f"{self.choice('xyzt')} + {self.term(1)}"

    def formula(self, depth):
        return {"formula": self.term(0)}

    def moves(self, share):
        def axes(make, least=1):
            return lambda: make() if self.random() < 0.5 > least / 3 else [make() for _ in range(self.randint(2, 3))]

        def amount(*bounds):
            return lambda: self.text() if self.random() < 0.3 else self.number(*bounds)()

        def span(*bounds):
            return lambda: self.choice([self.number(*bounds)(), [self.number(*bounds)() for _ in "ab"]])

        def scatter():
            self.fields += MOST_FIELDS
            keys = self.some(
                0.5, count=self.triple(lambda: self.randint(1, 9)), size=span(0.1, 1, 1e-300), value=span(0, 1)
            )
            keys |= self.some(0.3, rotate=span(-400, 400, 1e300), axes=lambda: self.choice(AXES[:-1]))
            return keys | self.some(0.5, blend=self.pick("scatter.blend"))

        def distance():
            reach = self.number(0.01, 1, 1e-300, 1e300)
            return self.choice([reach(), self.some(0.7, range=reach, axes=lambda: self.choice(AXES))])

        keys = self.some(share, at=axes(amount(-1, 2), 2), zoom=axes(amount(0.2, 4, 1e-300, 1e300)), distance=distance)
        keys |= self.some(share, rotate=axes(amount(-400, 400, 1e300)))
        return keys | self.some(share * (self.fields < 4), scatter=scatter)

    def tile(self):
        return self.choice([True, False, *AXES])

    def value_of(self, key):
        """Mostly within the key's slider, and now and then at the ends of its range."""
        if key["type"] == "BOOLEAN":
            return self.flag()
        slider = key.get("slider", key)
        ends = [key.get("least", 1e-300 if "above" in key else -1e300), key.get("most", 1e300)]
        make = self.number(slider["least"], slider["most"], *ends)
        forms = {"WHOLE": lambda: round(make()), "PAIR": lambda: [make(), make()], "TRIPLE": self.triple(make)}
        return forms.get(key["type"], make)()

    def adjustments(self, depth, share=0.12):
        may_nest = depth < MOST_DEPTH and self.fields < MOST_FIELDS - 3
        amount, waves = self.triple(self.number(-0.4, 0.4, 0, 7, -1e300)), self.number(-4, 4, 4096)
        keys = {key["name"]: self.value_of(key) for key in PLAIN_ADJUSTMENTS if self.random() < share}
        keys |= self.some(0.2 * may_nest, warp=lambda: {"by": self.field(depth + 1), "amount": amount()})
        keys |= self.some(0.1 * may_nest, levels=lambda: [self.field(depth + 1), self.field_object(depth + 1)])
        keys |= self.some("scroll" in keys, scroll=lambda: [self.number(-1.2, 1.2, 0)() for _ in "xy"])
        keys |= self.moves(share / 2)
        return keys | self.some(
            share,
            renormalize=self.flag,
            levels=lambda: self.rising(2, self.number(-0.2, 1.2, 1e-300, 1e300, -1e300)),
            curve=lambda: [[x, self.random()] for x in self.rising(self.randint(2, 6), self.number(0, 1, 1e-300))],
            wave=lambda: self.some(0.7, form=self.pick("wave.form"), count=waves, cycles=waves),
        )

    def step(self, depth, reads_so_far=True):
        has_so_far, self.has_so_far = self.has_so_far, reads_so_far
        step = self.adjustments(depth, 0.08) | self.some(0.2, name=lambda: f"step {self.random()}", enabled=self.flag)
        if self.random() < 0.4:
            step |= {"blend": self.pick("blend.blend")(), "top": self.field(depth + 1)}
            step |= self.some(0.5, opacity=lambda: self.field(depth + 1))
        else:
            step |= self.some(0.3 * reads_so_far, formula=lambda: self.term(0))
        self.has_so_far = has_so_far
        return step

    def field_object(self, depth):
        self.fields += 1
        may_nest = depth < MOST_DEPTH and self.fields < MOST_FIELDS - 3
        kinds = [self.noise, self.blend, self.shape, self.file, self.formula, self.use]
        field = self.choices(kinds, [6, 5 * may_nest, 1, 1, 1, 2 * may_nest + 4 * bool(self.named)])[0](depth)
        field |= self.some(0.3, seed=self.new_seed) | self.some(0.1 * (depth > 0), tile=self.tile)
        field |= self.some(0.15 * may_nest, steps=lambda: [self.step(depth) for _ in range(self.randint(0, 3))])
        return field | self.adjustments(depth)

    def field(self, depth):
        kind = self.random()
        return self.number(0, 1)() if kind < 0.15 else self.text() if kind < 0.2 else self.field_object(depth)

    def size(self):
        while True:
            size = [self.choice(SIDES) for _ in range(3)]
            if np.prod(size) <= MOST_VOXELS:
                return size

    def colors(self):
        stops = self.rising(self.randint(2, 6), self.number(0, 1))
        return [[stop, "#" + "".join(self.choices("0123456789abcdef", k=self.choice([3, 4, 6, 8])))] for stop in stops]

    def preset(self):
        form = self.choices(["field", "channels", "colors", "vector"], [5, 1, 1, 2])[0]
        if form == "channels":
            preset = {"channels": [self.field(1) for _ in range(self.randint(1, 4))]}
            preset |= self.some(0.5, seed=self.new_seed)
            preset |= self.some(len(preset["channels"]) > 2, content=self.pick("volume.content"))
        else:
            preset = self.field_object(0)
            preset |= self.some(form == "colors", colors=self.colors)
            preset |= self.some(form == "vector", vector=self.pick("volume.vector"))
            preset |= self.some(form != "field" and preset.get("vector") != "flow", content=self.pick("volume.content"))
            preset |= self.some(0.4 * (form != "field"), alpha=lambda: self.field(2))
            preset |= self.some(0.6 * (form == "colors"), intensity=self.text)
            normal = 0.8 * (preset.get("vector") == "normal")
            preset |= self.some(normal, strength=self.number(0, 1, 1e300), green=self.pick("volume.green"))
        count = len(preset["channels"]) if form == "channels" else 1 if form == "field" else 4
        formats = [name for name, (channels, _) in FORMATS.items() if channels >= count]
        packed = {"path": "packed.ktx2"} | self.some(0.5, mips=self.flag, flip_y=self.flag)
        exact = {"path": "exact.raw", "format": next(name for name in formats if name.endswith("32f"))}
        preset |= self.some(0.6, tile=self.tile, format=lambda: self.choice(formats))
        preset |= {"fields": self.named} if self.named else {}
        return preset | {"size": self.size(), "outputs": [exact, packed]}
