// What the program has put into the page. See src/server/page.c.
import { find } from "#page/dom.js";
import type { Entry } from "./entries.ts";

export interface Folder {
  path: string;
  /** As the user named it: "", or a path that ends with a slash. */
  prefix: string;
  /** The folder that Bake writes into. */
  outputs: string;
  /** The preset that `open` was given, or "". */
  start: string;
}

interface Shipped {
  text: string;
  /** Its own name, then those of all that it includes. */
  files: string[];
}

interface PageData {
  shipped: Shipped[];
  folder: Folder | null;
  /** The preset that `edit` was given, then all that it reads. */
  opened: Entry[];
}

const data = JSON.parse(find(document, "#data", HTMLScriptElement).text) as PageData;

export const SHIPPED: ReadonlyMap<string, Shipped> = new Map(data.shipped.map((preset) => [preset.files[0], preset]));
/** What `noisebake open` serves. Without it the page is a sandbox, which reaches no file. */
export const FOLDER = data.folder ?? undefined;
export const OPENED = data.opened;
