// A preset as a stack of rows: each field's steps from the last down, and under them what it starts from.
import { isAdjustment, takesField } from "./keys.ts";
import { stemOf } from "./project.ts";
import { isObject, joined, slotNamed } from "./tree.ts";
import type { Slot } from "./tree.ts";

export interface Layer {
  id: string;
  /** A "field" is the whole preset, or one that a key holds. A "base" is a field before its steps. */
  kind: "field" | "named" | "base" | "layer" | "adjustment";
  title: string;
  /** What it is made of, or what it is for. */
  detail: string;
  /** The key path of its picture, as the baker takes it. */
  shows: string;
  step?: Slot;
  field?: Slot;
  /** The object with its blend mode and its opacity. */
  blend?: Slot;
  parent?: Layer;
  children: Layer[];
}

const setIn = (object: Slot | undefined): Slot[] => object?.inner.filter(({ isSet }) => isSet) ?? [];
const textOf = (slot: Slot | undefined): string => (typeof slot?.data === "string" ? slot.data : "");

export const kindOf = (field: Slot | undefined): Slot | undefined => setIn(field).find(({ key }) => key.isKind);
export const stepsOf = (field: Slot | undefined): Slot[] => slotNamed(field, "steps")?.inner ?? [];
export const allLayers = (layer: Layer): Layer[] => [layer, ...layer.children.flatMap(allLayers)];

/** Whether a slot holds a field that has a row. A number or a formula in an optional key is only a control. */
export function holdsLayer(slot: Slot): boolean {
  const { key, data, isSet } = slot;
  return (
    takesField(key) &&
    isSet &&
    !Array.isArray(data) &&
    (isObject(slot) || key.name === "base" || key.name === "top" || key.name === "channels")
  );
}

/** Such as "simplex noise" or "sphere". */
function sourceOf(field: Slot): string {
  const kind = kindOf(field);
  if (field.includes.length > 0) return stemOf(field.includes[0]);
  if (!isObject(field)) return typeof field.data === "string" ? field.data : "even grey";
  return `${textOf(kind)} ${["noise", "blend", "channels"].includes(kind?.key.name ?? "") ? kind?.key.name : ""}`.trim();
}

/** The fields that an object's keys hold, with the top of a blend above its base. */
function operandsOf(object: Slot | undefined): Layer[] {
  const found = (slot: Slot): Slot[] =>
    holdsLayer(slot) ? [slot] : slot.key.type === "STEPS" ? [] : slot.inner.flatMap(found);
  const slots = setIn(object)
    .flatMap(found)
    .sort((a, b) => Number(b.key.name === "top") - Number(a.key.name === "top"));
  return slots.map((slot) => {
    const role = slot.isItem ? slot.key.label : slot.key.name === "by" ? "warp" : slot.key.label;
    const layer = layerOf(slot, { kind: "field", blend: slot.key.name === "top" ? object : undefined });
    return slot.key.name === "top" || slot.key.name === "base"
      ? layer
      : { ...layer, title: textOf(slotNamed(slot, "name")) || role.toLowerCase(), detail: sourceOf(slot) };
  });
}

function stepLayer(step: Slot): Layer {
  const [name, top] = [textOf(slotNamed(step, "name")), slotNamed(step, "top")];
  const inside = operandsOf(step).filter(({ field }) => field !== top);
  if (top?.isSet) {
    const layer = layerOf(top, { id: step.id, kind: "layer", step, blend: step });
    return { ...layer, title: name || layer.title, detail: sourceOf(top), children: [...inside, ...layer.children] };
  }
  const keys = setIn(step).filter(({ key }) => isAdjustment(key) || key.isKind);
  const detail = keys.map((slot) => textOf(slot) || slot.key.label.toLowerCase()).join(", ") || "nothing";
  return {
    id: step.id,
    kind: "adjustment",
    title: name || detail,
    detail: name ? detail : "adjustment",
    shows: step.id,
    step,
    children: inside,
  };
}

function layerOf(field: Slot, row: Partial<Layer> & Pick<Layer, "kind">): Layer {
  const [steps, source, name] = [stepsOf(field), sourceOf(field), textOf(slotNamed(field, "name"))];
  const own = {
    id: field.id,
    title: name || source,
    detail: name ? source : "",
    shows: field.id,
    field,
    children: operandsOf(field),
  };
  if (steps.length === 0) return { ...own, ...row };
  const id = joined(field.id, "steps");
  const base: Layer = { ...own, id, kind: "base", shows: id };
  return { ...own, children: [...steps.map(stepLayer).reverse(), base], ...row };
}

function withParents(layer: Layer, parent?: Layer): Layer {
  layer.parent = parent;
  for (const child of layer.children) withParents(child, layer);
  return layer;
}

/** The whole preset, and then the named fields of its top level. */
export function outlineOf(root: Slot): Layer[] {
  const result = layerOf(root, { kind: "field" });
  const named = root.fields.map((field) =>
    layerOf(field, { kind: "named", title: field.key.name, detail: sourceOf(field) }),
  );
  return [stepsOf(root).length > 0 ? { ...result, title: "Result", detail: "" } : result, ...named].map((layer) =>
    withParents(layer),
  );
}
