// Keeps unsaved work in the browser, so that it outlasts a reload, a closed tab and a restart of the program.
//
// A tab has its own copy for a reload. All tabs share the list of drafts, so a draft never changes: a tab stores each
// state under a new key, and then removes the one that it grew from. If another tab still shows that one, it notices,
// and stores it again. So no tab can overwrite or erase another's work.
import { signal } from "@preact/signals";
import { FOLDER } from "./page.ts";
import { readStored, store, storedKeys } from "./storage.ts";
import { changedFiles, emptyWork, isTextFiles } from "./work.ts";
import type { Original, TextFile, Work } from "./work.ts";

interface Stored {
  root: string;
  files: TextFile[];
  originals?: [string, Original][];
  home?: string;
}

export interface Draft {
  work: Work;
  /** Its place in the list of drafts, if it has unsaved changes. */
  key?: string;
  time?: number;
}

const PREFIX = FOLDER ? `noisebake:folder:${JSON.stringify(FOLDER.path)}:` : "noisebake:work:";
/** Pages from disk share one storage, and a tab may go from one of them to another. */
const TAB = `noisebake:tab:${location.pathname}`;

/** The draft that this tab shows. */
let held: { key: string; json: string } | undefined;

const storedOf = ({ project, originals, home }: Work): Stored => ({
  root: project.root,
  files: [...project.files],
  originals: [...originals],
  home,
});

function workOf(stored: Stored | undefined): Work | undefined {
  if (!isTextFiles(stored?.files) || !Array.isArray(stored.originals ?? [])) return undefined;
  const project = { root: String(stored.root), files: new Map(stored.files) };
  return { ...emptyWork(project.root), project, originals: new Map(stored.originals), home: stored.home };
}

function listDrafts(): Draft[] {
  const keys = storedKeys("localStorage").filter((key) => key.startsWith(PREFIX) && key !== held?.key);
  const found = keys.flatMap((key) => {
    const stored = readStored<Stored & { time: number }>("localStorage", key);
    const work = workOf(stored);
    return work ? [{ work, key, time: stored?.time }] : [];
  });
  return found.sort((a, b) => Number(b.time) - Number(a.time));
}

/** All but the one that this tab shows, the newest first. */
export const drafts = signal(listDrafts());
addEventListener("storage", () => (drafts.value = listDrafts()));

/** Call when the tab turns to other work. What it showed until now stays in the list. */
export function holdDraft(draft: Draft | undefined): void {
  held = draft?.key ? { key: draft.key, json: JSON.stringify(storedOf(draft.work)) } : undefined;
  drafts.value = listDrafts();
}

export function dropDraft({ key }: Draft): void {
  if (key) store("localStorage", key, undefined);
  drafts.value = listDrafts();
}

function storeShared(work: Work): boolean {
  const [old, json] = [held, JSON.stringify(storedOf(work))];
  if (changedFiles(work).length === 0) {
    held = undefined;
  } else if (old?.json === json && readStored("localStorage", old.key)) {
    return true;
  } else {
    const key = PREFIX + crypto.getRandomValues(new Uint32Array(3)).join("-");
    if (!store("localStorage", key, { ...storedOf(work), time: Date.now() })) return false;
    held = { key, json };
  }
  if (old) store("localStorage", old.key, undefined);
  return true;
}

/** `page` tells this page from others at its address. False if unsaved changes could not be kept. */
export function storeDraft(work: Work | undefined, page: string): boolean {
  const isKept = !work || storeShared(work);
  // An older copy must not come back in place of one that was too large.
  if (!store("sessionStorage", TAB, { page, key: held?.key, work: work && storedOf(work) }))
    store("sessionStorage", TAB, undefined);
  return isKept;
}

/** What the tab showed before it was reloaded: a draft, or the gallery. */
export function beforeReload(page: string): Draft | "gallery" | undefined {
  const last = readStored<{ page: string; key?: string; work?: Stored }>("sessionStorage", TAB);
  if (last?.page !== page) return undefined;
  const work = workOf(last.work);
  return work ? { work, key: last.key } : "gallery";
}
