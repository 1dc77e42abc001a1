// What the program puts into the page (see src/preview/page.c), and how its voxels are read.

/**
 * @typedef {object} ChannelSummary Of the whole volume, also when the page holds a smaller one.
 * @property {number} min
 * @property {number} mean
 * @property {number} max
 * @property {number} low The share of voxels at or under the bottom of the range.
 * @property {number} high
 * @property {number[]} histogram
 *
 * @typedef {object} VolumeData
 * @property {number[]} size
 * @property {number[]} fullSize
 * @property {string} format
 * @property {keyof typeof SAMPLE_READERS} sample
 * @property {boolean[]} tile
 * @property {"data" | "color" | "normal" | "vector" | "flow"} content
 * @property {boolean} vector Whether it is a normal or a vector, whose floats run from -1 to 1.
 * @property {boolean} [linear] Whether a colour is stored as linear light.
 * @property {boolean} [premultiplied]
 * @property {boolean} [isMask] Whether it is one layer of a preset, which no view tints.
 * @property {boolean} opacity Whether the fourth channel is one.
 * @property {ChannelSummary[]} channels
 *
 * @typedef {object} Entry
 * @property {string} name
 * @property {string | null} preset
 * @property {string[]} settings
 * @property {string[]} errors
 * @property {string[]} warnings
 * @property {(VolumeData & { voxels: string }) | null} volume In base64. Beside errors, the last one that baked.
 *
 * @typedef {{ revision: string, revisionFile: string, dataFile: string }} WatchData
 * @typedef {{ entries: Entry[], watch: WatchData | null }} PageData
 *
 * @typedef {object} Samples
 * @property {Uint8Array} bytes Every sample in 8 bits, for showing. A colour is straight sRGB.
 * @property {(index: number) => number} stored One sample as the volume's format holds it.
 *
 * @typedef {VolumeData & Samples} Volume
 */

export const AXES = "xyz";
export const CHANNELS = "rgba";

/** @param {number} bits */
function halfToNumber(bits) {
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  return (bits & 0x8000 ? -1 : 1) * (exponent ? 1 + fraction : 2 * fraction) * 2 ** (exponent - 15);
}

/** @satisfies {Record<string, { max: number, read: (view: DataView, index: number) => number }>} */
export const SAMPLE_READERS = {
  unorm8: { max: 255, read: (view, index) => view.getUint8(index) },
  unorm16: { max: 65535, read: (view, index) => view.getUint16(2 * index, true) },
  float16: { max: 1, read: (view, index) => halfToNumber(view.getUint16(2 * index, true)) },
  float32: { max: 1, read: (view, index) => view.getFloat32(4 * index, true) },
};

/** @param {string} base64 */
export function decodeBase64(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** @param {number} value */
const toLight = (value) => (value > 0.04045 ? ((value + 0.055) / 1.055) ** 2.4 : value / 12.92);
/** @param {number} light */
const toSrgb = (light) => (light > 0.0031308 ? 1.055 * light ** (1 / 2.4) - 0.055 : light * 12.92);

/**
 * Every sample as a PNG of 8 bits would store it. The views multiply by alpha, so this divides what has been already.
 * @param {Pick<VolumeData, "size" | "sample" | "content" | "vector" | "linear" | "premultiplied">} data
 * @param {number} channelCount
 * @param {Uint8Array} raw
 */
export function toBytes({ size, sample, content, vector, linear, premultiplied }, channelCount, raw) {
  if (sample === "unorm8" && !premultiplied) return raw;
  const view = new DataView(raw.buffer);
  const { max, read } = SAMPLE_READERS[sample];
  const inLight = linear || (premultiplied && content === "color");
  const bytes = new Uint8Array(size[0] * size[1] * size[2] * channelCount);
  for (let i = 0; i < bytes.length; i++) {
    const channel = i % channelCount;
    let value = read(view, i) / max;
    if (channel < 3) {
      if (vector && max === 1) value = 0.5 + 0.5 * value;
      if (inLight && !linear) value = toLight(value);
      if (premultiplied) value = value && (value * max) / read(view, i - channel + 3);
      if (inLight) value = toSrgb(value);
    }
    bytes[i] = Math.min(Math.max(value, 0), 1) * 255 + 0.5;
  }
  return bytes;
}

/**
 * The channels that a volume opens on. Those of data are separate masks, and the first stands for them.
 * @param {VolumeData} volume
 */
export function openingChannels({ content, opacity }) {
  const together = opacity || content !== "data";
  return [true, together, together, opacity];
}

/**
 * @param {VolumeData} data
 * @param {Uint8Array} raw The samples as they are stored.
 * @returns {Volume}
 */
export function makeVolume(data, raw, bytes = toBytes(data, data.channels.length, raw)) {
  const view = new DataView(raw.buffer);
  return { ...data, bytes, stored: (index) => SAMPLE_READERS[data.sample].read(view, index) };
}

/** @param {number[]} size */
export function describeSize(size) {
  return size.join(" × ");
}

/** @param {{ tile: boolean[] }} volume */
export function describeTiling(volume) {
  const tiled = [...AXES].filter((_, axis) => volume.tile[axis]);
  return tiled.length ? `tiles on ${tiled.join(", ")}` : "does not tile";
}

/**
 * The stored channel behind the picture's red, green, blue and opacity; -1 for none. One channel alone is grey.
 * @param {Volume} volume
 * @param {boolean[]} switches
 */
export function shownChannels(volume, switches) {
  const count = volume.channels.length;
  const sources = switches.map((on, channel) => (channel < count && (on || count === 1) ? channel : -1));
  const chosen = sources.filter((channel) => channel >= 0);
  return chosen.length === 1 ? [chosen[0], chosen[0], chosen[0], -1] : sources;
}
