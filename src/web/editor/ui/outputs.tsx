// The dialog that edits the preset's outputs, and the button that bakes them.
import { Flame, Plus, Square, Trash2 } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Text, Toggle, textFor } from "../controls/inputs.tsx";
import type { Json } from "../document/json-text.ts";
import { addOutput, outputsOf, removeOutput, setOutputKey } from "../document/outputs.ts";
import type { Output } from "../document/outputs.ts";
import { KEYS as ALL_KEYS, plain } from "../document/keys.ts";
import { Baker } from "../engine/baker.ts";
import { bakesOnSave, baking, cancelBake } from "../files/baking.ts";
import { CONTAINERS, appliesTo } from "../files/export.ts";
import { FOLDER } from "../files/page.ts";
import { saveAndBake } from "../files/saving.ts";
import { broken, change, notice, project } from "../state.ts";
import { Option } from "./option.tsx";
import { Button, Dialog, Menu, attempt } from "./widgets.tsx";
import type { MenuItem } from "./widgets.tsx";

const KEYS = ALL_KEYS.filter(({ group, name }) => group === "output" && name !== "path");

export function BakeButton(): JSX.Element {
  if (!baking.value)
    return (
      <Button icon={Flame} label="Bake" onClick={() => attempt(saveAndBake)}>
        Bake
      </Button>
    );
  return (
    <Button icon={Square} label="Cancel the bake" class="baking" onClick={() => attempt(cancelBake)}>
      Cancel
      <progress aria-label="Baking the outputs" max={1000} value={baking.value.permille} />
    </Button>
  );
}

/** The options that the container of this path has. */
function useOffered(path: string): string[] {
  const [offered, setOffered] = useState<string[]>([]);
  useEffect(() => {
    const [baker, names] = [new Baker(), KEYS.map(({ name }) => name)];
    attempt(async () => setOffered((await baker.run("optionsOf", [path, names]).finally(() => baker.close())) ?? []));
    return () => baker.close();
  }, [path]);
  return offered;
}

function Options({ output, index }: { output: Output; index: number }): JSX.Element {
  const path = textFor(output.get("path"));
  const offered = useOffered(path);
  const extension = path.slice(path.lastIndexOf(".") + 1).toLowerCase();
  const isUseful = (name: string): boolean =>
    offered.includes(name) && appliesTo(name, extension, Object.fromEntries(output));
  const set = (name: string) => (value: Json | undefined) =>
    change((edited) => setOutputKey(edited, index, name, value));
  return (
    <div class="options" role="group" aria-label="Options">
      <div class="control">
        <label class="line">
          <span class="name">Path</span>
          <Text label="Path" value={path} set={set("path")} />
        </label>
        <p class="help">Its extension picks the container.</p>
      </div>
      {KEYS.filter(({ name }) => output.has(plain(name)) || isUseful(name)).map((row) => (
        <Option
          key={row.name}
          row={row}
          extension={extension}
          value={output.get(plain(row.name))}
          set={set(row.name)}
        />
      ))}
    </div>
  );
}

function List({ outputs }: { outputs: Output[] }): JSX.Element {
  const [chosen, choose] = useState(0);
  const index = Math.min(chosen, outputs.length - 1);
  const containers = (): MenuItem[] =>
    CONTAINERS.map(({ extension, name, help }) => ({
      label: name,
      help,
      choose: () => (change((edited) => addOutput(edited, extension)), choose(outputs.length)),
    }));
  return (
    <div class="body">
      <div class="line">
        <fieldset class="switches spring" aria-label="Output">
          {outputs.map((output, i) => (
            <label>
              <input type="radio" name="output" checked={i === index} onChange={() => choose(i)} />
              {textFor(output.get("path"))}
            </label>
          ))}
        </fieldset>
        <Menu icon={Plus} label="Add an output" items={containers} />
        <Button
          icon={Trash2}
          label="Remove this output"
          disabled={outputs.length < 2}
          onClick={() => change((edited) => removeOutput(edited, index))}
        />
      </div>
      {index >= 0 && <Options key={index} output={outputs[index]} index={index} />}
    </div>
  );
}

export function OutputsDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const outputs = broken.value ? undefined : outputsOf(project.value);
  return (
    <Dialog title="Outputs" onClose={onClose} takesShortcuts>
      <p class="help">Bake saves the preset, and writes these files into {FOLDER?.outputs}.</p>
      {outputs ? <List outputs={outputs} /> : <p class="error">The text has an error. Mend that first.</p>}
      <div class="line">
        <label class="line">
          <Toggle label="Bake on save" value={bakesOnSave.value} set={(on) => (bakesOnSave.value = on === true)} />
          Bake on save
        </label>
        <p role="status" class={notice.value?.isError ? "spring error" : "spring done"}>
          {notice.value?.text}
        </p>
        <BakeButton />
      </div>
    </Dialog>
  );
}
