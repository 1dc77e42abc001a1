// Save: the preset, each included one that was changed, and the shipped ones that it needs beside it to bake.
import { signal } from "@preact/signals";
import { decodeBase64 } from "#page/voxels.js";
import { nodeAt } from "../document/json-text.ts";
import { nameOf, textOf, withText } from "../document/project.ts";
import { change, finishTyping, project, tell, unsavedFiles, updateWork, work } from "../state.ts";
import { bake, bakesOnSave } from "./baking.ts";
import { catchUp, inTurn, readAgain } from "./following.ts";
import { freeName } from "./opening.ts";
import { FOLDER } from "./page.ts";
import { Refusal, readFile, writePreset } from "./program.ts";
import { download } from "./transfer.ts";
import { bytesToSave, originalOf, put, withFile, withOriginal } from "./work.ts";
import type { Original, Work } from "./work.ts";

/** The question of Save as, while it is open. */
export const naming = signal<{ name: string; answer: (name: string | undefined) => void } | undefined>(undefined);
/** A conflict that the user has put off. Its dialog stays closed until they save. */
export const postponed = signal<Original | undefined>(undefined);

const pathsToSave = (): string[] => (unsavedFiles.value.length > 0 ? unsavedFiles.value : [project.value.root]);

/** The text stays as it is, since the user may have gone on typing. */
function markSaved(saved: Work, path: string): void {
  const original = { ...originalOf(bytesToSave(saved, path), true), text: textOf(saved.project, path) };
  updateWork(saved.id, (now) => ({ ...withOriginal(now, path, original), readings: put(now.readings, path) }));
}

export function downloadFiles(): void {
  finishTyping();
  const [saved, paths] = [work.value, pathsToSave()];
  if (!saved) return;
  for (const path of paths) download(path, bytesToSave(saved, path));
  // With a folder, only the folder counts.
  for (const path of FOLDER ? [] : paths) markSaved(saved, path);
  const describe = (path: string): string => (path === nameOf(path) ? path : `${nameOf(path)} (for ${path})`);
  tell(`Downloaded ${paths.map(describe).join(", ")}.`);
}

/** False if the disk holds something that the user has not seen. Call it in turn. */
async function writeFiles(saved: Work, paths: string[]): Promise<boolean> {
  for (const path of paths) {
    const seen = saved.originals.get(path);
    try {
      await writePreset(path, bytesToSave(saved, path), decodeBase64(seen?.isOnDisk ? seen.bytes : ""));
    } catch (error) {
      if (error instanceof Refusal && error.isConflict) await readAgain(saved.id, { path });
      if (work.value?.conflicts.has(path)) return false;
      throw new Error(`${path} was not saved. ${(error as Error).message}`, { cause: error });
    }
    markSaved(saved, path);
  }
  return true;
}

/** `done` is what has been saved already. */
function writeUnsaved(done: string[] = []): Promise<boolean> {
  const id = work.value?.id;
  postponed.value = undefined;
  return inTurn(async () => {
    await catchUp();
    const [saved, paths] = [work.value, done.length > 0 ? unsavedFiles.value : pathsToSave()];
    if (!saved || saved.id !== id || saved.conflicts.size > 0 || !(await writeFiles(saved, paths))) return false;
    const keepsOutputs = done.length > 0 && nodeAt(textOf(saved.project, saved.project.root), ["outputs"]);
    tell(`Saved ${[...done, ...paths].join(", ")}.${keepsOutputs ? " Its outputs have kept their names." : ""}`);
    return true;
  });
}

function renamed(old: Work, name: string, original: Original): Work {
  const rest = withOriginal(withFile(old, old.project.root, undefined), name, original);
  return {
    ...rest,
    project: { root: name, files: put(rest.project.files, name, textOf(old.project, old.project.root)) },
  };
}

/** The file that was open stays as it is on disk. */
async function writeUnder(name: string): Promise<boolean> {
  const isWritten = await inTurn(async () => {
    const saved = work.value;
    if (!saved) return false;
    const { root, files } = saved.project;
    if (name !== root && files.has(name)) throw new Error(`This preset includes ${name}, so it needs another name.`);
    const there = await readFile({ path: name });
    if (there.error && !there.isMissing) throw new Error(there.error);
    if (!there.error && !confirm(`${name} exists already. Replace it?`)) return false;
    const bytes = bytesToSave(saved, root);
    await writePreset(name, bytes, decodeBase64(there.bytes ?? ""));
    const original = { ...originalOf(bytes, true), text: textOf(saved.project, root) };
    updateWork(saved.id, (now) => ({ ...renamed(now, name, original), readings: put(now.readings, name) }));
    return true;
  });
  return isWritten && writeUnsaved([name]);
}

async function askAndWrite(): Promise<boolean> {
  const suggested = await freeName(nameOf(project.value.root));
  const name = await new Promise<string | undefined>((answer) => (naming.value = { name: suggested, answer }));
  naming.value = undefined;
  return name !== undefined && writeUnder(/\.json$/i.test(name) ? name : `${name}.json`);
}

function write(): Promise<boolean> {
  return work.value?.originals.get(project.value.root)?.isOnDisk ? writeUnsaved() : askAndWrite();
}

async function saveBy(method: () => Promise<boolean>, bakes = bakesOnSave.value): Promise<void> {
  finishTyping();
  if (work.value && (await method()) && bakes) await bake();
}

export const save = async (): Promise<void> => (FOLDER ? saveBy(write) : downloadFiles());
export const saveAs = (): Promise<void> => saveBy(askAndWrite);
export const saveAndBake = (): Promise<void> => saveBy(write, true);
export const duplicate = (): Promise<void> =>
  saveBy(async () => writeUnder(await freeName(nameOf(project.value.root))), false);

/** Ends a conflict. Undo brings back a text that gave way. */
export async function settleConflict(path: string, theirs: Original, keepsMine: boolean): Promise<void> {
  updateWork(work.value?.id, (now) => withOriginal(now, path, theirs));
  if (keepsMine) await save();
  else change((edited) => withText(edited, path, theirs.text));
}

/** Goes back to the files as they were opened or saved, in one step of undo. */
export function revert(): void {
  const originals = [...(work.value?.originals ?? [])];
  change((edited) => originals.reduce((reverted, [path, { text }]) => withText(reverted, path, text), edited));
}
