// What the program has read for the page, and how that enters a piece of work. See src/server/bundle.c.
import { decodeBase64 } from "#page/voxels.js";
import { normalize } from "../document/project.ts";
import { volumeKey } from "../engine/jobs.ts";
import { emptyWork, originalOf, put, withFile, withOriginal } from "./work.ts";
import type { Original, Reading, Work } from "./work.ts";

export interface Entry extends Reading {
  /** In base64, unless there is an error: a preset's file, or a volume's voxels. */
  bytes?: string;
  layout?: number[];
}

export const keyOf = ({ path, hint }: Pick<Reading, "path" | "hint">): string =>
  hint === undefined ? path : volumeKey({ path, hint });

/** The disk is followed unless that would lose something. */
function withPreset(work: Work, path: string, found: Original | undefined): Work {
  const [mine, original] = [work.project.files.get(path), work.originals.get(path)];
  const seen = original?.isOnDisk ? original.text : undefined;
  const isUntouched = mine === undefined || mine === seen;
  if (!found)
    return isUntouched && path !== work.project.root
      ? withFile(work, path, undefined)
      : withOriginal(work, path, original);
  if (isUntouched || mine === found.text) return withFile(work, path, found);
  if (found.text === seen) return withOriginal(work, path, found);
  return { ...work, conflicts: put(work.conflicts, path, found) };
}

export function withEntry(work: Work, { bytes: base64, layout, ...rest }: Entry): Work {
  const reading = { ...rest, path: normalize(rest.path) };
  const { path, hint } = reading;
  const bytes = base64 === undefined ? undefined : decodeBase64(base64);
  work = { ...work, readings: put(work.readings, keyOf(reading), reading) };
  if (hint === undefined) return withPreset(work, path, bytes && originalOf(bytes, true));
  return { ...work, volumes: put(work.volumes, keyOf(reading), bytes && { path, hint, bytes, layout }) };
}

/** The first entry is the root. Throws if that could not be read. */
export function workOf(entries: Entry[]): Work {
  if (entries[0].error) throw new Error(entries[0].error);
  return entries.reduce(withEntry, emptyWork(normalize(entries[0].path)));
}
