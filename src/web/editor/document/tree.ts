// A preset as the engine resolves it: each key with its value, and the file and place that the value comes from.
import type { Json } from "./json-text.ts";
import { KEYS, keyNamed } from "./keys.ts";
import type { Key } from "./keys.ts";
import { normalize, within } from "./project.ts";
import type { Place } from "./project.ts";

type Path = [string, ...(string | number)[]];

/** See src/preset/tree.h. */
export interface Tree {
  at: Path;
  from?: Path;
  formula?: string;
  data?: Json;
  items?: Tree[];
  keys?: [number, Tree?][];
  files?: {
    file: string;
    params: { name: string; min?: number; max?: number; comment: string; value: Tree }[];
    fields: Tree[];
  }[];
}

/** A key of an object, or an item of a list, which may have no value yet. */
export interface Slot {
  key: Key;
  /** The key path, as the baker takes it. */
  id: string;
  /** Where the key stands, or would be written. */
  at: Place;
  /** Where its value stands, which is elsewhere if that is a param's. */
  place: Place;
  isSet: boolean;
  isItem: boolean;
  /** Its value, or else its default. An object is an empty stand-in. */
  data: Json | undefined;
  /** The formula of params that its number comes from. */
  formula: string | undefined;
  parent: Slot | undefined;
  inner: Slot[];
  /** Of a field: the presets that it includes, and their params and named fields, or at the top level its own too. */
  includes: string[];
  params: Slot[];
  fields: Slot[];
}

export const joined = (id: string, step: string | number): string => (id ? `${id}.${step}` : String(step));
export const isObject = ({ data }: Slot): boolean => typeof data === "object" && !Array.isArray(data);
export const slotNamed = (slot: Slot | undefined, name: string): Slot | undefined =>
  slot?.inner.find(({ key, isItem }) => key.name === name && !isItem);
export const allSlots = (slot: Slot): Slot[] => [slot, ...[...slot.inner, ...slot.fields].flatMap(allSlots)];
export const samePlace = (a: Place, b: Place): boolean => JSON.stringify(a) === JSON.stringify(b);
/** The name of the param that gives a slot its value. */
export const paramOf = ({ at, place }: Slot): string | undefined =>
  samePlace(at, place)
    ? undefined
    : String(place.path[place.path.findLastIndex((step) => /^params$/i.test(String(step))) + 1]);

const placeOf = ([file, ...path]: Path): Place => ({ file: normalize(file), path });

function slotOf(key: Key, id: string, tree: Tree | undefined, parent?: Slot, isItem = false): Slot {
  const at = tree || !parent ? placeOf(tree?.at ?? [""]) : within(parent.at, key.name);
  const slot: Slot = {
    ...{ key, id, at, isItem, parent, place: tree?.from ? placeOf(tree.from) : at, isSet: tree !== undefined },
    ...{
      data: tree ? tree.data : key.fallback,
      formula: tree?.formula,
      inner: [],
      includes: [],
      params: [],
      fields: [],
    },
  };
  if (tree?.items) {
    slot.inner = tree.items.map((item, index) => {
      const fallback = Array.isArray(key.fallback) ? (key.fallback[index] as Json) : key.fallback;
      const label = (key.items ?? "x, y, z").split(", ")[key.type === "OCTAVES" ? -1 : index] ?? String(index + 1);
      return slotOf({ ...key, label, fallback }, joined(id, index), item, slot, true);
    });
    slot.data = slot.inner.map(({ data }) => data ?? null);
  } else if (tree?.keys) {
    slot.data = {};
    slot.inner = tree.keys.map(([row, value]) => slotOf(KEYS[row], joined(id, KEYS[row].name), value, slot));
    slot.includes = tree.files?.slice(1).map(({ file }) => normalize(file)) ?? [];
    for (const { params, fields } of tree.files ?? []) {
      for (const { name, min, max, comment, value } of params) {
        const slider = min !== undefined && max !== undefined ? { least: min, most: max } : undefined;
        const own = { ...keyNamed("value"), type: "PARAM", group: "param", name, label: name, help: comment, slider };
        slot.params.push(slotOf(own, joined(id, `params.${name}`), value));
      }
      for (const field of fields) {
        const name = String(field.at.at(-1));
        slot.fields.push(slotOf({ ...keyNamed("base"), name, label: name }, joined(id, `fields.${name}`), field, slot));
      }
    }
  }
  return slot;
}

/** A param takes the control of the first key that uses it, within its own ends. */
function adoptUses(root: Slot): Slot {
  const slots = allSlots(root);
  for (const param of slots.flatMap(({ params }) => params)) {
    const use = slots.find(({ place }) => samePlace(place, param.place));
    for (const part of use ? [param, ...param.inner] : []) {
      const { name, help, slider } = param.key;
      const { key } = use as Slot;
      const ends = slider
        ? { ...slider, isLogarithmic: key.slider?.isLogarithmic && slider.least > 0, isWhole: key.slider?.isWhole }
        : key.slider;
      part.key = {
        ...key,
        name,
        label: part.key.label,
        help: help || key.help,
        slider: ends,
        group: "param",
        required: true,
      };
    }
  }
  return root;
}

export const rootOf = (tree: Tree): Slot => adoptUses(slotOf(keyNamed("base"), "", tree));
