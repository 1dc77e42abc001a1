// A preset in the fragment of a link, which a browser never sends: JSON of its files, deflated, in base64url.
import { decodeBase64 } from "#page/voxels.js";
import { encodeBase64 } from "./encoding.ts";
import { isTextFiles } from "./work.ts";
import type { TextFile } from "./work.ts";

const PREFIX = "#preset=";
/** A short link can unpack to gigabytes. */
const MOST_BYTES = 2 << 20;

export const carriesPreset = (fragment: string): boolean => fragment.startsWith(PREFIX);

/** The first file is the root. */
export async function fragmentOf(files: TextFile[]): Promise<string> {
  const packed = new Blob([JSON.stringify(files)]).stream().pipeThrough(new CompressionStream("deflate"));
  const base64 = encodeBase64(new Uint8Array(await new Response(packed).arrayBuffer()));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function unpack(fragment: string): Promise<unknown> {
  const bytes = decodeBase64(fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const parts: BlobPart[] = [];
  for (let size = 0, part; (part = (await reader.read()).value); parts.push(part)) {
    if ((size += part.length) <= MOST_BYTES) continue;
    await reader.cancel();
    return undefined;
  }
  return JSON.parse(await new Blob(parts).text());
}

export async function filesOf(fragment: string): Promise<TextFile[]> {
  const files = await unpack(fragment).catch(() => undefined);
  if (!isTextFiles(files))
    throw new Error("This link does not hold a preset. It may have been cut short, or be too large.");
  // Saving goes by these names, so a link must not be able to name any other sort of file.
  return files.map(([path, text]) => [/\.json$/i.test(path) ? path : `${path || "preset"}.json`, text]);
}
