// The dialog that writes a volume file.
import { Copy, Download } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Json } from "../document/json-text.ts";
import { stemOf } from "../document/project.ts";
import { Baker } from "../engine/baker.ts";
import { isError } from "../engine/jobs.ts";
import { CONTAINERS, ONLY_BAKED, OPTION_KEYS, appliesTo, commandFor, presetOptions, refusal } from "../files/export.ts";
import type { Options } from "../files/export.ts";
import { FOLDER } from "../files/page.ts";
import { download } from "../files/transfer.ts";
import { project, report, tree, unsavedFiles, volumes, work } from "../state.ts";
import { Option } from "./option.tsx";
import { Button, Dialog, attempt } from "./widgets.tsx";

interface Line {
  text: string;
  kind: "error" | "warning" | "done";
}

const baker = new Baker();
/** By container. They last while the same work is open. */
let remembered = { id: 0, extension: "ktx2", changed: {} as Record<string, Options | undefined> };

async function write(path: string, options: Options, onProgress: (done: number) => void): Promise<Line[]> {
  const failure = (text: string): Line[] => [{ text, kind: "error" }];
  const tooLarge = report.value.info && refusal(report.value.info);
  if (tooLarge) return failure(tooLarge);
  const subject = { project: project.value, volumes: volumes.value, field: "" };
  const result = await baker.run("write", [subject, JSON.stringify({ path, ...options })], onProgress);
  if (!result) return [];
  if (result.missingVolumes.length > 0)
    return failure(
      `The editor lacks ${result.missingVolumes.map((volume) => volume.path).join(", ")}, so nothing was exported.`,
    );
  for (const file of result.files) download(file.path, file.bytes);
  const lines = result.messages.map((message): Line => ({
    text: message.detail,
    kind: isError(message) ? "error" : "warning",
  }));
  const written = result.files.map(({ path, bytes }) => `${path} (${bytes.length.toLocaleString("en")} bytes)`);
  return written.length > 0 ? [{ text: `Exported ${written.join(", ")}.`, kind: "done" }, ...lines] : lines;
}

export function ExportDialog({ onClose }: { onClose: () => void }): JSX.Element {
  if (remembered.id !== work.value?.id) remembered = { ...remembered, id: work.value?.id ?? 0, changed: {} };
  const [{ extension, changed }, setChoices] = useState(remembered);
  const chosen = changed[extension] ?? presetOptions(tree.value, extension);
  const [offered, setOffered] = useState({ extension: "", names: [] as string[] });
  const [progress, setProgress] = useState<number | undefined>(undefined);
  const [lines, setLines] = useState<Line[]>([]);
  const path = `${stemOf(project.value.root)}.${extension}`;

  useEffect(() => () => baker.close(), []);
  useEffect(() => {
    attempt(async () => {
      const names = await baker.run("optionsOf", [path, OPTION_KEYS.map(({ name }) => name)]);
      if (names) setOffered({ extension, names });
    });
  }, [extension]);

  const keys = OPTION_KEYS.filter(
    ({ name }) => offered.names.includes(name) && !ONLY_BAKED.includes(name) && appliesTo(name, extension, chosen),
  );
  const options = Object.fromEntries(keys.flatMap(({ name }) => (name in chosen ? [[name, chosen[name]]] : [])));
  const command = commandFor((FOLDER?.prefix ?? "") + project.value.root, path, options);
  const isUnsaved = unsavedFiles.value.length > 0;

  function choose(next: Partial<typeof remembered>): void {
    setChoices((remembered = { ...remembered, ...next }));
    setLines([]);
  }
  function setOption(name: string, value: Json | undefined): void {
    const others = Object.entries(chosen).filter(([key]) => key !== name);
    choose({
      changed: {
        ...changed,
        [extension]: Object.fromEntries(value === undefined ? others : [...others, [name, value]]),
      },
    });
  }
  async function start(): Promise<void> {
    setProgress(0);
    setLines([]);
    setLines(
      await write(path, options, setProgress).catch((error: Error): Line[] => [{ text: error.message, kind: "error" }]),
    );
    setProgress(undefined);
  }

  return (
    <Dialog title="Export" onClose={onClose}>
      <div class="body" inert={progress !== undefined}>
        <fieldset class="switches" aria-label="Container">
          {CONTAINERS.map((container) => (
            <label>
              <input
                type="radio"
                name="container"
                autofocus={container.extension === extension}
                checked={container.extension === extension}
                onChange={() => choose({ extension: container.extension })}
              />
              {container.name}
            </label>
          ))}
        </fieldset>
        <p class="help">{CONTAINERS.find((container) => container.extension === extension)?.help}</p>
        <div class="options">
          {keys.map((row) => (
            <Option
              key={row.name}
              row={row}
              extension={extension}
              value={chosen[row.name]}
              set={(value) => setOption(row.name, value)}
            />
          ))}
        </div>
      </div>
      <p class="help">{isUnsaved ? "Once you have saved the preset, this" : "This"} command makes the same file:</p>
      <div class="line command">
        <code>{command}</code>
        <Button
          icon={Copy}
          label="Copy the command"
          onClick={() => attempt(() => navigator.clipboard.writeText(command))}
        />
      </div>
      <div class="line">
        <div class="spring" role="status">
          {progress !== undefined && <progress aria-label="Exporting" value={progress} />}
          {lines.map(({ text, kind }) => (
            <p class={kind}>{text}</p>
          ))}
        </div>
        <Button
          icon={Download}
          label="Download"
          class="primary"
          disabled={progress !== undefined || offered.extension !== extension}
          onClick={() => void start()}
        >
          Download
        </Button>
      </div>
    </Dialog>
  );
}
