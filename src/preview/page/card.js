// One input: its picture in the current view, and what pointer and arrow keys do on it.
/* exported Card */
"use strict";

/** @typedef {{ pixel: number[], byKeys: boolean }} Probe The pixel of a canvas whose voxel is read out. */

/** @type {Record<string, string>} */
const HINTS = {
  shield: "Time runs along z",
  slice: "Point at a voxel to read it",
  sheet: "Click a slice to open it",
  volume: "Drag to turn",
};

/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The most pixels that the views in WebGL draw along a side. Marching rays is costly. */
const RESOLUTIONS = { shield: 2048, volume: 900 };

class Card {
  /**
   * @param {Controls} controls
   * @param {Renderer | null} renderer
   */
  constructor(controls, renderer) {
    this.controls = controls;
    this.renderer = renderer;
    const template = find(document, "#card", HTMLTemplateElement);
    this.article = find(document.importNode(template.content, true), "article", HTMLElement);
    this.picture = find(this.article, ".picture", HTMLElement);
    this.marker = find(this.article, ".marker", HTMLElement);
    this.caption = find(this.article, "figcaption", HTMLElement);
    this.canvas = find(this.article, "canvas", HTMLCanvasElement);
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    /** @type {Volume | null} */
    this.volume = null;
    /** @type {Probe | null} */
    this.probe = null;
    /** What the canvas holds, so that a slice or a sheet is not painted again at every frame. */
    this.painted = "";
    this.listen();
  }

  /** @param {Entry} entry */
  show(entry) {
    showAbout(this.article, entry);
    this.volume = entry.volume && decodeVolume(entry.volume);
    this.canvas.setAttribute("aria-label", `Picture of ${entry.name}`);
    this.picture.hidden = !this.volume;
    this.painted = this.caption.textContent = "";
  }

  listen() {
    const { canvas, controls } = this;
    canvas.addEventListener("pointerdown", (event) => {
      if (controls.view === "volume") canvas.setPointerCapture(event.pointerId);
      else this.point(event);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (controls.view !== "volume") this.point(event);
      else if (canvas.hasPointerCapture(event.pointerId)) controls.turn(event.movementX / 150, event.movementY / 150);
    });
    for (const type of ["pointerleave", "blur"]) canvas.addEventListener(type, () => this.setProbe(null));
    canvas.addEventListener("click", () => this.openSlice());
    canvas.addEventListener("keydown", (event) => {
      const arrow = ARROWS[event.key];
      if (event.key === "Enter") controls.open(controls.phase);
      if (!arrow || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.move(arrow.map((step) => step * (event.shiftKey ? 8 : 1)));
    });
  }

  /** @param {Probe | null} probe */
  setProbe(probe) {
    this.probe = probe;
    if (this.controls.view === "slice" || this.controls.view === "sheet") this.controls.changed();
  }

  /** @param {PointerEvent} event */
  point(event) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const x = ((event.clientX - left) / width) * this.canvas.width;
    const y = ((event.clientY - top) / height) * this.canvas.height;
    this.setProbe({ pixel: [x, y].map((at) => Math.max(Math.floor(at), 0)), byKeys: false });
  }

  /** @param {number[]} steps Right and down. */
  move(steps) {
    const { controls, canvas, volume } = this;
    if (controls.view === "volume") controls.turn(steps[0] / 10, steps[1] / 10);
    else if (controls.view === "shield") controls.step(steps[0] + steps[1]);
    else if (controls.view === "sheet" && volume)
      controls.step(steps[0] + steps[1] * new Slices(volume, controls.axis).columns);
    else {
      const sides = [canvas.width, canvas.height];
      const from = this.probe?.pixel ?? sides.map((side) => side >> 1);
      this.setProbe({ pixel: sides.map((side, axis) => (from[axis] + steps[axis] + 8 * side) % side), byKeys: true });
    }
  }

  openSlice() {
    if (this.controls.view !== "sheet" || !this.volume || !this.probe) return;
    const slices = new Slices(this.volume, this.controls.axis);
    const index = slices.indexOnSheet(this.probe.pixel);
    this.probe = null;
    if (index >= 0) this.controls.open((index + 0.5) / slices.count);
  }

  /** @param {Settings} settings */
  draw(settings) {
    const { volume } = this;
    if (!volume) return;
    const { view } = settings;
    this.canvas.className = view;
    this.marker.hidden = true;
    let value = "";
    if (view === "shield" || view === "volume") value = this.drawWithShader(volume, settings, RESOLUTIONS[view]);
    else if (view === "slice") value = this.drawSlice(new Slices(volume, settings.axis), settings);
    else value = this.drawSheet(new Slices(volume, settings.axis), settings);
    this.caption.textContent = value || HINTS[view];
    this.caption.classList.toggle("value", value !== "");
  }

  /**
   * @param {Volume} volume
   * @param {Settings} settings
   * @param {number} resolution
   * @returns {string} What is wrong, if anything.
   */
  drawWithShader(volume, settings, resolution) {
    const { canvas, picture, renderer } = this;
    picture.style.setProperty("--ratio", String(settings.view === "shield" ? volume.size[0] / volume.size[1] : 1));
    const sides = [picture.clientWidth, picture.clientHeight];
    const scale = Math.min(devicePixelRatio, resolution / Math.max(...sides));
    const [width, height] = sides.map((side) => Math.max(Math.round(side * scale), 1));
    if (this.painted || canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.painted = "";
    if (!renderer || Math.max(...volume.size) > renderer.largestSide) return "Too large for this graphics card";
    renderer.draw(this.context, volume, settings);
    return "";
  }

  /**
   * Gives the canvas one pixel for each voxel. False if it holds `content` already, else it is blank.
   * @param {number} width
   * @param {number} height
   * @param {unknown[]} content
   */
  startPainting(width, height, content) {
    this.picture.style.setProperty("--ratio", String(width / height));
    this.canvas.classList.toggle("enlarged", this.picture.clientWidth * devicePixelRatio >= width);
    if (this.painted === content.join()) return false;
    this.painted = content.join();
    Object.assign(this.canvas, { width, height });
    return true;
  }

  /**
   * @param {Slices} slices
   * @param {Settings} settings
   * @returns {string} The voxel under the probe, if any.
   */
  drawSlice(slices, { phase, repeats, channels }) {
    const { width, height } = slices;
    const index = slices.indexAt(phase);
    if (this.startPainting(width * repeats, height * repeats, ["slice", slices.axis, index, repeats, channels])) {
      const image = slices.image(index, shownChannels(slices.volume, channels));
      for (let i = 0; i < repeats * repeats; i++)
        this.context.putImageData(image, (i % repeats) * width, Math.floor(i / repeats) * height);
    }
    if (!this.probe) return "";
    const [x, y] = this.probe.pixel;
    if (this.probe.byKeys) this.mark([x % this.canvas.width, y % this.canvas.height], 1, 1);
    return slices.describeVoxel(index, [x % width, y % height]);
  }

  /**
   * @param {Slices} slices
   * @param {Settings} settings
   * @returns {string} The voxel under the probe, if any.
   */
  drawSheet(slices, { phase, channels }) {
    if (this.startPainting(slices.sheetWidth, slices.sheetHeight, ["sheet", slices.axis, channels])) {
      const sources = shownChannels(slices.volume, channels);
      for (let index = 0; index < slices.count; index++) {
        const [x, y] = slices.corner(index);
        this.context.putImageData(slices.image(index, sources), x, y);
      }
    }
    this.mark(slices.corner(slices.indexAt(phase)), slices.width, slices.height);
    const index = this.probe ? slices.indexOnSheet(this.probe.pixel) : -1;
    if (!this.probe || index < 0) return "";
    const [x, y] = this.probe.pixel;
    return slices.describeVoxel(index, [x % slices.cellWidth, y % slices.cellHeight]);
  }

  /**
   * Outlines pixels of the canvas.
   * @param {number[]} corner
   * @param {number} width
   * @param {number} height
   */
  mark([x, y], width, height) {
    const [across, down] = [100 / this.canvas.width, 100 / this.canvas.height];
    this.marker.hidden = false;
    this.marker.style.cssText = `left:${x * across}%;top:${y * down}%;width:${width * across}%;height:${height * down}%`;
  }
}
