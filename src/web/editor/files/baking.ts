// Bake: the program writes the saved preset's outputs, as `noisebake bake` does.
import { effect, signal } from "@preact/signals";
import { project, tell } from "../state.ts";
import { FOLDER } from "./page.ts";
import { readBake, startBake, stopBake } from "./program.ts";
import type { BakeState } from "./program.ts";
import { readStored, store } from "./storage.ts";

const POLL_MILLISECONDS = 60;
const MOST_NAMED = 4;
const ON_SAVE = `noisebake:bake-on-save:${FOLDER?.path}`;

/** This tab's bake, while it runs. */
export const baking = signal<BakeState | undefined>(undefined);
export const bakesOnSave = signal(readStored("localStorage", ON_SAVE) === true);
effect(() => void (FOLDER && store("localStorage", ON_SAVE, bakesOnSave.value)));

function describe({ state, written, messages }: BakeState): string {
  if (state === "cancelled") return "The bake was cancelled. The outputs are as they were.";
  const more = written.length > MOST_NAMED ? ` and ${written.length - MOST_NAMED} more` : "";
  const result = state === "done" ? `Baked ${written.slice(0, MOST_NAMED).join(", ")}${more}.` : "The bake failed.";
  return [result, ...messages.slice(0, MOST_NAMED).map(({ text }) => text)].join("\n");
}

/** A newer bake of the same preset takes over from an older one. */
export async function bake(): Promise<void> {
  let state = await startBake(project.value.root);
  const { number } = state;
  const isMine = (): boolean => baking.value?.number === number;
  baking.value = state;
  try {
    while (state.state === "running" && state.number === number) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
      state = await readBake();
      if (isMine() && state.number === number) baking.value = state;
    }
    if (isMine()) tell(state.number === number ? describe(state) : "A newer bake has begun.", state.state === "failed");
  } finally {
    if (isMine()) baking.value = undefined;
  }
}

export async function cancelBake(): Promise<void> {
  if (baking.value) await stopBake(baking.value.number);
}
