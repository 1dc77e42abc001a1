// Turns the engine's voxels into what the views take: only the baked channels, with a histogram of each.
import { SAMPLE_READERS, toBytes } from "#page/voxels.js";
import type { ChannelSummary, VolumeData } from "#page/voxels.js";
import { voxelsOf } from "./jobs.ts";
import type { Baked, Info } from "./jobs.ts";

type Sample = VolumeData["sample"];

const SAMPLES: Record<string, Sample> = { 8: "unorm8", 16: "unorm16", "16f": "float16", "32f": "float32" };

const isDirection = ({ content }: Info): boolean => content !== "data" && content !== "color";

/** The bytes of one voxel in a format such as "rgba16f". */
export function voxelBytes(format: string): number {
  return (format.search(/\d/) * parseInt(format.replace(/\D+/, ""))) / 8;
}

function withoutPadding(stored: Uint8Array<ArrayBuffer>, { size, format, channels }: Info): Uint8Array<ArrayBuffer> {
  const step = voxelBytes(format);
  const kept = (step / format.search(/\d/)) * channels;
  if (kept === step) return stored;
  const raw = new Uint8Array(voxelsOf(size) * kept);
  for (let from = 0, to = 0; to < raw.length; from += step) for (let i = 0; i < kept; i++) raw[to++] = stored[from + i];
  return raw;
}

function summarize(info: Info, sample: Sample, raw: Uint8Array, bytes: Uint8Array, channel: number): ChannelSummary {
  const [channels, vector] = [info.channels, isDirection(info) && channel < 3];
  const counts = new Uint32Array(256);
  for (let i = channel; i < bytes.length; i += channels) counts[bytes[i]]++;

  const { max: most, read } = SAMPLE_READERS[sample];
  const total = bytes.length / channels;
  const summary = { min: Infinity, mean: 0, max: -Infinity, low: 0, high: 0, histogram: [...counts] };
  const add = (stored: number, share: number): void => {
    const value = vector && most > 1 ? (2 * stored) / most - 1 : stored / most;
    summary.min = Math.min(summary.min, value);
    summary.max = Math.max(summary.max, value);
    summary.mean += value * share;
    if (value <= (vector ? -1 : 0)) summary.low += share;
    if (value >= 1) summary.high += share;
  };
  const view = new DataView(raw.buffer);
  if (sample === "unorm8") counts.forEach((count, stored) => count > 0 && add(stored, count / total));
  else for (let i = channel; i < bytes.length; i += channels) add(read(view, i), 1 / total);
  return summary;
}

export function unpack(
  stored: Uint8Array<ArrayBuffer>,
  info: Info,
  fullSize: number[],
): Pick<Baked, "data" | "raw" | "bytes"> {
  const { size, format, tile, content } = info;
  const vector = isDirection(info);
  const sample = SAMPLES[format.replace(/\D+/, "")];
  const raw = withoutPadding(stored, info);
  const bytes = toBytes({ size, sample, content, vector }, info.channels, raw);
  const channels = Array.from({ length: info.channels }, (_, channel) => summarize(info, sample, raw, bytes, channel));
  return { data: { size, fullSize, format, sample, tile, content, vector, opacity: false, channels }, raw, bytes };
}
