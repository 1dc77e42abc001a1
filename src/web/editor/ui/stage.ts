// The large picture: the preview page's views, fed by the engine as the text changes.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { startViews } from "#page/clock.js";
import { find } from "#page/dom.js";
import { showHistogram } from "#page/histogram.js";
import { Picture } from "#page/picture.js";
import { makeVolume } from "#page/voxels.js";
import type { Volume, VolumeData } from "#page/voxels.js";
import { allSlots, outlineOf, slotNamed } from "../document/outline.ts";
import type { Layer, Slot } from "../document/outline.ts";
import type { Baked, Subject } from "../engine/jobs.ts";
import { Live } from "../engine/live.ts";
import { outline, project, report, shownField, tellError, volumes, work } from "../state.ts";

/** The views that show one slice at a time. */
const FLAT_VIEWS = ["shield", "slice", "sphere", "lit"];

export const view = signal("");
/** The share that is done of the picture's bake, or undefined if the picture is up to date. */
export const progress = signal<number | undefined>(undefined);
/** The last volume that was no draft. */
export const finished = signal<VolumeData | undefined>(undefined);

/** The fourth channel is opacity if the preset makes a picture, by `colors` or by its outputs. Else it is likely data. */
function hasOpacity(root: Layer | undefined): boolean {
  const isForPictures = ({ key, value, data }: Slot): boolean =>
    value !== undefined &&
    (key.name === "colors" ||
      (key.name === "as" && data === "2d") ||
      ((key.name === "srgb" || key.name === "premultiply") && data === true));
  return allSlots(root?.slots ?? []).some(isForPictures);
}

export function volumeOf({ data, raw, bytes }: Baked, subject: Subject): Volume {
  const opacity = data.channels.length === 4 && (data.content === "color" || hasOpacity(outlineOf(subject.project)));
  return makeVolume({ ...data, opacity }, raw, bytes);
}

function openingView(): string {
  const slot = (name: string): unknown => outline.value && slotNamed(outline.value, name)?.data;
  if (slot("vector") === "normal") return "lit";
  return hasOpacity(outline.value) || project.value.root.includes("shield") ? "shield" : "slice";
}

export function startStage(): void {
  const figure = find(document, "#stage figure", HTMLElement);
  const histogram = find(document, ".histogram", HTMLElement);
  const { controls, renderer } = startViews((settings) => {
    view.value = figure.dataset.view = settings.view;
    if (settings.view !== "seeds") picture.draw(settings);
  });
  const picture = new Picture(figure, controls, renderer);
  picture.canvas.setAttribute("aria-label", "The baked volume");
  new ResizeObserver(controls.changed).observe(figure);

  function show(baked: Baked, isFinal: boolean, subject: Subject): void {
    const volume = volumeOf(baked, subject);
    const isOtherKind = volume.channels.length !== picture.volume?.channels.length;
    renderer?.releaseTextures();
    picture.show(volume, isFinal);
    figure.dataset.picture = isFinal ? "final" : "draft";
    // The loop waits on a draft's one slice.
    controls.held = baked.isSlice;
    if (isFinal || isOtherKind) controls.fit([isFinal ? volume : { ...volume, size: volume.fullSize }]);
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
    controls.show(openingView());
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
