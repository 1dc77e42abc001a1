// Files that the user gives to the page. `noisebake open` copies a picture into the folder. The sandbox takes what it
// has asked for.
import { addLayer } from "../document/layer-edits.ts";
import { nameOf, stemOf } from "../document/project.ts";
import { NO_HINT, volumeKey } from "../engine/jobs.ts";
import { broken, changeLayers, missingFiles, outline, project, selected, tell, updateWork, work } from "../state.ts";
import { newWork, open } from "./opening.ts";
import { FOLDER } from "./page.ts";
import { keepPicture } from "./program.ts";
import { readPreset } from "./transfer.ts";
import { newOriginal, put, withFile } from "./work.ts";
import type { Reading } from "./work.ts";

const MOST_VOLUME_BYTES = 64 << 20;

const isPreset = ({ name }: File): boolean => /\.json$/i.test(name);

/** Gives the sandbox a preset or a volume under this path. */
export async function supply({ path, hint }: Pick<Reading, "path" | "hint">, file: File): Promise<void> {
  const id = work.value?.id;
  if (hint === undefined) {
    const original = await readPreset(file, true);
    updateWork(id, (now) => withFile(now, path, original));
  } else if (!/\.ktx2$/i.test(file.name)) {
    throw new Error(
      `This page reads only presets and .ktx2 volumes, and not ${file.name}. \`noisebake open\` reads all.`,
    );
  } else if (file.size > MOST_VOLUME_BYTES) {
    throw new Error(`${file.name} is over the editor's limit of 64 MiB for a volume.`);
  } else {
    const volume = { path, hint, bytes: new Uint8Array(await file.arrayBuffer()) };
    updateWork(id, (now) => ({ ...now, volumes: put(now.volumes, volumeKey(volume), volume) }));
  }
  tell(`${file.name} now stands for ${path}.`);
}

async function addPicture(file: File): Promise<void> {
  if (file.size > MOST_VOLUME_BYTES) throw new Error(`${file.name} is over the limit of 64 MiB for a dropped file.`);
  const name = await keepPicture(file);
  const field = { file: name, scale: "fit" };
  if (!work.value) {
    const text = `${JSON.stringify({ size: 128, ...field }, null, 2)}\n`;
    return open(await newWork(`${stemOf(name).replace(/\.\w+$/, "")}.json`, newOriginal(text)));
  }
  // The path is from this folder, and an included preset may lie in another.
  const layer =
    (selected.value?.step ?? selected.value?.field)?.at.file === project.value.root ? selected.value : outline.value[0];
  const edit = changeLayers(layer && !broken.value ? addLayer(project.value, layer, field) : undefined);
  tell(
    edit ? `Copied ${name} into the folder.` : `Copied ${name} into the folder, but it cannot be a layer here.`,
    !edit,
  );
}

export async function takeFiles(files: File[]): Promise<void> {
  const missing = FOLDER ? [] : missingFiles.value;
  const askedAs = ({ name }: File): typeof missing => missing.filter(({ path }) => nameOf(path) === name);
  const presets = files.filter((file) => isPreset(file) && askedAs(file).length === 0);
  if (presets.length > 1) throw new Error("Open one preset at a time. The editor then asks for what it lacks.");
  for (const file of presets) open(await newWork(file.name, await readPreset(file, !FOLDER)));

  for (const file of files.filter((other) => !presets.includes(other))) {
    const asked = presets.length > 0 ? [] : askedAs(file);
    if (asked.length > 1) throw new Error(`Several files named ${file.name} are missing. Use the button beside each.`);
    if (FOLDER) await addPicture(file);
    else if (!work.value) throw new Error(`Open a preset first, and then drop ${file.name}.`);
    else await supply(asked[0] ?? { path: file.name, hint: isPreset(file) ? undefined : NO_HINT }, file);
  }
}
