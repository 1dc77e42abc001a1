// Keeps the open work in step with the folder: reads what the preset has begun to name, and what has changed on disk.
import { computed, effect } from "@preact/signals";
import { report, updateWork, work } from "../state.ts";
import { keyOf, withEntry } from "./entries.ts";
import { isGone, readFile, readStamps } from "./program.ts";
import type { Reading, Work } from "./work.ts";

type Wanted = Pick<Reading, "path" | "hint">;

const POLL_MILLISECONDS = 400;

let queue: Promise<unknown> = Promise.resolve();

/** Reading and saving take turns, or a file that was read just before a save would pass for a change after it. */
export function inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
  const result = queue.then(task);
  queue = result.catch(() => undefined);
  return result;
}

/** A preset that was never saved has no file yet, whatever lies under its name. */
function wantedBy({ project, volumes, originals }: Work): Wanted[] {
  const { presets, missingVolumes } = report.value;
  const paths = [...new Set([...project.files.keys(), ...presets])].filter(
    (path) => path !== project.root || originals.get(path)?.isOnDisk,
  );
  const all = [...paths.map((path) => ({ path })), ...volumes.values(), ...missingVolumes];
  return [...new Map(all.map((file) => [keyOf(file), file])).values()];
}

export async function readAgain(id: number, file: Wanted): Promise<void> {
  const entry = await readFile(file);
  updateWork(id, (now) => withEntry(now, entry));
}

/** Call it in turn. */
export async function catchUp(): Promise<void> {
  const [open, wasGone] = [work.value, isGone.value];
  const wanted = open ? wantedBy(open) : [];
  const files = [...new Set(wanted.flatMap((file) => open?.readings.get(keyOf(file))?.stamps.map(([at]) => at) ?? []))];
  const stamps = new Map((await readStamps(files)).map((stamp, i) => [files[i], stamp]));
  for (const file of wanted) {
    const reading = open?.readings.get(keyOf(file));
    // A program that was started again may read what the last one refused.
    const isFresh = !wasGone && reading?.stamps.every(([at, stamp]) => stamps.get(at) === stamp);
    if (open && !isFresh) await readAgain(open.id, file);
  }
}

export function startFollowing(): void {
  // isGone tells of a failure.
  const look = (): Promise<void> => inTurn(catchUp).catch(() => undefined);
  const poll = (): void => void look().then(() => setTimeout(poll, POLL_MILLISECONDS));
  const unread = computed(() => {
    const open = work.value;
    return (open ? wantedBy(open) : []).flatMap((file) => (open?.readings.has(keyOf(file)) ? [] : keyOf(file))).join();
  });
  effect(() => void (unread.value && look()));
  poll();
}
