// The slice and sheet views, one pixel for each voxel. They need no WebGL.
import { AXES, CHANNELS, SAMPLE_READERS } from "#page/voxels.js";

/** @import { Volume } from "#page/voxels.js" */

/** A volume, cut along one axis. */
export class Slices {
  /**
   * @param {Volume} volume
   * @param {number} axis
   */
  constructor(volume, axis) {
    this.volume = volume;
    this.axis = axis;
    this.across = axis === 0 ? 2 : 0;
    this.down = axis === 1 ? 2 : 1;
    this.width = volume.size[this.across];
    this.height = volume.size[this.down];
    this.count = volume.size[axis];
    const channels = volume.channels.length;
    this.strides = [channels, channels * volume.size[0], channels * volume.size[0] * volume.size[1]];

    const gap = Math.ceil(Math.min(this.width, this.height) / 48);
    this.cellWidth = this.width + gap;
    this.cellHeight = this.height + gap;
    this.columns = Math.min(Math.ceil(Math.sqrt((this.count * this.cellHeight) / this.cellWidth)), this.count);
    this.sheetWidth = this.columns * this.cellWidth - gap;
    this.sheetHeight = Math.ceil(this.count / this.columns) * this.cellHeight - gap;
  }

  /** @param {number} phase */
  indexAt(phase) {
    return Math.min(Math.floor(phase * this.count), this.count - 1);
  }

  /**
   * Where a slice starts on the sheet.
   * @param {number} index
   */
  corner(index) {
    return [(index % this.columns) * this.cellWidth, Math.floor(index / this.columns) * this.cellHeight];
  }

  /**
   * The slice at a pixel of the sheet, or -1.
   * @param {number[]} pixel
   */
  indexOnSheet([x, y]) {
    const index = Math.floor(y / this.cellHeight) * this.columns + Math.floor(x / this.cellWidth);
    return index < this.count && x % this.cellWidth < this.width && y % this.cellHeight < this.height ? index : -1;
  }

  /**
   * @param {number} index
   * @param {number[]} sources From shownChannels().
   */
  image(index, sources) {
    const image = new ImageData(this.width, this.height);
    const pixels = image.data;
    const bytes = this.volume.bytes;
    const step = this.strides[this.across];
    sources.forEach((source, target) => {
      const absent = target === 3 ? 255 : 0;
      for (let y = 0, to = target; y < this.height; y++) {
        let from = index * this.strides[this.axis] + y * this.strides[this.down] + source;
        for (let x = 0; x < this.width; x++, from += step, to += 4) pixels[to] = source < 0 ? absent : bytes[from];
      }
    });
    return image;
  }

  /**
   * Such as "x 3  y 7  z 0    0.502 (128)".
   * @param {number} index
   * @param {number[]} pixel Within the slice.
   */
  describeVoxel(index, [x, y]) {
    const voxel = [0, 1, 2].map((axis) => (axis === this.across ? x : axis === this.down ? y : index));
    const first = voxel.reduce((sum, at, axis) => sum + at * this.strides[axis], 0);
    const { channels, sample, vector } = this.volume;
    const { max } = SAMPLE_READERS[sample];
    const values = channels.map((_, channel) => {
      const stored = this.volume.stored(first + channel);
      const value = (vector && max > 1 && channel < 3 ? (2 * stored) / max - 1 : stored / max).toFixed(
        max === 255 ? 3 : 5,
      );
      if (channels.length > 1) return `${CHANNELS[channel].toUpperCase()} ${value}`;
      return max > 1 ? `${value} (${stored})` : value;
    });
    const note = this.volume.size.join() === this.volume.fullSize.join() ? "" : "    (in the shrunk volume)";
    return `${voxel.map((at, axis) => `${AXES[axis]} ${at}`).join("  ")}    ${values.join("  ")}${note}`;
  }
}
