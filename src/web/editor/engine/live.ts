// Keeps a picture up with the hand. Every change gets a draft, as large as can be baked in about one frame. When the
// changes rest, another worker bakes the volume itself. That one remembers what a change has left alone, so it may be as
// quick as a draft, and then it follows the hand by itself. Work for an older change is dropped.
import { Baker } from "./baker.ts";
import { voxelsOf } from "./jobs.ts";
import type { Allowance, Baked, Report, Subject } from "./jobs.ts";
import { voxelBytes } from "./samples.ts";

export interface Viewer {
  /** The time of the one slice that is in view, or undefined if the view shows more. */
  phase(): number | undefined;
  report(report: Report): void;
  show(baked: Baked, isFinal: boolean, subject: Subject): void;
  /** The share that is done of the final bake, or undefined if nothing is waiting. */
  progress(done: number | undefined): void;
  fail(error: unknown): void;
}

const DRAFT_MILLISECONDS = 9;
/** A draft with fewer voxels is too coarse to judge, so it may take longer to get this many. */
const [USEFUL_DRAFT_VOXELS, SLOW_DRAFT_MILLISECONDS] = [64 * 64 * 14, 80];
/** A draft that takes this long is not waited for, if there is a newer change. */
const STALE_MILLISECONDS = 300;
/** A final bake waits until the changes have rested for half as long as it takes, and for two moves, within these. */
const [LEAST_REST_MILLISECONDS, MOST_REST_MILLISECONDS] = [25, 90];
/** A final bake this quick needs no draft. One under the second is waited for, since ending it would lose its memory. */
const [QUICK_MILLISECONDS, PATIENT_MILLISECONDS] = [18, 400];
const [LEAST_DRAFT_VOXELS, FIRST_DRAFT_VOXELS] = [12_000, 90_000];
/** Beyond these, the final picture is of a smaller volume. Graphics cards take sides of 2048. */
const [MOST_BYTES, MOST_SIDE, MOST_MILLISECONDS] = [16 << 20, 2048, 20_000];
/** A draft on a busy machine says little about the speed, so this many are baked however slow it was. */
const NEVER_REDUCED_VOXELS = 256 * 256 * 64;

export class Live {
  private readonly drafts = new Baker();
  private readonly finals = new Baker();
  private subject: Subject | undefined;
  private waiting: Subject | undefined;
  private draftStart: number | undefined;
  private draftVoxels = FIRST_DRAFT_VOXELS;
  /** What a final bake may take, and the subject that the picture still lacks one of. */
  private allowance: Allowance | undefined;
  private owed: Subject | undefined;
  private finalStart: number | undefined;
  private finalMilliseconds = Infinity;
  private shown: Subject | undefined;
  private rest: number | undefined;
  private changedAt = 0;
  /** The time between the last two changes of a drag. */
  private pace = 0;

  constructor(private readonly viewer: Viewer) {}

  change(subject: Subject): void {
    const pause = performance.now() - this.changedAt;
    const isFirstMove = this.shown === this.subject && pause > 2 * MOST_REST_MILLISECONDS;
    this.pace = isFirstMove ? 0 : pause;
    this.subject = subject;
    this.changedAt = performance.now();
    clearTimeout(this.rest);
    this.viewer.progress(0);
    const isQuick =
      this.finalMilliseconds < QUICK_MILLISECONDS &&
      this.changedAt - (this.finalStart ?? Infinity) < QUICK_MILLISECONDS;
    const { finalStart } = this;
    const patience = this.finalMilliseconds > PATIENT_MILLISECONDS ? 0 : PATIENT_MILLISECONDS;
    if (finalStart !== undefined)
      setTimeout(() => this.finalStart === finalStart && this.finals.cancel(), finalStart + patience - this.changedAt);
    if (isQuick || (isFirstMove && this.finalMilliseconds < PATIENT_MILLISECONDS)) {
      this.owed = subject;
      void this.refine();
    }
    // The same slider was quick before, but another may not be.
    if (isQuick) this.rest = setTimeout(() => this.shown !== subject && this.askForDraft(subject), QUICK_MILLISECONDS);
    else this.askForDraft(subject);
  }

  /** Drops all work, for another document. */
  stop(): void {
    this.waiting = this.owed = this.allowance = undefined;
    this.finalMilliseconds = Infinity;
    clearTimeout(this.rest);
    this.drafts.cancel();
    this.finals.cancel();
  }

  private restEnd(): number {
    return (
      this.changedAt +
      Math.min(Math.max(this.finalMilliseconds / 2, 2 * this.pace, LEAST_REST_MILLISECONDS), MOST_REST_MILLISECONDS)
    );
  }

  private askForDraft(subject: Subject): void {
    this.waiting = subject;
    if (this.draftStart === undefined) {
      void this.draft();
    } else if (performance.now() - this.draftStart > STALE_MILLISECONDS) {
      this.draftVoxels = LEAST_DRAFT_VOXELS;
      this.drafts.cancel();
    }
  }

  private async draft(): Promise<void> {
    for (let subject; (subject = this.waiting);) {
      this.waiting = undefined;
      this.draftStart = performance.now();
      const allowance = { voxels: this.draftVoxels, side: MOST_SIDE, phase: this.viewer.phase() };
      const result = await this.drafts.run("bake", [subject, allowance]).catch((error) => this.viewer.fail(error));
      if (!result || this.shown === this.subject) continue;
      this.viewer.report(result);
      if (result.baked) this.showDraft(subject, result.baked);
    }
    this.draftStart = undefined;
    // After an error, this completes the last good picture.
    if (this.owed) this.rest = setTimeout(() => void this.refine(), this.restEnd() - performance.now());
    else if (this.finalStart === undefined) this.viewer.progress(undefined);
  }

  private showDraft(subject: Subject, baked: Baked): void {
    const { size, fullSize, format } = baked.data;
    const speed = baked.voxels / Math.max(baked.milliseconds, 0.5);
    const useful = Math.min(USEFUL_DRAFT_VOXELS, speed * SLOW_DRAFT_MILLISECONDS);
    this.draftVoxels = Math.max(Math.sqrt(this.draftVoxels * speed * DRAFT_MILLISECONDS), useful, LEAST_DRAFT_VOXELS);
    const isFinal = voxelsOf(size) === voxelsOf(fullSize);
    const voxels = Math.min(MOST_BYTES / voxelBytes(format), Math.max(speed * MOST_MILLISECONDS, NEVER_REDUCED_VOXELS));
    this.allowance = { voxels, side: MOST_SIDE };
    this.owed = isFinal ? undefined : subject;
    this.shown = isFinal ? subject : this.shown;
    this.viewer.show(baked, isFinal, subject);
  }

  /** A bake that is under way goes on, and this one follows it. */
  private async refine(): Promise<void> {
    const [subject, allowance] = [this.owed, this.allowance];
    if (!subject || !allowance || this.finalStart !== undefined) return;
    const start = (this.finalStart = performance.now());
    const result = await this.finals
      .run("bake", [subject, allowance], (done) => this.viewer.progress(done))
      .catch((error) => (this.viewer.fail(error), null));
    this.finalStart = undefined;
    this.finalMilliseconds = result ? performance.now() - start : Infinity;
    const isQuick = this.finalMilliseconds < QUICK_MILLISECONDS;
    if (result && subject === this.subject) this.viewer.report(result);
    if (result?.baked && (subject === this.owed || (isQuick && this.owed))) {
      this.viewer.show(result.baked, true, subject);
      this.shown = subject;
    }
    if (result !== undefined && subject === this.owed) this.owed = undefined;
    if (this.owed && (isQuick || performance.now() >= this.restEnd())) void this.refine();
    else if (!this.owed && this.draftStart === undefined && (subject === this.subject || !this.waiting))
      this.viewer.progress(undefined);
  }
}
