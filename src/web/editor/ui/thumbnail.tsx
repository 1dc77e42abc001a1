// A small picture of a preset, or of one of its fields.
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Slices } from "#page/slices.js";
import { openingChannels, shownChannels } from "#page/voxels.js";
import type { Volume } from "#page/voxels.js";
import type { Project } from "../document/project.ts";
import type { Baked, Subject } from "../engine/jobs.ts";
import { orderThumbnail } from "../engine/thumbnails.ts";
import { volumes as openVolumes } from "../state.ts";
import { volumeOf } from "./stage.ts";

interface Props {
  project: Project;
  /** Those of the open work, by default. */
  volumes?: Subject["volumes"];
  field?: string;
  /** The most pixels on a side. */
  side: number;
  playing?: boolean;
}

const STILL_PHASE = 0.5;
const STILL_SLICES = 5;
const LOOP_VOXELS = 1_800_000;
const LOOP_MILLISECONDS = 4000;

function paint(canvas: HTMLCanvasElement, volume: Volume, phase: number): void {
  const slices = new Slices(volume, 2);
  const image = slices.image(slices.indexAt(phase), shownChannels(volume, openingChannels(volume)));
  Object.assign(canvas, { width: image.width, height: image.height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

export function Thumbnail({
  project,
  volumes = openVolumes.value,
  field = "",
  side,
  playing = false,
}: Props): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const subject = { project, field, volumes };

  useEffect(() => {
    const deliver = (baked: Baked | undefined): void => {
      if (!canvas.current) return;
      canvas.current.dataset.state = baked ? "baked" : "failed";
      if (baked) paint(canvas.current, volumeOf(baked, subject), STILL_PHASE);
    };
    return orderThumbnail({
      subject,
      allowance: { voxels: side * side * STILL_SLICES, side, phase: STILL_PHASE },
      deliver,
    });
  }, [project, field, subject.volumes]);

  useEffect(() => {
    if (!playing || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    let frame = 0;
    const deliver = (baked: Baked | undefined): void => {
      if (!baked) return;
      const [volume, start] = [volumeOf(baked, subject), performance.now()];
      const step = (): void => {
        if (canvas.current)
          paint(canvas.current, volume, (STILL_PHASE + (performance.now() - start) / LOOP_MILLISECONDS) % 1);
        frame = requestAnimationFrame(step);
      };
      step();
    };
    const withdraw = orderThumbnail({ subject, allowance: { voxels: LOOP_VOXELS, side }, deliver }, true);
    return () => {
      withdraw();
      cancelAnimationFrame(frame);
    };
  }, [playing]);

  return <canvas class="thumbnail" ref={canvas} width={1} height={1} aria-hidden="true" />;
}
