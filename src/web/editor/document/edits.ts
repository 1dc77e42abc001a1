// What the controls do to the text.
import { assign, insert, print, printObject, put, remove } from "./json-text.ts";
import type { Json } from "./json-text.ts";
import { plain, takesField } from "./keys.ts";
import { editAt, membersAt, outside, sourceAt, within } from "./project.ts";
import type { Project } from "./project.ts";
import { isObject, paramOf } from "./tree.ts";
import type { Slot } from "./tree.ts";

/** Items of a list that stand for params are written where those stand. */
export function setSlot(project: Project, slot: Slot, value: Json): Project {
  if (Array.isArray(value) && value.length === slot.inner.length && value.length > 0)
    return slot.inner.reduce((edited, item, index) => setSlot(edited, item, value[index] as Json), project);
  return editAt(project, slot.place, assign, value);
}

/** Writes in the key's own place, so a param that it named stays as others may need it. */
export const replaceSlot = (project: Project, slot: Slot, value: Json): Project =>
  editAt(project, slot.at, put, print(value));
export const clearSlot = (project: Project, slot: Slot): Project => editAt(project, slot.at, remove);

export const insertItem = (project: Project, list: Slot, index: number, value: Json): Project =>
  editAt(project, within(list.place, index), insert, print(value));

/** As text, with its params and comments. */
export function moveItem(project: Project, list: Slot, from: number, to: number): Project {
  const source = sourceAt(project, within(list.place, from));
  return from === to
    ? project
    : editAt(editAt(project, within(list.place, from), remove), within(list.place, to), insert, source);
}

/** Adds to the `params` or the `fields` of a file, under a name that is free there. */
export function addName(project: Project, file: string, list: string, stem: string, source: string): [Project, string] {
  const key = membersAt(project, { file, path: [] }).find(([name]) => plain(name) === list)?.[0];
  const place = { file, path: [key ?? list] };
  const taken = membersAt(project, place).map(([name]) => plain(name));
  stem =
    stem
      .toLowerCase()
      .replaceAll(/[^\p{L}\d]+/gu, "-")
      .replaceAll(/^[-\d]+|-$/g, "")
      .slice(0, 24) || "unnamed";
  let name = stem;
  for (let count = 2; taken.includes(plain(name)); count++) name = `${stem}-${count}`;
  if (key) return [editAt(project, within(place, name), put, source), name];
  return [editAt(project, place, insert, printObject([[name, source]]), 0), name];
}

export function makeParam(project: Project, slot: Slot, label: string): Project {
  const { slider } = slot.key;
  const value = slot.data ?? 0;
  const ends = slider &&
    typeof value === "number" && { min: Math.min(slider.least, value), max: Math.max(slider.most, value) };
  const [edited, name] = addName(project, slot.at.file, "params", label, print(ends ? { value, ...ends } : value));
  return replaceSlot(edited, slot, `$${name}`);
}

/** Whether its value is of a sort that a param can hold. */
export function canBeParam(slot: Slot): boolean {
  const isPlain = (data: Json | undefined): boolean =>
    Array.isArray(data)
      ? data.every((item) => typeof item === "number")
      : data !== undefined && typeof data !== "object";
  const isText =
    ["TEXT", "FORMULA", "INPUT_PATH"].includes(slot.key.type) ||
    (takesField(slot.key) && typeof slot.data === "string");
  return isPlain(slot.data) && !isText && !paramOf(slot) && !slot.formula && slot.key.group !== "param";
}

/** The other ways in which a slot's value may be written, by their labels. */
export function otherForms(slot: Slot): [string, Json][] {
  const { key, data, isItem } = slot;
  const first = (Array.isArray(data) ? data[0] : data) as Json | undefined;
  const number = [first, key.fallback, key.example].find((value) => typeof value === "number") ?? 0.5;
  const isList = Array.isArray(data);
  const isField = takesField(key) && (isItem || key.type === "FIELD" || key.takesOne === true) && key.group !== "param";
  const hasAxes =
    !isItem && (["TRIPLE", "SCALE", "SIZE"].includes(key.type) || (key.takesOne === true && takesField(key)));
  const forms: [string, Json, boolean][] = [
    [
      "One number",
      number,
      (typeof data !== "number" || !!slot.formula) &&
        (hasAxes || isField || !!slot.formula || (!isItem && ["SPAN", "OCTAVES"].includes(key.type))),
    ],
    [
      "A number for each axis",
      key.name === "rotate" ? [0, 0, number] : [number, number, number],
      hasAxes && (!isList || data.length < 3),
    ],
    ["From least to most", key.example ?? [number / 2, number], key.type === "SPAN" && !isItem && !isList],
    ["Fit", "fit", key.type === "SCALE" && !isItem && data !== "fit"],
    ["A list", [{ frequency: 4, amplitude: 1 }], key.type === "OCTAVES" && !isItem && !isList],
    ["A formula", `${number} * 1`, typeof data === "number" && !slot.formula && key.group !== "param"],
    ["A layer", { noise: "simplex" }, isField && !isObject(slot)],
  ];
  return forms.filter(([, , isOffered]) => isOffered).map(([label, value]) => [label, value]);
}

/** Takes a field's own adjustment out, and makes it the first of its steps. */
export function makeStep(project: Project, slot: Slot, steps: Slot): Project {
  const source = printObject([[slot.key.name, sourceAt(project, slot.at)]]);
  const edited = steps.isSet
    ? editAt(project, within(steps.at, 0), insert, source)
    : editAt(project, within(outside(slot.at), "steps"), put, `[${source}]`);
  return clearSlot(edited, slot);
}
