// Undo and redo, over typing and controls alike. Texts are shared between steps, so a step is simply the whole state.

const MOST_STEPS = 500;

export class History<State> {
  private past: State[] = [];
  private future: State[] = [];
  private gesture: string | undefined;

  get canUndo(): boolean {
    return this.past.length > 0;
  }

  get canRedo(): boolean {
    return this.future.length > 0;
  }

  /** Call before a change. Changes in a row with the same `gesture`, such as one drag, are one step. */
  record(before: State, gesture?: string): void {
    if (gesture === undefined || gesture !== this.gesture) this.past = [...this.past.slice(-MOST_STEPS), before];
    this.gesture = gesture;
    this.future = [];
  }

  endGesture(): void {
    this.gesture = undefined;
  }

  rewrite(update: (state: State) => State): void {
    this.past = this.past.map(update);
    this.future = this.future.map(update);
  }

  undo(now: State): State | undefined {
    return this.step(this.past, this.future, now);
  }

  redo(now: State): State | undefined {
    return this.step(this.future, this.past, now);
  }

  private step(from: State[], to: State[], now: State): State | undefined {
    this.endGesture();
    if (from.length > 0) to.push(now);
    return from.pop();
  }
}
