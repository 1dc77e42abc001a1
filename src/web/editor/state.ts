// What the editor is showing. The text is the only truth: the outline, the controls and the picture all follow from it.
import { batch, computed, signal } from "@preact/signals";
import { History } from "./document/history.ts";
import { parse } from "./document/json-text.ts";
import type { LayerEdit } from "./document/layer-edits.ts";
import { mend } from "./document/mending.ts";
import type { Mended } from "./document/mending.ts";
import { allLayers, outlineOf } from "./document/outline.ts";
import { textOf } from "./document/project.ts";
import type { Place, Project } from "./document/project.ts";
import { treeOf } from "./document/reader.ts";
import { allSlots, samePlace } from "./document/tree.ts";
import type { Slot } from "./document/tree.ts";
import type { Report, Subject } from "./engine/jobs.ts";
import { changedFiles, isOnDisk, put } from "./files/work.ts";
import type { Reading, Work } from "./files/work.ts";

interface Step {
  project: Project;
  selected: string;
  aside: Mended["aside"];
}

const NO_PROJECT: Project = { root: "", files: new Map() };
const NO_VOLUMES: Subject["volumes"] = new Map();
const NO_REPORT: Report = { messages: [], info: undefined, presets: [], missingVolumes: [] };
const NOTICE_MILLISECONDS = 6000;

/** True until the page knows what it opens on. */
export const isStarting = signal(true);
/** Undefined in the gallery. */
export const work = signal<Work | undefined>(undefined);
export const project = computed(() => work.value?.project ?? NO_PROJECT);
export const volumes = computed(() => work.value?.volumes ?? NO_VOLUMES);
/** What the engine has said of the latest text. */
export const report = signal(NO_REPORT);

export const missingFiles = computed((): Pick<Reading, "path" | "hint">[] => [
  ...report.value.presets.filter((path) => !project.value.files.has(path)).map((path) => ({ path })),
  ...report.value.missingVolumes,
]);

/** The files that were changed, and those in use that are not on disk. */
export const unsavedFiles = computed(() => {
  const open = work.value;
  if (!open) return [];
  const isUsed = (path: string): boolean =>
    path === open.project.root || !report.value.info || report.value.presets.includes(path);
  const changed = changedFiles(open);
  return [...open.project.files.keys()].filter(
    (path) => changed.includes(path) || (!isOnDisk(open, path) && isUsed(path)),
  );
});

const selectedId = signal("");
/** Whether the picture is of the selected layer alone, or of the whole preset. */
export const solo = signal(false);
/** The rows that the user has opened or closed. */
export const folding = signal<ReadonlyMap<string, boolean>>(new Map());
/** What the control under the pointer does. */
export const help = signal("");

/** A place that the text should show. */
export const revealed = signal<{ file: string; line: number; column: number } | undefined>(undefined);
export const textOpen = signal(false);
/** The one panel that a narrow window has room for. */
export const panel = signal<"layers" | "controls" | "text">("controls");
export const notice = signal<{ text: string; isError: boolean } | undefined>(undefined);

let history = new History<Step>();
let lastTree: Slot | undefined;
let aside: Mended["aside"] = new Map();
let noticeTimer: number | undefined;

const parsedTree = computed(() => {
  const root = work.value && treeOf(project.value);
  const files = root ? allSlots(root).flatMap(({ includes }) => includes) : [];
  const isBroken = (file: string): boolean =>
    project.value.files.has(file) && parse(textOf(project.value, file)).broken;
  return [project.value.root, ...files].some(isBroken) ? undefined : root;
});

/** While the JSON is broken, the controls show the last text that was not, and must not edit. */
export const broken = computed(() => parsedTree.value === undefined);
export const tree = computed(() => (lastTree = parsedTree.value ?? lastTree));
/** The whole preset, and then its named fields. */
export const outline = computed(() => (tree.value ? outlineOf(tree.value) : []));
export const layers = computed(() => outline.value.flatMap(allLayers));
export const selected = computed(() => layers.value.find(({ id }) => id === selectedId.value) ?? outline.value.at(0));
export const shownField = computed(() => (solo.value ? (selected.value?.shows ?? "") : ""));

export const canUndo = computed(() => work.value !== undefined && history.canUndo);
export const canRedo = computed(() => work.value !== undefined && history.canRedo);

export function openWork(opened: Work | undefined): void {
  history = new History();
  lastTree = undefined;
  aside = new Map();
  batch(() => {
    work.value = opened;
    selectedId.value = help.value = "";
    solo.value = false;
    folding.value = new Map();
    report.value = NO_REPORT;
    revealed.value = undefined;
  });
}

/** An earlier step, with the files that have come, gone or been renamed since. */
function carriedOver(step: Project, before: Project, after: Project): Project {
  const moved = ({ root, files }: Project): Project["files"] =>
    root === after.root ? files : put(put(files, root), after.root, files.get(root));
  const old = moved(before);
  let files = moved(step);
  for (const path of new Set([...old.keys(), ...after.files.keys()]))
    if (old.get(path) !== after.files.get(path)) files = put(files, path, after.files.get(path));
  return { root: after.root, files };
}

/** For what has happened outside the editor, which undo must not take back. It does nothing if the work was closed. */
export function updateWork(id: number | undefined, update: (now: Work) => Work): void {
  const before = work.value;
  if (!before || before.id !== id) return;
  const after = update(before);
  if (after.project !== before.project)
    history.rewrite((step) => ({ ...step, project: carriedOver(step.project, before.project, after.project) }));
  batch(() => {
    if (after.project.root !== before.project.root) report.value = NO_REPORT;
    work.value = after;
  });
}

export function select(id: string): void {
  selectedId.value = id;
}

const now = (): Step => ({ project: project.value, selected: selectedId.value, aside });

function goTo(step: Step | undefined): void {
  batch(() => {
    if (!step || !work.value) return;
    work.value = { ...work.value, project: step.project };
    aside = step.aside;
    select(step.selected);
  });
}

/** Changes in a row with the same `gesture` are undone together, until endGesture(). */
export function change(edit: (project: Project) => Project, gesture?: string): void {
  const edited = edit(project.value);
  if (edited === project.value) return;
  history.record(now(), gesture);
  goTo({ ...now(), project: edited });
}

export const canEdit = (apply: (project: Project) => Project, slot?: Slot): boolean =>
  typeof mend(project.value, apply(project.value), slot) !== "string";

/** A control's change, with whatever else it needs. False if it would break the preset. A drag or typing `isPartial`. */
export function edit(apply: (project: Project) => Project, slot?: Slot, isPartial = false): boolean {
  const result = mend(project.value, apply(project.value), slot, aside);
  if (typeof result === "string") {
    if (isPartial) help.value = result;
    else tell(`That cannot be done: ${result}.`);
    return false;
  }
  change(() => result.project, isPartial ? slot?.id : undefined);
  aside = slot ? result.aside : new Map();
  if (result.notes.length > 0) tell(result.notes.join(" "));
  return true;
}

/** Once the panels have followed a change, scrolls to what it has made and gives that the focus. */
function show(selector: string, focused: string): void {
  setTimeout(() => {
    const found = document.querySelector(selector);
    found?.scrollIntoView({ block: "nearest" });
    (found?.matches(focused) ? (found as HTMLElement) : found?.querySelector<HTMLElement>(focused))?.focus();
  });
}

export const showControl = (id: string): void =>
  show(`#inspector [data-key="${CSS.escape(id)}"]`, "input, select, .jump, .handle");

/** Selects the row of a step or a field. */
export function selectAt(place: Place): void {
  const layer = layers.value.find(({ step, field }) => [step, field].some((slot) => slot && samePlace(slot.at, place)));
  select(layer?.id ?? "");
  show("[role=treeitem][aria-selected=true]", "[role=treeitem]");
}

export function changeLayers(made: LayerEdit): boolean {
  if (!made) tell("That cannot be done to this layer.");
  return batch(() => made !== undefined && edit(() => made.project) && (selectAt(made.select), true));
}

/** A box for text changes the preset only when it is left. This takes what is in it now. */
export function finishTyping(): void {
  const box = document.activeElement;
  if (box instanceof HTMLInputElement && box.type === "text" && box.value !== box.defaultValue)
    box.dispatchEvent(new Event("change"));
}

export const endGesture = (): void => history.endGesture();
export const undo = (): void => goTo(history.undo(now()));
export const redo = (): void => goTo(history.redo(now()));

export function reveal(file: string, line: number, column: number): void {
  batch(() => {
    textOpen.value = true;
    panel.value = "text";
    revealed.value = { file, line, column };
  });
}

export function tell(text: string, isError = false): void {
  notice.value = { text, isError };
  clearTimeout(noticeTimer);
  if (!isError) noticeTimer = setTimeout(() => (notice.value = undefined), NOTICE_MILLISECONDS);
}

export function tellError(error: unknown): void {
  tell(error instanceof Error ? error.message : String(error), true);
}
