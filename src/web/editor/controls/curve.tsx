// A curve: drag a point, click to add one. The engine draws the line, so it is the one that is baked.
import { Plus, Trash2 } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { clearSlot, insertItem, setSlot } from "../document/edits.ts";
import type { Slot } from "../document/tree.ts";
import { Baker } from "../engine/baker.ts";
import { edit } from "../state.ts";
import { Button, attempt } from "../ui/widgets.tsx";
import { Handle, PointChooser, clamp, rounded, sharesIn } from "./handles.tsx";
import { NumberBox } from "./inputs.tsx";

const SAMPLES = 101;
const GAP = 0.01;

const baker = new Baker();
let queue: Promise<unknown> = Promise.resolve();

/** The curve applied to a ramp, or nothing if it is not valid. */
async function samplesOf(curve: number[][]): Promise<number[]> {
  const text = JSON.stringify({ size: [SAMPLES, 1, 1], format: "r32f", tile: false, shape: "ramp", axes: "x", curve });
  const subject = {
    project: { root: "curve.json", files: new Map([["curve.json", text]]) },
    volumes: new Map(),
    field: "",
  };
  const job = queue.then(() => baker.run("bake", [subject, { voxels: SAMPLES, side: SAMPLES }]));
  queue = job.catch(() => undefined);
  const baked = (await job)?.baked;
  return baked ? [...new Float32Array(baked.raw.buffer)] : [];
}

export function Curve({ slot }: { slot: Slot }): JSX.Element {
  const points = slot.inner.map(({ inner }) => inner.map(({ data }) => Number(data) || 0));
  const [samples, setSamples] = useState<number[]>([]);
  useEffect(() => attempt(async () => setSamples(await samplesOf(points))), [points.join()]);

  const [wanted, setChosen] = useState(0);
  const chosen = Math.min(wanted, points.length - 1);

  const place = (point: number[]): void =>
    void edit((project) => setSlot(project, slot.inner[chosen], point), slot, true);
  function drag([x, y]: number[]): void {
    const [least, most] = [(points[chosen - 1]?.[0] ?? -GAP) + GAP, (points[chosen + 1]?.[0] ?? 1 + GAP) - GAP];
    place([least <= most ? rounded(clamp(x, least, most)) : points[chosen][0], y]);
  }
  const remove = (): void =>
    void (points.length > 2 && edit((project) => clearSlot(project, slot.inner[chosen]), slot));
  function add([x, y]: number[]): void {
    const index = points.filter(([other]) => other < x).length;
    if (points[index]?.[0] !== x && edit((project) => insertItem(project, slot, index, [x, y]), slot)) setChosen(index);
  }
  function addInWidestGap(): void {
    const ends = [0, ...points.map(([x]) => x), 1];
    const gaps = ends.slice(1).map((end, i) => end - ends[i]);
    const widest = gaps.indexOf(Math.max(...gaps));
    const x = rounded(ends[widest] + gaps[widest] / 2);
    add([x, rounded(samples[Math.round(x * (SAMPLES - 1))] ?? x)]);
  }

  const [x, y] = points[chosen];
  return (
    <>
      <div
        class="curve"
        title="Click to add a point"
        onClick={(event) => event.detail < 2 && add(sharesIn(event.currentTarget, event))}
      >
        <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
          <path d="M.25 0V1M.5 0V1M.75 0V1M0 .25H1M0 .5H1M0 .75H1" />
          <polyline points={samples.map((value, i) => `${i / (SAMPLES - 1)},${1 - value}`).join(" ")} />
        </svg>
        {points.map((point, index) => (
          <Handle
            label={`Point ${index + 1} at ${point.join(", ")}`}
            at={point}
            isChosen={index === chosen}
            choose={() => setChosen(index)}
            move={drag}
            remove={remove}
          />
        ))}
      </div>
      <div class="line">
        <PointChooser name="Point" count={points.length} chosen={chosen} choose={setChosen} />
        <NumberBox label="Point in" step={0.01} value={x} set={(value) => place([Number(value), y])} />
        <NumberBox label="Point out" step={0.01} value={y} set={(value) => place([x, Number(value)])} />
        <Button icon={Plus} label="Add a point" onClick={addInWidestGap} />
        <Button icon={Trash2} label="Remove the point" disabled={points.length <= 2} onClick={remove} />
      </div>
    </>
  );
}
