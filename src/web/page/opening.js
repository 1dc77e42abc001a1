// How a volume is first shown, so that it can be recognised: its view, its frame and its threshold.
import { shownChannels } from "#page/voxels.js";

/** @import { Volume } from "#page/voxels.js" */

/** So many voxels of a row, a slice or the volume stand for it. */
const SAMPLES = 512;

/**
 * The bytes of one channel, spread evenly over a run of voxels.
 * @param {Volume} volume
 * @param {number} channel
 * @param {number} first
 * @param {number} count
 */
function sample({ bytes, channels }, channel, first, count) {
  return Array.from(
    { length: SAMPLES },
    (_, i) => bytes[(first + Math.floor(((i * 0.754877666) % 1) * count)) * channels.length + channel],
  );
}

/**
 * Whether it is a map of a ball: twice as wide as it is high, closed round its sides, and drawn out towards its poles.
 * @param {Volume} volume
 */
export function isEquirect(volume) {
  const { size, fullSize, tile, channels } = volume;
  /** @param {number} share */
  const change = (share) => {
    const first = Math.min(Math.floor(share * size[1]), size[1] - 1) * size[0] * channels.length;
    const row = volume.bytes.subarray(first, first + size[0] * channels.length);
    return row.reduce((sum, byte, i) => sum + Math.abs(byte - (row[i + channels.length] ?? byte)), 0);
  };
  if (fullSize[0] !== 2 * fullSize[1] || !tile[0] || tile[1]) return false;
  const [poles, high, middle] = [change(0) + change(1), change(0.12) + change(0.88), change(0.45) + change(0.55)];
  return poles < 0.25 * middle && high > 0.08 * middle;
}

/** @param {Volume} volume */
export function openingView(volume) {
  const { content, opacity, fullSize, channels } = volume;
  if (content === "normal") return "lit";
  if (isEquirect(volume)) return "sphere";
  if (opacity || content === "color") return "shield";
  // Several masks in one cube are the parts of a cloud.
  return content === "data" && channels.length > 1 && fullSize.every((side) => side === fullSize[0])
    ? "volume"
    : "slice";
}

/**
 * The middle of the first frame, or of the fullest if the first is nearly empty.
 * @param {Volume} volume
 */
export function openingPhase(volume) {
  const [width, height, depth] = volume.size;
  const sums = Array.from({ length: depth }, (_, z) =>
    sample(volume, volume.opacity ? 3 : 0, z * width * height, width * height).reduce((a, b) => a + b),
  );
  const most = Math.max(...sums);
  return ((sums[0] < 0.3 * most ? sums.indexOf(most) : 0) + 0.5) / depth;
}

/**
 * The threshold that leaves about a sixth of the box filled, so that the volume view opens on shapes and not on a full or
 * an empty box.
 * @param {Volume} volume
 * @param {boolean[]} switches
 */
export function openingThreshold(volume, switches) {
  const sources = shownChannels(volume, switches);
  const channel = sources[3] >= 0 ? sources[3] : Math.max(sources.find((source) => source >= 0) ?? 0, 0);
  const values = sample(volume, channel, 0, volume.bytes.length / volume.channels.length).sort((a, b) => b - a);
  return Math.min(Math.max(values[Math.floor(SAMPLES / 6)] / 255, 0.05), 0.95);
}
