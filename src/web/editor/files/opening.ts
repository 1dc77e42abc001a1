// Every way into a piece of work: the page's own preset, a reload, the gallery, a link, and a dropped preset.
import { effect } from "@preact/signals";
import { normalize, stemOf } from "../document/project.ts";
import { finishTyping, isStarting, openWork, tell, tellError, work } from "../state.ts";
import { beforeReload, holdDraft, storeDraft } from "./drafts.ts";
import type { Draft } from "./drafts.ts";
import { withEntry, workOf } from "./entries.ts";
import { startFollowing } from "./following.ts";
import { carriesPreset, filesOf } from "./link.ts";
import { FOLDER, OPENED, SHIPPED } from "./page.ts";
import { listPresets, readFile, readProject } from "./program.ts";
import { changedFiles, emptyWork, newOriginal, withFile } from "./work.ts";
import type { Original, Work } from "./work.ts";

const BLANK = `{
  "size": 128,
  "noise": "simplex",
  "frequency": 4,
  "octaves": 3,
  "renormalize": true
}
`;

const STORE_MILLISECONDS = 250;
/** A reload goes on with the tab's work only if the page still starts on the same. */
const PAGE = JSON.stringify(FOLDER ?? OPENED.filter(({ hint }) => hint === undefined));

let storeTimer: number | undefined;

/** False if unsaved work could not be stored. */
function store(): boolean {
  clearTimeout(storeTimer);
  storeTimer = undefined;
  return isStarting.value || storeDraft(work.value, PAGE);
}

function storeSoon(): void {
  storeTimer ??= setTimeout(() => {
    if (!store()) tell("This browser cannot keep your changes through a reload, so save them.", true);
  }, STORE_MILLISECONDS);
}

/** Undefined opens the gallery. */
export function open(next: Work | undefined, from?: Draft): void {
  finishTyping();
  if (!store() && !confirm("This browser cannot keep your unsaved changes. Leave them?")) return;
  holdDraft(from);
  openWork(next);
}

export const openFile = async (path: string): Promise<void> => open(workOf(await readProject(path)));

/** A draft holds no volumes, and the folder may have changed since it was stored. */
export async function openDraft(draft: Draft): Promise<void> {
  const { project, originals, home } = draft.work;
  const isHome = home === location.pathname && project.root === OPENED[0]?.path;
  const entries = FOLDER
    ? await (originals.get(project.root)?.isOnDisk ? readProject(project.root).catch(() => []) : [])
    : OPENED.filter(({ hint }) => isHome && hint !== undefined);
  const resumed = entries.reduce(withEntry, draft.work);
  open(resumed, draft);
  if (changedFiles(resumed).length > 0) tell("Your unsaved changes are back.");
}

/** A name that no preset of the folder has, in any letter case. */
export async function freeName(name: string): Promise<string> {
  const taken = new Set((FOLDER ? await listPresets() : []).map((other) => other.toLowerCase()));
  let free = name;
  for (let count = 2; taken.has(free.toLowerCase()); count++) free = `${stemOf(name)}-${count}.json`;
  return free;
}

/** Work that is no file of the folder yet. */
export async function newWork(name: string, original: Original): Promise<Work> {
  const root = await freeName(normalize(name));
  return withFile(emptyWork(root), root, original);
}

export const openBlank = async (): Promise<void> => open(await newWork("untitled.json", newOriginal(BLANK)));

export const shippedOriginal = (name: string): Original => newOriginal(SHIPPED.get(name)?.text ?? "");

/** As with `noisebake init`, an included preset that the folder has already is used as it is. */
export async function openShipped(name: string): Promise<void> {
  let fresh = await newWork(name, shippedOriginal(name));
  const own: string[] = [];
  for (const path of SHIPPED.get(name)?.files.slice(1) ?? []) {
    const entry = FOLDER && (await readFile({ path }));
    const isOwn = entry && !entry.isMissing;
    fresh = isOwn ? withEntry(fresh, entry) : withFile(fresh, path, shippedOriginal(path));
    if (isOwn && fresh.project.files.get(path) !== shippedOriginal(path).text) own.push(path);
  }
  open(fresh);
  if (own.length > 0) tell(`This includes the folder's own ${own.join(" and ")}, so it may not look like its card.`);
}

/** Where the folder holds another version of an included preset, that shows as a conflict. */
export async function openLink(fragment: string): Promise<void> {
  const [[root, text], ...included] = await filesOf(fragment);
  let fresh = await newWork(root, newOriginal(text));
  for (const [path, other] of included) fresh = withFile(fresh, normalize(path), newOriginal(other));
  open(fresh);
}

async function openAddress(): Promise<void> {
  const fragment = location.hash;
  if (!carriesPreset(fragment)) return;
  // A reload should bring back the work, and not the link.
  history.replaceState(null, "", location.href.split("#")[0]);
  await openLink(fragment);
}

async function openFirst(): Promise<void> {
  const last = beforeReload(PAGE);
  if (last === "gallery") return;
  if (last) await openDraft(last);
  else if (FOLDER?.start) await openFile(FOLDER.start);
  else if (OPENED.length > 0) open({ ...workOf(OPENED), home: location.pathname });
}

/** Opens what the page starts on, and from then on keeps the work stored. */
export async function startWork(): Promise<void> {
  await openFirst().catch(tellError);
  isStarting.value = false;
  effect(() => (void work.value, storeSoon()));
  addEventListener("storage", storeSoon);
  addEventListener("beforeunload", (event) => (finishTyping(), store() || event.preventDefault()));
  addEventListener("pagehide", store);
  addEventListener("hashchange", () => void openAddress().catch(tellError));
  if (FOLDER) startFollowing();
  await openAddress().catch(tellError);
}
