// The control for one option of an output. One without a default can be left "automatic".
import type { JSX } from "preact";
import { Choice, Text, Toggle, textFor } from "../controls/inputs.tsx";
import type { Json } from "../document/json-text.ts";
import type { Key } from "../document/keys.ts";
import { report } from "../state.ts";

interface Props {
  row: Key;
  /** Of the output's path, in lower case. */
  extension: string;
  /** Undefined if it is not set. */
  value: Json | undefined;
  set: (value: Json | undefined) => void;
}

const AUTOMATIC = "automatic";

/** Three defaults follow from the volume or the container. */
function fallbackOf(row: Key, extension: string): Json | undefined {
  const { info } = report.value;
  if (row.name === "srgb") return info?.content === "color";
  if (row.name === "flip-y") return extension === "asset";
  return row.name === "as" && info?.size[2] === 1 ? "2d" : row.fallback;
}

function Input({ row, extension, value, set, label }: Props & { label: string }): JSX.Element {
  const fallback = fallbackOf(row, extension);
  const choose = (next: Json): void => set(next === (fallback ?? AUTOMATIC) ? undefined : next);
  if (row.type === "BOOLEAN") return <Toggle label={label} value={value ?? fallback} set={choose} />;
  if (row.type === "SIZE")
    return (
      <Text
        label={label}
        value={Array.isArray(value) ? value.join("x") : (value ?? "")}
        set={(text) => set(textFor(text).replaceAll("×", "x").replaceAll(" ", "") || undefined)}
      />
    );
  if (!row.choices)
    return (
      <input
        type="number"
        min={1}
        placeholder={AUTOMATIC}
        value={(value as number | undefined) ?? ""}
        onInput={({ currentTarget }) => set(currentTarget.valueAsNumber || undefined)}
      />
    );
  const options = fallback === undefined ? [{ name: AUTOMATIC, help: "" }, ...row.choices] : row.choices;
  return <Choice label={label} options={options} value={value ?? fallback ?? AUTOMATIC} set={choose} />;
}

export function Option(props: Props): JSX.Element {
  const label = props.row.label;
  return (
    <div class="control">
      <label class="line">
        <span class="name">{label}</span>
        <Input {...props} label={label} />
      </label>
      <p class="help">{props.row.help.replaceAll("`", "")}</p>
    </div>
  );
}
