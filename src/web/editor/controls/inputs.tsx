// The plain inputs. They know values, and nothing of the document.
import { Dices } from "lucide-preact";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Json } from "../document/json-text.ts";
import { plain } from "../document/keys.ts";
import type { Choice as Option, Key } from "../document/keys.ts";
import { endGesture } from "../state.ts";
import { Button } from "../ui/widgets.tsx";
import { isWhole, rangeOf } from "./ranges.ts";
import type { Range } from "./ranges.ts";

export interface InputProps {
  label: string;
  value: Json | undefined;
  /** Calls with `isPartial` are one step of undo, until endGesture(). */
  set: (value: Json, isPartial?: boolean) => void;
}

const HEX_COLOR = /^#([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i;
/** Seeds stay short enough to be told to someone. */
const MOST_ROLLED = 9999;

export const isColor = (value: Json | undefined): value is string => typeof value === "string" && HEX_COLOR.test(value);
export const textFor = (value: Json | undefined): string =>
  typeof value === "string" ? value : (JSON.stringify(value) ?? "");

/** Red, green, blue and alpha, from 0 to 255. */
export function bytesOf(color: Json | undefined): number[] {
  const digits = isColor(color) ? color.slice(1) : "000";
  const long = digits.length <= 4 ? digits.replaceAll(/./g, "$&$&") : digits;
  return (long.padEnd(8, "f").match(/../g) ?? []).map((pair) => parseInt(pair, 16));
}

export function colorOf(bytes: number[]): string {
  const kept = Math.round(bytes[3]) === 255 ? bytes.slice(0, 3) : bytes;
  return `#${kept.map((byte) => Math.round(byte).toString(16).padStart(2, "0")).join("")}`;
}

/** It keeps what is being typed, such as "0." or "-", until it loses the focus or the value changes from outside. */
export function NumberBox({ label, value, set, step }: InputProps & { step: number }): JSX.Element {
  const [typed, setTyped] = useState<{ text: string; values: (Json | undefined)[] } | undefined>(undefined);
  const input = ({ currentTarget: box }: JSX.TargetedInputEvent<HTMLInputElement>): void => {
    const isNumber = Number.isFinite(box.valueAsNumber);
    setTyped({ text: box.value, values: [value, box.valueAsNumber] });
    if (isNumber) set(box.valueAsNumber, true);
  };
  const leave = (): void => {
    setTyped(undefined);
    endGesture();
  };
  if (typed && typed.values[1] === value) typed.values[0] = value;
  const text = typed?.values.includes(value) ? typed.text : textFor(value);
  return (
    <input type="number" aria-label={`${label}, as a number`} step={step} value={text} onInput={input} onBlur={leave} />
  );
}

export function Slider({ label, value, set, row }: InputProps & { row: Key }): JSX.Element {
  const number = typeof value === "number" && Number.isFinite(value) ? value : 0;
  // The range follows the value, but not a value that the slider itself has set.
  const held = useRef<{ range: Range; value: number } | undefined>(undefined);
  const range = held.current?.value === number ? held.current.range : rangeOf(row, number);
  const { min, max, step } = range;
  const position = range.positionOf(number);
  const slide = ({ currentTarget }: JSX.TargetedInputEvent<HTMLInputElement>): void => {
    const next = range.valueAt(currentTarget.valueAsNumber);
    held.current = { range, value: next };
    set(next, true);
  };
  const style = { "--share": `${(100 * (position - min)) / (max - min)}%` };
  return (
    <>
      <input
        type="range"
        aria-label={label}
        aria-valuetext={String(number)}
        {...{ min, max, step, style }}
        value={position}
        onInput={slide}
        onPointerUp={endGesture}
        onKeyUp={endGesture}
      />
      <NumberBox label={label} value={value} set={set} step={isWhole(row) ? 1 : Math.min(step, 0.1)} />
    </>
  );
}

export function Seed({ label, value, set }: InputProps): JSX.Element {
  const roll = (): void =>
    set(((Number(value) || 0) + 1 + Math.floor(Math.random() * MOST_ROLLED)) % (MOST_ROLLED + 1));
  return (
    <>
      <Button icon={Dices} label="Roll a new seed" class="dice" onClick={roll}>
        Roll
      </Button>
      <NumberBox label={label} value={value} set={set} step={1} />
    </>
  );
}

export function Toggle({ label, value, set }: InputProps): JSX.Element {
  return (
    <input
      type="checkbox"
      role="switch"
      aria-label={label}
      checked={value === true}
      onChange={({ currentTarget }) => set(currentTarget.checked)}
    />
  );
}

/** Other names for a choice are left out, unless one is the value. */
export function Choice({ label, value, set, options }: InputProps & { options: Option[] }): JSX.Element {
  const chosen = options.find(({ name }) => plain(name) === plain(textFor(value)));
  return (
    <select
      aria-label={label}
      value={chosen?.name ?? textFor(value)}
      onChange={({ currentTarget }) => set(currentTarget.value)}
    >
      {options
        .filter((option) => !option.isAlias || option === chosen)
        .map(({ name, help }) => (
          <option value={name} title={help}>
            {name}
          </option>
        ))}
      {!chosen && <option disabled>{textFor(value)}</option>}
    </select>
  );
}

const withHash = (text: Json): string => `#${textFor(text).trim().replace("#", "")}`;

export function Color({ label, value, set }: InputProps): JSX.Element {
  const bytes = bytesOf(value);
  const rgb = colorOf([...bytes.slice(0, 3), 255]);
  const pick = (color: string): void => set(colorOf([...bytesOf(color).slice(0, 3), bytes[3]]), true);
  const fade = (alpha: number): void => set(colorOf([...bytes.slice(0, 3), alpha]), true);
  const style = { "--track": `linear-gradient(90deg, #343a46, ${rgb})` };
  return (
    <>
      <input
        type="color"
        aria-label={label}
        value={rgb}
        onInput={({ currentTarget }) => pick(currentTarget.value)}
        onChange={endGesture}
      />
      <Text label={`${label}, as hex`} value={value} set={(text) => isColor(withHash(text)) && set(withHash(text))} />
      <input
        type="range"
        aria-label={`${label}, alpha`}
        title="Alpha"
        min={0}
        max={255}
        style={style}
        value={bytes[3]}
        onInput={({ currentTarget }) => fade(currentTarget.valueAsNumber)}
        onChange={endGesture}
      />
    </>
  );
}

export function Text({ label, value, set }: InputProps): JSX.Element {
  const text = textFor(value);
  return (
    <input
      type="text"
      key={text}
      aria-label={label}
      spellcheck={false}
      defaultValue={text}
      onChange={({ currentTarget }) => set(currentTarget.value)}
    />
  );
}
