// What the program puts into the page (see ../page.c), and how its voxels are read.
/* exported AXES, CHANNELS, decodeVolume, shownChannels */
"use strict";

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
 * @property {boolean} vector
 * @property {boolean} opacity Whether the fourth channel is one.
 * @property {ChannelSummary[]} channels
 * @property {string} voxels Base64.
 *
 * @typedef {object} Entry
 * @property {string} name
 * @property {string | null} preset
 * @property {string[]} settings
 * @property {string[]} errors
 * @property {string[]} warnings
 * @property {VolumeData | null} volume Beside errors, the last one that baked.
 *
 * @typedef {{ revision: string, revisionFile: string, dataFile: string }} WatchData
 * @typedef {{ entries: Entry[], watch: WatchData | null }} PageData
 *
 * @typedef {object} Samples
 * @property {Uint8Array} bytes Every sample in 8 bits, for showing.
 * @property {(index: number) => number} stored One sample as the volume's format holds it.
 *
 * @typedef {VolumeData & Samples} Volume
 */

const AXES = "xyz";
const CHANNELS = "rgba";

/** @param {number} bits */
function halfToNumber(bits) {
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  return (bits & 0x8000 ? -1 : 1) * (exponent ? 1 + fraction : 2 * fraction) * 2 ** (exponent - 15);
}

/** @satisfies {Record<string, { max: number, read: (view: DataView, index: number) => number }>} */
const SAMPLE_READERS = {
  unorm8: { max: 255, read: (view, index) => view.getUint8(index) },
  unorm16: { max: 65535, read: (view, index) => view.getUint16(2 * index, true) },
  float16: { max: 1, read: (view, index) => halfToNumber(view.getUint16(2 * index, true)) },
  float32: { max: 1, read: (view, index) => view.getFloat32(4 * index, true) },
};

/**
 * @param {VolumeData} data
 * @returns {Volume}
 */
function decodeVolume(data) {
  const text = atob(data.voxels);
  const raw = new Uint8Array(text.length);
  for (let i = 0; i < raw.length; i++) raw[i] = text.charCodeAt(i);

  const view = new DataView(raw.buffer);
  const { max, read } = SAMPLE_READERS[data.sample];
  let bytes = raw;
  if (data.sample !== "unorm8") {
    const signed = data.vector && max === 1;
    bytes = new Uint8Array(data.size[0] * data.size[1] * data.size[2] * data.channels.length);
    for (let i = 0; i < bytes.length; i++) {
      const value = read(view, i) / max;
      bytes[i] = Math.min(Math.max(signed ? 0.5 + 0.5 * value : value, 0), 1) * 255 + 0.5;
    }
  }
  return { ...data, voxels: "", bytes, stored: (index) => read(view, index) };
}

/**
 * The stored channel behind the picture's red, green, blue and opacity; -1 for none. One channel alone is grey.
 * @param {Volume} volume
 * @param {boolean[]} switches
 */
function shownChannels(volume, switches) {
  const count = volume.channels.length;
  const sources = switches.map((on, channel) => (channel < count && (on || count === 1) ? channel : -1));
  const chosen = sources.filter((channel) => channel >= 0);
  return chosen.length === 1 ? [chosen[0], chosen[0], chosen[0], -1] : sources;
}
