// The text of the preset and of those that it includes, a tab for each.
import { effect } from "@preact/signals";
import { X } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { textOf, withText } from "../document/project.ts";
import { changedFiles } from "../files/work.ts";
import { change, endGesture, layers, panel, project, report, reveal, revealed, textOpen, work } from "../state.ts";
import { TextEditor } from "./text-editor.ts";
import { Button } from "./widgets.tsx";

/** A pause in typing this long ends a step of undo. */
const PAUSE_MILLISECONDS = 700;

function FileText({ file }: { file: string }): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!parent.current) return;
    let pause: number | undefined;
    const editor = new TextEditor(parent.current, (text) => {
      // The controls answer at once, and CodeMirror must have finished its update by then.
      queueMicrotask(() => change((edited) => withText(edited, file, text), `typing ${file}`));
      clearTimeout(pause);
      pause = setTimeout(endGesture, PAUSE_MILLISECONDS);
    });
    const stops = [
      effect(() => editor.setText(textOf(project.value, file))),
      effect(() => editor.setMessages(report.value.messages.filter((message) => message.file === file))),
      effect(() => {
        const place = revealed.value;
        if (place?.file === file && place.line > 0) queueMicrotask(() => editor.goTo(place.line, place.column));
      }),
    ];
    return () => {
      for (const stop of stops) stop();
      clearTimeout(pause);
      editor.destroy();
    };
  }, []);
  return <div class="code" ref={parent} />;
}

function close(): void {
  textOpen.value = false;
  panel.value = "controls";
}

export function TextPanel(): JSX.Element | null {
  if (!work.value || !(textOpen.value || panel.value === "text")) return null;
  const changed = changedFiles(work.value);
  const { root, files } = project.value;
  const shown = revealed.value && files.has(revealed.value.file) ? revealed.value.file : root;
  const included = layers.value.flatMap(({ field }) => field?.includes ?? []);
  const names = [...new Set([root, ...included, ...report.value.presets, ...changed, shown])].filter((name) =>
    files.has(name),
  );
  return (
    <>
      <nav aria-label="Files">
        {names.map((name) => (
          <button type="button" aria-pressed={name === shown} onClick={() => reveal(name, 0, 0)}>
            {name}
            {changed.includes(name) && " •"}
          </button>
        ))}
        <span class="spring" />
        <Button icon={X} label="Hide the text" class="wide" onClick={close} />
      </nav>
      <FileText key={`${work.value.id} ${shown}`} file={shown} />
    </>
  );
}
