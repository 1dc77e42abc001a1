// A colour ramp: drag a stop, click the bar to add one.
import { Plus, Trash2 } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { clearSlot, insertItem, makeParam, moveItem, setSlot } from "../document/edits.ts";
import type { Json } from "../document/json-text.ts";
import { paramOf } from "../document/tree.ts";
import type { Slot } from "../document/tree.ts";
import { edit } from "../state.ts";
import { Button } from "../ui/widgets.tsx";
import { Handle, PointChooser, clamp, rounded, sharesIn } from "./handles.tsx";
import { Color, NumberBox, bytesOf, colorOf } from "./inputs.tsx";

const evenly = (...colors: string[]): Json => colors.map((color, index) => [index / (colors.length - 1), color]);

export const READY_RAMPS: [string, Json][] = [
  ["Fire", evenly("#40000000", "#b01800c0", "#ff7000", "#ffd040", "#ffffff")],
  ["Force field", evenly("#04184010", "#0858c080", "#18a8ffd0", "#90ecff", "#ffffff")],
  ["Magic", evenly("#10003000", "#5018c0c0", "#b050ff", "#ffb0f0", "#ffffff")],
  ["Poison", evenly("#00200000", "#106020c0", "#50c010", "#d0ff50", "#ffffe0")],
  ["Smoke", evenly("#40404000", "#808084a0", "#d8d8dc")],
  ["White with alpha", evenly("#ffffff00", "#ffffff")],
];

export function Ramp({ slot }: { slot: Slot }): JSX.Element {
  const stops = slot.inner.map(({ inner }) => ({ at: Number(inner[0].data) || 0, bytes: bytesOf(inner[1].data) }));
  const [wanted, setChosen] = useState(0);
  const chosen = Math.min(wanted, stops.length - 1);
  const [position, color] = slot.inner[chosen].inner;

  /** A stop that passes another changes places with it. */
  function move(to: number): void {
    const index = stops.filter(({ at }, other) => (other < chosen ? at <= to : other > chosen && at < to)).length;
    if (edit((project) => moveItem(setSlot(project, position, clamp(to)), slot, chosen, index), slot, true))
      setChosen(index);
  }
  const remove = (): void => void (stops.length > 2 && edit((project) => clearSlot(project, slot.inner[chosen]), slot));
  function add(at: number): void {
    const index = stops.filter((stop) => stop.at <= at).length;
    const [before, after] = [stops[index - 1] ?? stops[0], stops[index] ?? stops[index - 1]];
    const share = (at - before.at) / (after.at - before.at || 1);
    const mixed = colorOf(before.bytes.map((byte, i) => byte + share * (after.bytes[i] - byte)));
    if (edit((project) => insertItem(project, slot, index, [at, mixed]), slot)) setChosen(index);
  }

  const gradient = stops.map(({ at, bytes }) => `${colorOf(bytes)} ${100 * at}%`).join();
  return (
    <>
      <div
        class="ramp"
        title="Click to add a stop"
        style={{ "--ramp": `linear-gradient(90deg, ${gradient})` }}
        onClick={(event) => event.detail < 2 && add(sharesIn(event.currentTarget, event)[0])}
      >
        {stops.map(({ at, bytes }, index) => (
          <Handle
            label={`Stop ${index + 1} at ${at}`}
            at={[at, 0]}
            color={colorOf([...bytes.slice(0, 3), 255])}
            isChosen={index === chosen}
            choose={() => setChosen(index)}
            move={([to]) => move(to)}
            remove={remove}
          />
        ))}
      </div>
      <div class="line">
        <PointChooser name="Stop" count={stops.length} chosen={chosen} choose={setChosen} />
        <NumberBox label="Stop position" step={0.01} value={stops[chosen].at} set={(at) => move(Number(at))} />
        <Button
          icon={Plus}
          label="Add a stop"
          onClick={() => add(rounded((stops[chosen].at + (stops[chosen + 1] ?? stops[chosen - 1]).at) / 2))}
        />
        <Button icon={Trash2} label="Remove the stop" disabled={stops.length <= 2} onClick={remove} />
      </div>
      <div class="line">
        <Color
          label="Stop colour"
          value={colorOf(stops[chosen].bytes)}
          set={(value, isPartial) => edit((project) => setSlot(project, color, value), slot, isPartial)}
        />
        {paramOf(color) ? (
          <span class="source">${paramOf(color)}</span>
        ) : (
          <Button
            label="Make the colour a param"
            class="source"
            onClick={() => edit((project) => makeParam(project, color, "colour"), slot)}
          >
            $
          </Button>
        )}
      </div>
    </>
  );
}
