// The large picture: the preview page's views, fed by the engine as the text changes.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { startViews } from "#page/clock.js";
import type { Settings } from "#page/controls.js";
import { find } from "#page/dom.js";
import { showHistogram } from "#page/histogram.js";
import { Picture } from "#page/picture.js";
import { makeVolume } from "#page/voxels.js";
import type { Volume, VolumeData } from "#page/voxels.js";
import { colorOf } from "../controls/inputs.tsx";
import { setSlot } from "../document/edits.ts";
import { treeOf } from "../document/reader.ts";
import { allSlots, slotNamed } from "../document/tree.ts";
import type { Slot } from "../document/tree.ts";
import type { Baked, Subject } from "../engine/jobs.ts";
import { Live } from "../engine/live.ts";
import { edit, project, report, select, showControl, shownField, tellError, tree, volumes, work } from "../state.ts";

/** The views that show one slice at a time. */
const FLAT_VIEWS = ["shield", "slice", "sphere", "lit"];

const TINT_STOPS = 11;

export const view = signal("");
/** The share that is done of the picture's bake, or undefined if the picture is up to date. */
export const progress = signal<number | undefined>(undefined);
/** The last volume that was no draft. */
export const finished = signal<VolumeData | undefined>(undefined);

/** Where the transport is, from 0 to 1. It is no signal, since it changes with every frame. */
export const loop = { phase: 0 };

/** The fourth channel is opacity if the preset makes a picture, by `colors` or by its outputs. Else it is likely data. */
function hasOpacity(root: Slot | undefined): boolean {
  const isForPictures = ({ key, isSet, data }: Slot): boolean =>
    isSet &&
    (key.name === "colors" ||
      (key.name === "as" && data === "2d") ||
      ((key.name === "srgb" || key.name === "premultiply") && data === true));
  return root !== undefined && allSlots(root).some(isForPictures);
}

export function volumeOf({ data, raw, bytes }: Baked, subject: Subject): Volume {
  const opacity =
    data.channels.length === 4 && !data.vector && (data.content === "color" || hasOpacity(treeOf(subject.project)));
  return makeVolume({ ...data, opacity, isMask: subject.field !== "" }, raw, bytes);
}

/** Gives the preset the colours in which the Shield view shows a grey. See glowOf() in common.glsl. */
function keepTint({ tint, contrast }: Settings): void {
  const stops = Array.from({ length: TINT_STOPS }, (_, index) => {
    const at = index / (TINT_STOPS - 1);
    const energy = Math.min(Math.max(0.5 + (at - 0.5) * contrast, 0), 1);
    const glow = (part: number): number => Math.min(255 * (part * (0.08 + 1.3 * energy ** 2) + 0.7 * energy ** 6), 255);
    return [at, colorOf([...tint.map(glow), 255])];
  });
  const slot = slotNamed(tree.value, "colors");
  if (!slot || !edit((now) => setSlot(now, slot, stops), slot)) return;
  select("");
  showControl(slot.id);
}

export function startStage(): void {
  const figure = find(document, "#stage figure", HTMLElement);
  const histogram = find(document, ".histogram", HTMLElement);
  const { controls, renderer } = startViews((settings) => {
    view.value = figure.dataset.view = settings.view;
    loop.phase = controls.phase;
    if (settings.view !== "seeds" && settings.view !== "motion") picture.draw(settings);
  });
  const picture = new Picture(figure, controls, renderer);
  picture.canvas.setAttribute("aria-label", "The baked volume");
  new ResizeObserver(controls.changed).observe(figure);

  find(document, "#keep-tint", HTMLElement).addEventListener("click", () => keepTint(controls.settings()));

  function show(baked: Baked, isFinal: boolean, subject: Subject): void {
    const volume = volumeOf(baked, subject);
    const isOtherKind = volume.channels.length !== picture.volume?.channels.length;
    renderer?.releaseTextures();
    picture.show(volume, isFinal);
    figure.dataset.picture = isFinal ? "final" : "draft";
    // The loop waits on a draft's one slice.
    controls.held = baked.isSlice;
    if (isFinal || isOtherKind) controls.fit([isFinal ? volume : { ...volume, size: volume.fullSize }], isFinal);
    if (isFinal) showHistogram(histogram, volume);
    if (isFinal) finished.value = baked.data;
    histogram.hidden &&= !isFinal;
    controls.changed();
  }

  const live = new Live({
    phase: () => (FLAT_VIEWS.includes(controls.view) && controls.axis === 2 ? controls.phase : undefined),
    report: (told) => (report.value = told),
    show,
    progress: (done) => {
      progress.value = done;
      figure.setAttribute("aria-busy", String(done !== undefined));
    },
    fail: tellError,
  });

  const workId = computed(() => work.value?.id);
  let shownId: number | undefined;

  function startAfresh(): void {
    live.stop();
    picture.show(null);
    controls.reset();
    controls.held = histogram.hidden = true;
    controls.show(slotNamed(tree.value, "colors")?.isSet ? "shield" : "slice");
    finished.value = undefined;
  }

  effect(() => {
    const [id, subject] = [workId.value, { project: project.value, volumes: volumes.value, field: shownField.value }];
    untracked(() =>
      batch(() => {
        if (id !== shownId) startAfresh();
        shownId = id;
        if (id !== undefined) live.change(subject);
      }),
    );
  });
}
