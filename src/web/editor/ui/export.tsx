// The dialog that writes a volume file.
import { Copy, Download, X } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Choice, Toggle } from "../controls/inputs.tsx";
import type { Json } from "../document/json-text.ts";
import { stemOf } from "../document/project.ts";
import { formOf, optionsOf } from "../document/schema.ts";
import type { Key } from "../document/schema.ts";
import { Baker } from "../engine/baker.ts";
import { isError } from "../engine/jobs.ts";
import { download } from "../files/disk.ts";
import { CONTAINERS, OPTION_KEYS, appliesTo, commandFor, presetOptions, refusal } from "../files/export.ts";
import type { Options } from "../files/export.ts";
import { changedFiles } from "../files/work.ts";
import { outline, project, report, volumes, work } from "../state.ts";
import { Button, attempt, titled } from "./widgets.tsx";

interface Line {
  text: string;
  kind: "error" | "warning" | "done";
}

const baker = new Baker();
/** By container. They last while the same work is open. */
let remembered = { id: "", extension: "ktx2", changed: {} as Record<string, Options | undefined> };

/** Three defaults follow from the volume or the container. */
function fallbackOf(row: Key, extension: string): Json | undefined {
  const { info } = report.value;
  if (row.name === "srgb") return info?.content === "color";
  if (row.name === "flip-y") return extension === "asset";
  return row.name === "as" && info?.size[2] === 1 ? "2d" : row.fallback;
}

function Option({
  row,
  fallback,
  value,
  set,
}: {
  row: Key;
  fallback: Json | undefined;
  value: Json | undefined;
  set: (value: Json | undefined) => void;
}): JSX.Element {
  const [label, options] = [titled(row.name).replace("Srgb", "sRGB"), optionsOf(row.forms)];
  if (fallback === undefined) options.unshift({ type: "option", value: "automatic", help: "" });
  const choose = (next: Json): void => set(next === (fallback ?? "automatic") ? undefined : next);
  return (
    <div class="control">
      <label class="line">
        <span class="name">{label}</span>
        {formOf(row.forms, "boolean") ? (
          <Toggle label={label} value={value ?? fallback} set={choose} />
        ) : formOf(row.forms, "number") ? (
          <input
            type="number"
            min={1}
            placeholder="automatic"
            value={(value as number | undefined) ?? ""}
            onInput={({ currentTarget }) => set(currentTarget.valueAsNumber || undefined)}
          />
        ) : (
          <Choice label={label} options={options} value={value ?? fallback ?? "automatic"} set={choose} />
        )}
      </label>
      <p class="help">{row.help.replaceAll("`", "")}</p>
    </div>
  );
}

async function write(path: string, options: Options, onProgress: (done: number) => void): Promise<Line[]> {
  const failure = (text: string): Line[] => [{ text, kind: "error" }];
  const tooLarge = report.value.info && refusal(report.value.info);
  if (tooLarge) return failure(tooLarge);
  const subject = { project: project.value, volumes: volumes.value, field: "" };
  const result = await baker.run("write", [subject, JSON.stringify({ path, ...options })], onProgress);
  if (!result) return [];
  if (result.missingVolumes.length > 0)
    return failure(`The editor lacks ${result.missingVolumes.join(", ")}, so nothing was exported.`);
  for (const file of result.files) download(file.path, file.bytes);
  const lines = result.messages.map((message): Line => ({
    text: message.detail,
    kind: isError(message) ? "error" : "warning",
  }));
  const written = result.files.map(({ path, bytes }) => `${path} (${bytes.length.toLocaleString("en")} bytes)`);
  return written.length > 0 ? [{ text: `Exported ${written.join(", ")}.`, kind: "done" }, ...lines] : lines;
}

export function ExportDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  if (remembered.id !== work.value?.id) remembered = { ...remembered, id: work.value?.id ?? "", changed: {} };
  const [{ extension, changed }, setChoices] = useState(remembered);
  const chosen = changed[extension] ?? presetOptions(outline.value, extension);
  const [offered, setOffered] = useState({ extension: "", names: [] as string[] });
  const [progress, setProgress] = useState<number | undefined>(undefined);
  const [lines, setLines] = useState<Line[]>([]);
  const path = `${stemOf(project.value.root)}.${extension}`;

  useLayoutEffect(() => {
    dialog.current?.showModal();
    return () => baker.close();
  }, []);
  useEffect(() => {
    attempt(async () => {
      const names = await baker.run("optionsOf", [path, OPTION_KEYS.map(({ name }) => name)]);
      if (names) setOffered({ extension, names });
    });
  }, [extension]);

  const keys = OPTION_KEYS.filter(({ name }) => offered.names.includes(name) && appliesTo(name, extension, chosen));
  const options = Object.fromEntries(keys.flatMap(({ name }) => (name in chosen ? [[name, chosen[name]]] : [])));
  const command = commandFor(project.value.root, path, options);
  const isUnsaved = work.value && (changedFiles(work.value).length > 0 || !work.value.disk.has(project.value.root));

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
    <dialog ref={dialog} aria-label="Export" onClose={onClose}>
      <div class="line">
        <h2>Export</h2>
        <span class="spring" />
        <Button icon={X} label="Close" onClick={() => dialog.current?.close()} />
      </div>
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
              fallback={fallbackOf(row, extension)}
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
    </dialog>
  );
}
