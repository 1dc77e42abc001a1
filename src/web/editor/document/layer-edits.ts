// Adding, removing and moving layers. A layer moves as text, with its comments. Undefined means that it cannot be done.
import { addName } from "./edits.ts";
import { insert, print, printList, printObject, put, remove } from "./json-text.ts";
import type { Json } from "./json-text.ts";
import { KEYS, plain } from "./keys.ts";
import { kindOf, stepsOf } from "./outline.ts";
import type { Layer } from "./outline.ts";
import { editAt, membersAt, outside, sourceAt, within } from "./project.ts";
import type { Place, Project } from "./project.ts";
import { isObject, slotNamed } from "./tree.ts";
import type { Slot } from "./tree.ts";

/** The project after an edit, and the place of the step or field to select in it. */
export type LayerEdit = { project: Project; select: Place } | undefined;
/** A place in a field's stack: before the step with this index. */
export type Gap = { field: Slot; index: number };

type Member = [key: string, source: string];

const VOLUME_KEYS = [
  ...KEYS.filter(({ group }) => group === "volume").map(({ name }) => name),
  "colours",
  "$schema",
  "comment",
  "params",
];

const isInside = (inner: Place, outer: Place): boolean =>
  inner.file === outer.file && outer.path.every((step, i) => step === inner.path[i]);
const stepsAt = (field: Slot): Place => slotNamed(field, "steps")?.at ?? within(field.at, "steps");

/** A key on each line, since a layer grows. */
const layerOf = (top: string): string => printObject(Object.entries({ blend: '"normal"', top }), 0);

/** A number or a formula becomes an object, which can have a name and steps. */
export const asObject = (project: Project, field: Slot): Project =>
  isObject(field)
    ? project
    : editAt(
        project,
        field.at,
        put,
        printObject([["formula", sourceAt(project, field.at).replace(/^[^"].*/, '"$&"')]]),
      );

/** The members that make a field what it is before its steps. Those of the volume stay at the top level. */
function baseOf(project: Project, field: Slot): Member[] {
  const staying = ["steps", ...(field.parent ? [] : VOLUME_KEYS)];
  return membersAt(asObject(project, field), field.at).filter(([key]) => !staying.includes(plain(key)));
}

/** Puts `added` where the first of the keys `removed` stood. */
function exchange(project: Project, object: Place, removed: string[], added: Member[]): Project {
  const first = membersAt(project, object).findIndex(([name]) => removed.includes(name));
  // The new ones go in first and copy the layout of the old ones. Until those are gone, a mark keeps the names apart.
  added.forEach(
    ([key, source], i) =>
      (project = editAt(project, within(object, `\0${key}`), insert, source, Math.max(first, 0) + i)),
  );
  for (const key of removed) project = editAt(project, within(object, key), remove);
  return editAt(project, object, (text) => text.replaceAll('"\\u0000', '"'));
}

/** Gives a field another start in place of the keys `removed`. One whose keys would clash becomes a named field. */
function restart(project: Project, field: Slot, removed: Member[], start: Slot): Project {
  const names = removed.map(([key]) => key);
  const staying = membersAt(project, field.at)
    .map(([key]) => plain(key))
    .filter((key) => !names.map(plain).includes(key));
  const added = membersAt(asObject(project, start), start.at);
  const clashes = added.some(
    ([key]) => staying.includes(plain(key)) || (!field.parent && ["preset", "tile"].includes(plain(key))),
  );
  const [named, name] = clashes
    ? addName(project, field.at.file, "fields", "base", sourceAt(project, start.at))
    : [project, ""];
  return exchange(asObject(named, field), field.at, names, clashes ? [["use", print(name)]] : added);
}

function insertStep(project: Project, { field, index }: Gap, source: string): NonNullable<LayerEdit> {
  const list = stepsAt(field);
  const edited =
    stepsOf(field).length > 0
      ? editAt(project, within(list, index), insert, source)
      : editAt(asObject(project, field), list, put, printList([source]));
  return { project: edited, select: within(list, index) };
}

function removeStep(project: Project, step: Place, count: number): Project {
  return editAt(project, count > 1 ? step : outside(step), remove);
}

/** The gap over a row in the stack that holds it. A row that is in none has its own. */
export function gapOver({ kind, step, field }: Layer): Gap | undefined {
  if (step?.parent?.parent) return { field: step.parent.parent, index: step.parent.inner.indexOf(step) + 1 };
  return field && { field, index: kind === "base" ? 0 : stepsOf(field).length };
}

/** Lays a field over a row, or adds it as a channel. */
export function addLayer(project: Project, layer: Layer, field: Record<string, Json>): LayerEdit {
  const [gap, channels] = [gapOver(layer), slotNamed(layer.field, "channels")];
  if (!channels?.isSet) return gap && insertStep(project, gap, layerOf(print(field)));
  const select = within(channels.at, channels.inner.length);
  return { project: editAt(project, select, insert, print(field)), select };
}

/** Over a layer it adjusts that layer alone. Over any other row it adjusts all that lies under it. */
export function addAdjustment(project: Project, layer: Layer, step: Record<string, Json>): LayerEdit {
  const gap =
    layer.kind === "layer" && layer.field ? { field: layer.field, index: stepsOf(layer.field).length } : gapOver(layer);
  return gap && insertStep(project, gap, print(step));
}

export function duplicateLayer(project: Project, layer: Layer): LayerEdit {
  const { step, field } = layer;
  const gap = gapOver(layer);
  if (step) return gap && insertStep(project, gap, sourceAt(project, step.at));
  return gap && field && insertStep(project, gap, layerOf(printObject(baseOf(project, field))));
}

/** Its name and its steps stay. */
export function replaceLayer(project: Project, { step, field }: Layer, start: Record<string, Json>): LayerEdit {
  const added = Object.entries(start).map(([key, value]): Member => [key, print(value)]);
  const removed = field
    ? baseOf(project, field)
        .map(([key]) => key)
        .filter((key) => plain(key) !== "name")
    : [];
  return field && { project: exchange(asObject(project, field), field.at, removed, added), select: (step ?? field).at };
}

/** Moves a field into `fields`, so that other layers and formulas can use it. */
export function nameLayer(project: Project, { kind, title, step, field }: Layer): LayerEdit {
  if (!field || kind === "named") return undefined;
  const isWhole = kind !== "base" && field.parent !== undefined;
  const base = baseOf(project, field);
  const [named, name] = addName(
    project,
    field.at.file,
    "fields",
    title,
    isWhole ? sourceAt(project, field.at) : printObject(base),
  );
  const use = isWhole
    ? editAt(named, field.at, put, print({ use: name }))
    : exchange(
        named,
        field.at,
        base.map(([key]) => key),
        [["use", print(name)]],
      );
  return { project: use, select: (step ?? field).at };
}

export function removeLayer(project: Project, { kind, step, field }: Layer): LayerEdit {
  const holder = (step ?? field)?.parent;
  if (step && holder?.parent)
    return { project: removeStep(project, step.at, holder.inner.length), select: holder.parent.at };
  const top = slotNamed(stepsOf(field)[0], "top");
  if (kind === "base" && field && top?.parent && top.at.file === field.at.file) {
    const edited = restart(project, field, baseOf(project, field), top);
    return { project: removeStep(edited, top.parent.at, stepsOf(field).length), select: field.at };
  }
  if (!field || !holder || kind === "base") return undefined;
  const other = slotNamed(holder, { top: "base", base: "top" }[field.key.name] ?? "");
  if (other && kind !== "named" && other.at.file === holder.at.file && kindOf(holder)) {
    const blend = membersAt(project, holder.at).filter(([key]) =>
      ["blend", "base", "top", "opacity"].includes(plain(key)),
    );
    return { project: restart(project, holder, blend, other), select: holder.at };
  }
  const owner = field.isItem || field.key.name === "by" ? (holder.parent ?? holder) : holder;
  if (field.isItem && field.key.fallback !== undefined)
    return { project: editAt(project, field.at, put, print(field.key.fallback)), select: owner.at };
  // A warp goes with its `by`.
  return {
    project: editAt(project, field.key.name === "by" && kind !== "named" ? holder.at : field.at, remove),
    select: owner.at,
  };
}

/** Where a place is once the item at `changed` has come or gone. */
function shifted(place: Place, changed: Place, by: number): Place {
  const depth = changed.path.length - 1;
  const moves = isInside(place, outside(changed)) && Number(place.path[depth]) >= Number(changed.path[depth]);
  return moves ? { ...place, path: place.path.map((step, i) => (i === depth ? Number(step) + by : step)) } : place;
}

/** Names and paths are local to a file, so a step stays in its own. */
export function moveStep(project: Project, step: Slot | undefined, gap: Gap | undefined): LayerEdit {
  if (!step?.parent || !gap || stepsAt(gap.field).file !== step.at.file || isInside(gap.field.at, step.at))
    return undefined;
  const added = insertStep(project, gap, sourceAt(project, step.at));
  const old = shifted(step.at, added.select, 1);
  const count = step.parent.inner.length + Number(step.parent.parent === gap.field);
  return { project: removeStep(added.project, old, count), select: shifted(added.select, old, -1) };
}

/** Swaps two fields, of which the second may be the base that the first lies on. */
export function swapFields(project: Project, moved: Slot, other: Slot): LayerEdit {
  if (moved.at.file !== other.at.file) return undefined;
  const [first, second] = [sourceAt(project, moved.at), sourceAt(project, other.at)];
  if (isInside(moved.at, other.at)) {
    const base = baseOf(project, other);
    return {
      project: editAt(restart(project, other, base, moved), moved.at, put, printObject(base)),
      select: other.at,
    };
  }
  return isInside(other.at, moved.at)
    ? undefined
    : { project: editAt(editAt(project, moved.at, put, second), other.at, put, first), select: other.at };
}

/** Puts a row over another, or under it. A base or a channel changes places with the row instead. */
export function dropLayer(project: Project, moved: Layer, target: Layer | undefined, isOver: boolean): LayerEdit {
  if (!target || target === moved) return undefined;
  if (moved.kind === "base") {
    const swapped =
      target.kind === "layer" && target.parent === moved.parent ? dropLayer(project, target, moved, false) : undefined;
    return swapped && target.step && { ...swapped, select: target.step.at };
  }
  const isSibling = moved.parent !== undefined && moved.parent === target.parent;
  if (!moved.step || (target.kind === "base" && !isOver))
    return moved.field && target.field && isSibling ? swapFields(project, moved.field, target.field) : undefined;
  const gap = gapOver(target);
  return moveStep(
    project,
    moved.step,
    gap && { ...gap, index: gap.index - Number(!isOver && target.step !== undefined) },
  );
}

/** Up for -1. At the end of its stack, a step goes on into the one outside. */
export function moveLayer(project: Project, layer: Layer, by: number): LayerEdit {
  const siblings = layer.parent?.children ?? [];
  const neighbour = siblings[siblings.indexOf(layer) + by] as Layer | undefined;
  return dropLayer(project, layer, neighbour ?? (layer.parent?.step && layer.parent), by < 0);
}
