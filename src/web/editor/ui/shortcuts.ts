// The keys, drops and pasted links that work anywhere on the page. The views have theirs in controls.js.
import { takesKeys } from "#page/controls.js";
import { takeFiles } from "../files/dropping.ts";
import { carriesPreset } from "../files/link.ts";
import { openLink } from "../files/opening.ts";
import { save } from "../files/saving.ts";
import { redo, solo, textOpen, undo, work } from "../state.ts";
import { openAnother } from "./bar.tsx";
import { attempt } from "./widgets.tsx";

type Actions = Record<string, (() => unknown) | undefined>;

const WITH_CONTROL: Actions = { z: undo, Z: redo, y: redo, s: save, o: openAnother };
const PLAIN: Actions = { s: () => (solo.value = !solo.value), e: () => (textOpen.value = !textOpen.value) };

function press(event: KeyboardEvent): void {
  const isCommand = event.ctrlKey || event.metaKey;
  if (event.altKey || document.querySelector(isCommand ? "dialog[open]:not([data-shortcuts])" : "dialog[open]")) return;
  const key = event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
  const action = isCommand ? WITH_CONTROL[key] : work.value && !takesKeys() && PLAIN[key];
  if (!action) return;
  event.preventDefault();
  attempt(action);
}

/** A link from another machine names an address that does not exist here, so only its fragment counts. */
function paste({ clipboardData }: ClipboardEvent): void {
  const fragment = /#.*/.exec(clipboardData?.getData("text") ?? "")?.[0].trim() ?? "";
  if (carriesPreset(fragment) && !takesKeys()) attempt(() => openLink(fragment));
}

export function listenForShortcuts(): void {
  const holdsFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
  addEventListener("keydown", press);
  addEventListener("paste", paste);
  addEventListener("dragover", (event) => holdsFiles(event) && event.preventDefault());
  const drop = (event: DragEvent): void => {
    const { dataTransfer } = event;
    if (!dataTransfer || !holdsFiles(event)) return;
    event.preventDefault();
    // The text would paste the file in.
    event.stopPropagation();
    attempt(() => takeFiles([...dataTransfer.files]));
  };
  addEventListener("drop", drop, { capture: true });
}
