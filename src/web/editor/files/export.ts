// What Export asks of the C writers, and the command that asks the same of the program.
import type { Json } from "../document/json-text.ts";
import { KEYS } from "../document/keys.ts";
import type { Key } from "../document/keys.ts";
import { slotNamed } from "../document/tree.ts";
import type { Slot } from "../document/tree.ts";
import { voxelsOf } from "../engine/jobs.ts";
import type { Info } from "../engine/jobs.ts";
import { voxelBytes } from "../engine/samples.ts";

export type Options = Record<string, Json>;

export const CONTAINERS = [
  { extension: "ktx2", name: "KTX2", help: "For three.js, Godot, Bevy and Vulkan." },
  { extension: "dds", name: "DDS", help: "For Unreal, Godot and Direct3D." },
  { extension: "asset", name: "Unity", help: "A Unity texture asset." },
  { extension: "png", name: "PNG sheet", help: "All slices in one picture." },
  { extension: "ktx", name: "KTX 1", help: "For older OpenGL loaders." },
  { extension: "raw", name: "Raw", help: "The voxels alone, without a header." },
];

/** The file is held in memory twice, and WebAssembly has 4 GiB at most. */
const MOST_BYTES = 256 << 20;

/** Without the layout `slices`, which would be a download for each slice. */
export const OPTION_KEYS: Key[] = KEYS.filter(({ group, name }) => group === "output" && name !== "path").map(
  (key) => ({
    ...key,
    choices: key.choices?.filter(({ name }) => name !== "slices"),
  }),
);

/** These need bakes of their own, which the program does. */
export const ONLY_BAKED = ["size", "motion", "green"];

/** The options of the preset's own first output in this container, which is where the dialog starts. */
export function presetOptions(root: Slot | undefined, extension: string): Options {
  const outputs = slotNamed(root, "outputs")?.inner ?? [];
  const isIt = (path: Json | undefined): boolean =>
    typeof path === "string" && path.toLowerCase().endsWith(`.${extension}`);
  const output = outputs.find(
    ({ data, inner }) =>
      isIt(data) ||
      (inner.some((slot) => slot.key.name === "path" && isIt(slot.data)) &&
        !inner.some(({ key, isSet }) => isSet && ONLY_BAKED.includes(key.name))),
  );
  const entries = OPTION_KEYS.flatMap(({ name, choices }): [string, Json][] => {
    const { isSet, data = "" } = slotNamed(output, name) ?? {};
    // These go into a command, so a name must be one of the table's.
    const isPlain =
      typeof data === "number" || typeof data === "boolean" || choices?.some((choice) => choice.name === data);
    return isSet && isPlain ? [[name, data]] : [];
  });
  return Object.fromEntries(entries);
}

/** A layout is only for a file that holds its slices side by side. */
export function appliesTo(name: string, extension: string, options: Options): boolean {
  if (name === "green") return options.motion === true;
  return !["layout", "columns", "padding"].includes(name) || ["png", "exr"].includes(extension) || options.as === "2d";
}

export function refusal({ size, format }: Info): string | undefined {
  if (voxelsOf(size) * voxelBytes(format) <= MOST_BYTES) return undefined;
  return "The editor exports up to 256 MiB of voxels. Save the preset, and run the command instead.";
}

/** As a POSIX shell reads one word. */
function quoted(word: string): string {
  if (word.startsWith("-")) word = `./${word}`;
  return /^[\w./+=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function commandFor(preset: string, path: string, options: Options): string {
  const flags = Object.entries(options).map(([key, value]) =>
    typeof value === "boolean" ? `--${key}${value ? "" : "=false"}` : `--${key} ${value as string}`,
  );
  return ["noisebake bake", quoted(preset), "-o", quoted(path), ...flags].join(" ");
}
