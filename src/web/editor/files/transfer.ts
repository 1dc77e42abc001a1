// Files that pass through the user's hands: downloads, and files that they choose or drop.
import { nameOf } from "../document/project.ts";
import { originalOf } from "./work.ts";
import type { Original } from "./work.ts";

const MOST_PRESET_BYTES = 1 << 20;

export function download(path: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: nameOf(path) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** It never settles if the user chooses none. */
export function chooseFile(accept: string): Promise<File> {
  const input = Object.assign(document.createElement("input"), { type: "file", accept });
  input.click();
  return new Promise((resolve) => input.addEventListener("change", () => input.files?.[0] && resolve(input.files[0])));
}

export async function readPreset(file: File, isOnDisk: boolean): Promise<Original> {
  if (file.size > MOST_PRESET_BYTES) throw new Error(`${file.name} is over the limit of 1 MiB for a preset.`);
  const original = originalOf(new Uint8Array(await file.arrayBuffer()), isOnDisk);
  if (original.text.includes("\0")) throw new Error(`${file.name} is not a preset: it is not text.`);
  return original;
}
