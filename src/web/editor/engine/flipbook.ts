// A preset as a flipbook of few frames with its motion vectors, and the pictures that a shader draws between them.
import { nameOf } from "../document/project.ts";
import type { Baker } from "./baker.ts";
import type { Info, Subject, WrittenFile } from "./jobs.ts";

export interface Flipbook {
  size: number[];
  tile: boolean[];
  /** Premultiplied RGBA. */
  colors: Uint8Array;
  /** In pixels for each frame, with y down. */
  motion: Float32Array;
}

/** As the program has it. */
const STEPS = 4;
const MOST_SIDE = 160;

export async function bakeFlipbook(
  baker: Baker,
  subject: Subject,
  info: Info,
  frames: number,
): Promise<Flipbook | undefined> {
  const shrink = Math.min(MOST_SIDE / Math.max(info.size[0], info.size[1]), 1);
  const [width, height] = info.size.map((side) => Math.ceil(side * shrink));
  const size = [width, height, frames];
  async function write(depth: number, options: object): Promise<WrittenFile[] | undefined> {
    const { root, files } = subject.project;
    const text = JSON.stringify({ preset: nameOf(root), size: [width, height, depth] });
    const project = { root: `${root}.flipbook`, files: new Map(files).set(`${root}.flipbook`, text) };
    const written = await baker.run("write", [{ ...subject, project }, JSON.stringify({ path: "a.raw", ...options })]);
    return written?.files.length ? written.files.sort((a, b) => a.path.length - b.path.length) : undefined;
  }
  const colors = await write(frames, { format: "rgba8", premultiply: info.content === "color" });
  const motion = colors && (await write(STEPS * frames, { format: "rg32f", motion: true, green: "down", size }));
  if (!motion) return undefined;
  const scale = Number(/motion_scale=([\d.]+)/.exec(new TextDecoder().decode(motion[1].bytes))?.[1]);
  const vectors = new Float32Array(motion[0].bytes.buffer).map((part, i) => part * scale * size[i % 2]);
  return { size, tile: info.tile, colors: colors[0].bytes, motion: vectors };
}

/** Over black, at a time that is counted in frames. A `strength` of 0 gives a cross-fade. */
export function pictureAt({ size, tile, colors, motion }: Flipbook, time: number, strength: number): ImageData {
  const [width, height] = size;
  const inside = (at: number, axis: number): number =>
    tile[axis] ? ((at % size[axis]) + size[axis]) % size[axis] : Math.min(Math.max(at, 0), size[axis] - 1);
  const sums = new Float32Array(4 * width * height).map((_, i) => (i % 4 === 3 ? 255 : 0));
  for (const frame of [Math.floor(time), Math.floor(time) + 1]) {
    const [first, since] = [inside(frame, 2) * width * height, time - frame];
    for (let i = 0; i < width * height; i++) {
      const x = (i % width) - strength * since * motion[2 * (first + i)];
      const y = Math.floor(i / width) - strength * since * motion[2 * (first + i) + 1];
      for (let corner = 0; corner < 4; corner++) {
        const [column, row] = [Math.floor(x) + (corner & 1), Math.floor(y) + (corner >> 1)];
        const weight = (1 - Math.abs(since)) * (1 - Math.abs(x - column)) * (1 - Math.abs(y - row));
        const at = 4 * (first + inside(row, 1) * width + inside(column, 0));
        for (let channel = 0; channel < 3; channel++) sums[4 * i + channel] += weight * colors[at + channel];
      }
    }
  }
  return new ImageData(new Uint8ClampedArray(sums), width, height);
}
