// Chooses what to bake in place of a volume that is too large, or that is wanted at once. A preset's `size` changes its
// resolution and not its picture, so a smaller volume stands in well.
import { voxelsOf } from "./jobs.ts";
import type { Allowance } from "./jobs.ts";

export interface Portion {
  size: number[];
  /** The only slice that is wanted. */
  slice?: number;
}

/** Few steps, so that the resolution does not flicker while a slider moves. */
const SCALES = [1, 3 / 4].flatMap((step) => Array.from({ length: 16 }, (_, i) => step / 2 ** i)).sort((a, b) => b - a);

/** `renormalize` and `equalize` need to see the whole loop, so even one slice is taken from several. */
const DEPTHS = [5, 6, 7, 8, 9, 10, 11, 12, 13, 14];
/** The least depth is taken that has a slice this near to the wanted time. */
const NEAR = 0.012;

const [GLANCE_DEPTH, SLICE_COST] = [16, 5];

function shrunk(size: number[], axes: number, { voxels, side }: Allowance): number[] {
  const sizes = SCALES.map((scale) => size.map((full, axis) => (axis < axes ? Math.ceil(full * scale) : full)));
  return (
    sizes.find((small) => voxelsOf(small) <= voxels && Math.max(...small.slice(0, axes)) <= side) ??
    sizes[sizes.length - 1]
  );
}

export function choosePortion(size: number[], allowance: Allowance): Portion {
  const { phase } = allowance;
  const whole = shrunk(size, 3, allowance);
  if (phase === undefined || voxelsOf(whole) === voxelsOf(size)) return { size: whole };
  const miss = (depth: number): number => Math.abs((Math.floor(phase * depth) + 0.5) / depth - phase);
  const depths = size[2] <= DEPTHS[0] ? [size[2]] : DEPTHS.filter((depth) => depth <= size[2]);
  const depth = depths.reduce((best, other) => (miss(best) > NEAR && miss(other) < miss(best) ? other : best));
  return { size: shrunk([size[0], size[1], depth], 2, allowance), slice: Math.floor(phase * depth) };
}

/** A small volume from which the engine learns the spans of the fields, and then the slice itself, which costs as much as
 * a few slices of a volume would. */
export function draftOfSlice(
  size: number[],
  { voxels, side, phase = 0 }: Allowance,
): { glance: number[]; draft: Portion } {
  const glance = shrunk([size[0], size[1], Math.min(size[2], GLANCE_DEPTH)], 2, { voxels: voxels / 3, side });
  const [width, height] = shrunk([size[0], size[1], SLICE_COST], 2, { voxels, side });
  return { glance, draft: { size: [width, height, size[2]], slice: Math.floor(phase * size[2]) } };
}
