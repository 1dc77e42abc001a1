// Requests to `noisebake open`. src/server/routes.c is the other side.
import { signal } from "@preact/signals";
import type { Entry } from "./entries.ts";
import { FOLDER } from "./page.ts";
import { readStored, store } from "./storage.ts";
import type { Reading } from "./work.ts";

export interface BakeState {
  number: number;
  permille: number;
  state: "running" | "done" | "failed" | "cancelled";
  written: string[];
  messages: { isError: boolean; text: string }[];
}

/** The program has answered, and said no. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly isConflict: boolean,
  ) {
    super(message);
  }
}

const [WRONG_TOKEN, CONFLICT] = [401, 409];
const TOKEN = `noisebake:token:${FOLDER?.path}`;

/** Whether the last request found nobody. */
export const isGone = signal(false);

let token = new URLSearchParams(location.search).get("token") ?? "";
if (FOLDER) store("localStorage", TOKEN, token);

/** A program that was started again has another token. The page that it opens leaves that for the older tabs. */
function renewToken(): void {
  token = readStored<string>("localStorage", TOKEN) ?? token;
  history.replaceState(null, "", `?token=${token}`);
}

async function ask<Answer>(route: string, values: Record<string, string> = {}, body?: BodyInit): Promise<Answer> {
  const url = `${route}?${new URLSearchParams({ ...values, token })}`;
  const response = await fetch(url, { method: "POST", body }).catch(() => undefined);
  const text = await response?.text().catch(() => undefined);
  if (response?.status === WRONG_TOKEN) renewToken();
  isGone.value = !response || text === undefined || response.status === WRONG_TOKEN;
  if (isGone.peek()) throw new Error("noisebake is not running, so no file can be read or saved.");
  if (!response?.ok) throw new Refusal(text ?? "", response?.status === CONFLICT);
  return JSON.parse(text ?? "") as Answer;
}

export const listPresets = (): Promise<string[]> => ask("list");
/** A preset, and then all that it reads. */
export const readProject = (path: string): Promise<Entry[]> => ask("project", { path });

/** A refusal is an entry too. */
export async function readFile({ path, hint }: Pick<Reading, "path" | "hint">): Promise<Entry> {
  try {
    return (await (hint === undefined ? ask<Entry[]>("preset", { path }) : ask<Entry[]>("volume", { path, hint })))[0];
  } catch (error) {
    if (error instanceof Refusal) return { path, hint, error: error.message, stamps: [] };
    throw error;
  }
}

export const readStamps = (files: string[]): Promise<string[]> =>
  ask("stamps", {}, files.map((file) => `${file}\0`).join(""));

/** It is refused as a conflict unless the file is missing, or holds `seen`. */
export function writePreset(path: string, bytes: Uint8Array<ArrayBuffer>, seen: BlobPart): Promise<true> {
  return ask("save", { path, size: String(bytes.length) }, new Blob([bytes, seen]));
}

/** Gives the name that it has in the folder. */
export const keepPicture = (file: File): Promise<string> => ask("picture", { name: file.name }, file);

export const startBake = (path: string): Promise<BakeState> => ask("bake", { path });
export const readBake = (): Promise<BakeState> => ask("progress");
export const stopBake = (number: number): Promise<BakeState> => ask("cancel", { number: String(number) });
