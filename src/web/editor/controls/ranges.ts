// How far a slider reaches. Its key's row says so, and the number box beside it takes any value.
import type { Key } from "../document/keys.ts";

export interface Range {
  /** Of the slider's own position. */
  min: number;
  max: number;
  step: number;
  positionOf: (value: number) => number;
  valueAt: (position: number) => number;
}

export const isWhole = ({ type, slider }: Key): boolean =>
  ["WHOLE", "SIZE", "GRID", "OCTAVES"].includes(type) || slider?.isWhole === true;

/** It always holds `value`. Sizes go in powers of two, as the sides of textures do. */
export function rangeOf(key: Key, value: number): Range {
  const { least, most, isLogarithmic } = key.slider ?? {
    least: key.least ?? 0,
    most: key.most ?? Math.max(1, 2 * value),
  };
  const whole = isWhole(key);
  if (isLogarithmic && value > 0) {
    const valueAt = (position: number): number => (whole ? 2 ** position : Number((2 ** position).toPrecision(2)));
    const [min, max] = [Math.log2(Math.min(least, value)), Math.log2(Math.max(most, value))].map((end) =>
      whole ? Math.round(end) : Math.round(8 * end) / 8,
    );
    return { min, max, step: whole ? 1 : 1 / 8, positionOf: Math.log2, valueAt };
  }
  const step = whole ? 1 : 10 ** Math.floor(Math.log10((most - least || 1) / 50));
  const tidy = (number: number): number => Number(number.toPrecision(12));
  const min = tidy(Math.ceil(tidy(Math.min(least, value) / step)) * step);
  return { min, max: Math.max(most, value), step, positionOf: (number) => number, valueAt: tidy };
}
