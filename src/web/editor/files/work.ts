// A piece of work: a project, the volumes that it reads, and what is known of its files outside the editor.
import { decodeBase64 } from "#page/voxels.js";
import { textOf } from "../document/project.ts";
import type { Project } from "../document/project.ts";
import type { Subject } from "../engine/jobs.ts";
import { decode, encodeBase64 } from "./encoding.ts";

export type TextFile = [path: string, text: string];

/** A preset as it was opened, or last saved. */
export interface Original {
  text: string;
  /** In base64. */
  bytes: string;
  /** False for one from the gallery or a link. */
  isOnDisk: boolean;
}

/** How it went when the program last read a preset or a volume. */
export interface Reading {
  path: string;
  /** Of a volume. */
  hint?: string;
  error?: string;
  isMissing?: boolean;
  /** Each file that it looked at, with a stamp that changes when the file does. */
  stamps: [file: string, stamp: string][];
}

export interface Work {
  /** Another for each opening. */
  readonly id: number;
  readonly project: Project;
  readonly volumes: Subject["volumes"];
  readonly originals: ReadonlyMap<string, Original>;
  /** By a preset's path, or a volume's key. */
  readonly readings: ReadonlyMap<string, Reading>;
  /** What the disk holds now, where the editor has unsaved changes too. */
  readonly conflicts: ReadonlyMap<string, Original>;
  /** The address of the page of `noisebake edit` that came with this preset and its volumes, if one did. */
  readonly home?: string;
}

let openings = 0;

/** A copy of the map with one key set, or removed for undefined. */
export function put<Value>(map: ReadonlyMap<string, Value>, key: string, value?: Value): ReadonlyMap<string, Value> {
  if (map.get(key) === value) return map;
  const copy = new Map(map);
  if (value === undefined) copy.delete(key);
  else copy.set(key, value);
  return copy;
}

export function originalOf(bytes: Uint8Array, isOnDisk: boolean): Original {
  return { text: decode(bytes).text, bytes: encodeBase64(bytes), isOnDisk };
}

export const newOriginal = (text: string): Original => originalOf(new TextEncoder().encode(text), false);

export function emptyWork(root: string): Work {
  const [files, volumes, originals, readings, conflicts] = Array.from({ length: 5 }, () => new Map());
  return { id: ++openings, project: { root, files }, volumes, originals, readings, conflicts };
}

/** Takes a file as what the editor's text started from. */
export function withOriginal(work: Work, path: string, original: Original | undefined): Work {
  return { ...work, originals: put(work.originals, path, original), conflicts: put(work.conflicts, path) };
}

/** Takes a file as the editor's text too, or drops it for undefined. */
export function withFile(work: Work, path: string, original: Original | undefined): Work {
  const files = put(work.project.files, path, original?.text);
  const project = files === work.project.files ? work.project : { ...work.project, files };
  return { ...withOriginal(work, path, original), project };
}

/** In the encoding that the file came in. */
export function bytesToSave({ project, originals }: Work, path: string): Uint8Array<ArrayBuffer> {
  return decode(decodeBase64(originals.get(path)?.bytes ?? "")).encode(textOf(project, path));
}

export function isOnDisk({ originals, readings }: Work, path: string): boolean {
  return originals.get(path)?.isOnDisk === true && !readings.get(path)?.isMissing;
}

/** Those that hold typing which exists nowhere else. */
export function changedFiles({ project, originals }: Work): string[] {
  return [...project.files].flatMap(([path, text]) => (text === originals.get(path)?.text ? [] : [path]));
}

export function isTextFiles(value: unknown): value is TextFile[] {
  const isPair = (file: unknown): boolean =>
    Array.isArray(file) && file.length === 2 && file.every((part) => typeof part === "string");
  return Array.isArray(value) && value.length > 0 && value.every(isPair);
}
