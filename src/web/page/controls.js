// The controls and their keys. All pictures share them, and so play in step; new data leaves them as they are.
import { find } from "#page/dom.js";
import { openingPhase, openingThreshold, openingView } from "#page/opening.js";
import { AXES, CHANNELS, openingChannels } from "#page/voxels.js";

/** @import { Volume } from "#page/voxels.js" */

/** @typedef {ReturnType<Controls["settings"]>} Settings */

const TAKES_KEYS =
  "[type=text], [type=search], [type=number], select, textarea, [contenteditable], dialog, [role=menu]";
const ANGLES = { yaw: 0.6, pitch: 0.45 };
const TAKES_SPACE = "button, summary, [type=checkbox], [type=color]";

/**
 * The views that need WebGL2, and the most pixels that each draws along a side. Marching rays is costly.
 * @type {Record<string, number | undefined>}
 */
export const SHADED_VIEWS = { shield: 2048, volume: 900, sphere: 1600, lit: 2048 };

/** Whether letters are for the element that has the focus. */
export function takesKeys() {
  return Boolean(document.activeElement?.closest(TAKES_KEYS));
}

export class Controls {
  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
    /** How far the loop has played, from 0 to under 1. */
    this.phase = 0;
    this.playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    /** Stops the clock without pausing. */
    this.held = false;
    this.yaw = ANGLES.yaw;
    this.pitch = ANGLES.pitch;
    /** The most slices that a volume has along each axis; empty until there is a volume. */
    this.sides = /** @type {number[]} */ ([]);
    /** What the threshold is chosen for, until the user moves it. */
    this.thresholdFor = /** @type {Volume[] | null} */ ([]);
    /** The channels that the last volumes would open on. The user's choice holds until those change. */
    this.openedOn = "";
    /** Whether the view and the frame are still to be chosen, by the first whole volume. */
    this.isFresh = true;
    this.volumes = /** @type {Volume[]} */ ([]);
    this.focusedByPointer = false;
    this.channelSwitches = [...CHANNELS].map((key) => this.input(`[data-key="${key}"]`));
    this.playButton = find(document, "#play", HTMLElement);

    this.playButton.addEventListener("click", () => this.togglePlaying());
    this.named("position").addEventListener("input", () => this.goTo(this.named("position").valueAsNumber));
    this.named("threshold").addEventListener("input", () => (this.thresholdFor = null));
    find(document, "#channels", HTMLElement).addEventListener("input", () => this.chooseThreshold());
    find(document, "#views", HTMLElement).addEventListener("click", (event) => (this.isFresh &&= !event.isTrusted));
    document.addEventListener("input", changed);
    document.addEventListener("pointerdown", () => (this.focusedByPointer = true));
    document.addEventListener("keydown", (event) => this.press(event));
  }

  /** @param {string} selector */
  input(selector) {
    return find(document, `input${selector}`, HTMLInputElement);
  }

  /** @param {string} name */
  named(name) {
    return this.input(`[name="${name}"]`);
  }

  get view() {
    return this.input('[name="view"]:checked').value;
  }

  /** The axis that the loop plays along. */
  get axis() {
    return this.view === "slice" || this.view === "sheet" ? Number(this.input('[name="axis"]:checked').value) : 2;
  }

  get sliceCount() {
    return this.sides[this.axis] ?? 1;
  }

  get slice() {
    return Math.floor(this.phase * this.sliceCount);
  }

  settings() {
    return {
      view: this.view,
      axis: this.axis,
      phase: this.phase,
      yaw: this.yaw,
      pitch: this.pitch,
      repeats: this.named("tiled").checked ? 3 : 1,
      tint: [1, 3, 5].map((at) => parseInt(this.named("tint").value.slice(at, at + 2), 16) / 255),
      contrast: this.named("contrast").valueAsNumber,
      threshold: this.named("threshold").valueAsNumber,
      density: this.named("density").valueAsNumber,
      channels: this.channelSwitches.map((input) => input.checked),
    };
  }

  withoutWebGL() {
    for (const view of Object.keys(SHADED_VIEWS)) this.input(`[value="${view}"]`).disabled = true;
    this.input('[value="slice"]').checked = true;
    find(document, "#no-webgl", HTMLElement).hidden = false;
  }

  /**
   * @param {Volume[]} volumes
   * @param {boolean} areWhole False for stand-ins.
   */
  fit(volumes, areWhole = true) {
    this.volumes = volumes;
    const channels = Math.max(1, ...volumes.map((volume) => volume.channels.length));
    find(document, "#channels", HTMLElement).hidden = channels === 1;
    const opening = [...CHANNELS].map((_, channel) => volumes.some((volume) => openingChannels(volume)[channel]));
    const isOtherKind = !this.sides.length || opening.join() !== this.openedOn;
    this.openedOn = opening.join();
    this.channelSwitches.forEach((input, channel) => {
      if (isOtherKind) input.checked = opening[channel];
      input.disabled = channel >= channels;
    });
    if (!volumes.length) return;
    const first = !this.sides.length;
    this.sides = [0, 1, 2].map((axis) => Math.max(...volumes.map((volume) => volume.size[axis])));
    if (first) this.phase = 0.5 / this.sliceCount;
    if (!areWhole) return;
    if (this.isFresh) {
      const views = new Set(volumes.map(openingView));
      this.show(views.size === 1 ? [...views][0] : "slice");
      this.phase = Math.max(...volumes.map(openingPhase));
    }
    this.isFresh = false;
    if (this.thresholdFor) this.thresholdFor = volumes;
    this.chooseThreshold();
  }

  chooseThreshold() {
    const switches = this.channelSwitches.map((input) => input.checked);
    const thresholds = this.thresholdFor?.map((volume) => openingThreshold(volume, switches)) ?? [];
    if (thresholds.length)
      this.named("threshold").valueAsNumber = thresholds.reduce((a, b) => a + b) / thresholds.length;
  }

  /** Forgets all that was set, so that the next volume opens as the first one does. */
  reset() {
    find(document, "#controls", HTMLFormElement).reset();
    Object.assign(this, { ...ANGLES, isFresh: true, phase: 0, volumes: [] });
    this.sides = [];
    this.thresholdFor = [];
  }

  /** @param {string} view */
  show(view) {
    const input = this.input(`[name="view"][value="${view}"]`);
    if (!input.disabled) input.click();
  }

  /** @param {number} seconds */
  advance(seconds) {
    if (this.playing && !this.held) this.phase = (this.phase + seconds / this.named("period").valueAsNumber) % 1;
  }

  togglePlaying() {
    this.playing = !this.playing;
    this.changed();
  }

  /**
   * Pauses in the middle of a slice.
   * @param {number} slice
   */
  goTo(slice) {
    const count = this.sliceCount;
    this.phase = ((((slice % count) + count) % count) + 0.5) / count;
    this.playing = false;
    this.changed();
  }

  /** @param {number} slices */
  step(slices) {
    this.goTo(this.slice + slices);
  }

  /**
   * Pauses in the slice view.
   * @param {number} phase
   */
  open(phase) {
    this.show("slice");
    this.goTo(Math.floor(phase * this.sliceCount));
  }

  /**
   * In radians.
   * @param {number} right
   * @param {number} down
   */
  turn(right, down) {
    this.yaw -= right;
    this.pitch = Math.min(Math.max(this.pitch + down, -1.5), 1.5);
    this.changed();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const focused = document.activeElement;
    const key = event.key.toLowerCase();
    if (key === "tab") this.focusedByPointer = false;
    if (event.ctrlKey || event.metaKey || event.altKey || takesKeys() || this.playButton.closest("[hidden]")) return;
    const input = document.querySelector(`input[data-key="${CSS.escape(key)}"]:enabled`);
    // Space works a button that was reached with Tab. One that was only clicked lets go, so that Space plays.
    if (key === " " && focused instanceof HTMLElement && focused.matches(TAKES_SPACE)) {
      if (!this.focusedByPointer) return;
      focused.blur();
    }
    if (key === " ") this.togglePlaying();
    else if (key === "," || key === ".") this.step(key === "," ? -1 : 1);
    else if (key === "escape") find(document, "#keys", HTMLDetailsElement).open = false;
    else if (!(input instanceof HTMLInputElement) || input.closest("[hidden], [inert]")) return;
    else if (event.shiftKey && input.name === "channel") {
      for (const other of this.channelSwitches) other.checked = other === input;
      this.chooseThreshold();
      this.changed();
    } else input.click();
    event.preventDefault();
  }

  /** Brings labels and read-outs up to date, and hides what the view does not use. */
  refresh() {
    const isTinted = this.volumes.some((volume) => volume.channels.length === 1 && !volume.isMask);
    for (const control of document.querySelectorAll("[data-views]")) {
      const isUsed = control.getAttribute("data-views")?.split(" ").includes(this.view);
      control.toggleAttribute("hidden", !isUsed || (control.hasAttribute("data-grey") && !isTinted));
    }
    for (const name of ["period", "contrast", "threshold", "density"]) {
      const value = this.named(name).valueAsNumber;
      const text = name === "period" ? `${value.toFixed(1)} s`.padEnd(6) : value.toFixed(2);
      const output = find(document, `[name="${name}"] + output`, HTMLOutputElement);
      if (output.value !== text) output.value = text;
    }
    const last = String(this.sliceCount - 1);
    Object.assign(this.named("position"), { max: last, value: this.slice });
    const position = `${AXES[this.axis]} ${String(this.slice).padStart(last.length)} / ${last}`;
    find(document, "#position", HTMLOutputElement).value = position;
    this.playButton.setAttribute("aria-label", this.playing ? "Pause" : "Play");
  }
}
