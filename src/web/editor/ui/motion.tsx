// Plays the preset as a flipbook of few frames, with and without motion vectors.
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Baker } from "../engine/baker.ts";
import { bakeFlipbook, pictureAt } from "../engine/flipbook.ts";
import type { Flipbook } from "../engine/flipbook.ts";
import { project, report, volumes } from "../state.ts";
import { attempt } from "./widgets.tsx";

const COUNTS = [8, 16, 32, 64];

const baker = new Baker();

/** `time` gives the place in the loop, from 0 to 1. */
function Player({ book, strength, time }: { book: Flipbook; strength: number; time: () => number }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    let [request, drawn] = [0, -1];
    const draw = (): void => {
      if (time() !== drawn)
        canvas.current?.getContext("2d")?.putImageData(pictureAt(book, time() * book.size[2], strength), 0, 0);
      drawn = time();
      request = requestAnimationFrame(draw);
    };
    draw();
    return () => cancelAnimationFrame(request);
  }, [book]);
  const label = strength ? "With motion vectors" : "Cross-fade";
  return (
    <div>
      <canvas ref={canvas} width={book.size[0]} height={book.size[1]} aria-label={label} />
      {label}
    </div>
  );
}

export function Motion({ time }: { time: () => number }): JSX.Element {
  const [frames, setFrames] = useState(16);
  const [book, setBook] = useState<Flipbook | undefined>(undefined);
  const { info } = report.value;
  useEffect(() => {
    const subject = { project: project.value, volumes: volumes.value, field: "" };
    if (info) attempt(async () => setBook((await bakeFlipbook(baker, subject, info, frames)) ?? book));
    return () => baker.cancel();
  }, [project.value, volumes.value, frames, JSON.stringify(info)]);
  return (
    <div id="motion">
      <div class="pair">{book && [0, 1].map((strength) => <Player book={book} strength={strength} time={time} />)}</div>
      <label class="line">
        A flipbook of
        <select
          aria-label="Frames"
          value={frames}
          onChange={({ currentTarget }) => setFrames(Number(currentTarget.value))}
        >
          {COUNTS.map((count) => (
            <option value={count}>{count} frames</option>
          ))}
        </select>
      </label>
    </div>
  );
}
