// Keeps a control's edit from breaking the preset. It does what else the edit needs, and puts the keys that are in its way
// aside, so that they come back when they can.
import { clearSlot, setSlot } from "./edits.ts";
import { put } from "./json-text.ts";
import { CONFLICTS } from "./keys.ts";
import { editAt, outside, sourceAt } from "./project.ts";
import type { Project } from "./project.ts";
import { errorsOf, treeOf } from "./reader.ts";
import { allSlots, samePlace, slotNamed } from "./tree.ts";
import type { Slot } from "./tree.ts";

export interface Mended {
  project: Project;
  /** What else was done, in sentences. */
  notes: string[];
  /** The texts of the keys that were put aside, by their ids. */
  aside: ReadonlyMap<string, string>;
}

const MOST_REPAIRS = 4;

const slotsOf = (project: Project): Slot[] => {
  const root = treeOf(project);
  return root ? allSlots(root) : [];
};
const slotAt = (project: Project, id: string): Slot | undefined => slotsOf(project).find((slot) => slot.id === id);
const clashes = (a: Slot, b: Slot): boolean =>
  CONFLICTS.some(
    ([one, other]) => [a, b].every(({ key }) => key.name === one || key.name === other) && a.key !== b.key,
  );

function putAside({ project, notes, aside }: Mended, slots: Slot[]): Mended {
  if (slots.length === 0) return { project, notes, aside };
  return {
    project: slots.reduce(clearSlot, project),
    notes: [...notes, `${slots.map(({ key }) => key.label).join(", ")}: put aside until that can apply again.`],
    aside: new Map([...aside, ...slots.map((slot) => [slot.id, sourceAt(project, slot.at)] as const)]),
  };
}

/** The keys beside an edited one, or beside the use of an edited param, that no longer have a meaning. */
function ruledOut(before: Project, after: Project, edited: Slot): Slot[] {
  const uses = slotsOf(before).filter(({ id, place }) => id === edited.id || samePlace(place, edited.place));
  const now = new Map(slotsOf(after).map((slot) => [slot.id, slot]));
  return uses.flatMap((use) =>
    (use.parent?.inner ?? []).filter((other) => {
      const isBeside = other.isSet && other !== use && !other.isItem && samePlace(outside(other.at), outside(use.at));
      const isLost = !now.get(other.id)?.isSet || now.get(other.id)?.key.group !== other.key.group;
      return isBeside && (isLost || (!use.isSet && clashes(use, other) && use.key.group === "volume"));
    }),
  );
}

/** Each is one small change that may mend an error. */
function repairs(state: Mended, edited: Slot | undefined): (() => Mended)[] {
  const { project, notes } = state;
  const set = (slot: Slot | undefined, value: string): (() => Mended)[] =>
    slot && (slot.id !== edited?.id || slot.key.name === "format")
      ? [
          () => ({
            ...state,
            project: setSlot(project, slot, value),
            notes: [...notes, `${slot.key.label} is now ${value}.`],
          }),
        ]
      : [];
  return errorsOf(project).flatMap(({ key, detail }) => {
    const blamed = slotAt(project, key);
    const object = blamed?.inner.length && !Array.isArray(blamed.data) ? blamed : blamed?.parent;
    const others =
      object?.inner.filter(
        (slot) => slot.isSet && !slot.isItem && !slot.key.required && !slot.key.isKind && slot.id !== edited?.id,
      ) ?? [];
    const [format, axes] = [/too few channels.*; use (\w+)/.exec(detail)?.[1], /"axes": "(\w+)"/.exec(detail)?.[1]];
    const named = others.filter(
      ({ key: { name } }) =>
        detail.includes(name) || (name === "lattice" && axes) || (name === "feature" && /"edge"/.test(detail)),
    );
    return [
      ...(format ? set(slotNamed(object, "format"), format) : []),
      ...(axes ? set(slotNamed(object, "axes"), axes) : []),
      ...named.map((slot) => () => putAside(state, [slot])),
    ];
  });
}

function bringBack(state: Mended, edited: Slot): Mended {
  for (const [id, source] of state.aside) {
    const slot = slotAt(state.project, id);
    if (!slot || slot.isSet || id === edited.id) continue;
    const project = editAt(state.project, slot.at, put, source);
    if (errorsOf(project).length > 0) continue;
    state = { ...state, project, aside: new Map([...state.aside].filter(([other]) => other !== id)) };
  }
  return state;
}

/** Gives the engine's message if the edit cannot work. A preset that was broken before takes any edit. */
export function mend(
  before: Project,
  after: Project,
  edited?: Slot,
  aside: Mended["aside"] = new Map(),
): Mended | string {
  let state: Mended = { project: after, notes: [], aside };
  if (errorsOf(before).length > 0) return state;
  if (edited && errorsOf(after).length > 0) state = putAside(state, ruledOut(before, after, edited));
  for (let count = 0; errorsOf(state.project).length > 0; count++) {
    const errors = errorsOf(state.project);
    const better =
      count < MOST_REPAIRS &&
      repairs(state, edited)
        .map((repair) => repair())
        .find(
          ({ project }) =>
            errorsOf(project)[0]?.detail !== errors[0].detail || errorsOf(project).length < errors.length,
        );
    if (!better) return (errorsOf(after)[0] ?? errors[0]).detail;
    state = better;
  }
  return edited ? bringBack(state, edited) : state;
}
