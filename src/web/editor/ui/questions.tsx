// What saving has to ask: a name, and which of two versions is to stay.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { textOf } from "../document/project.ts";
import { naming, postponed, settleConflict } from "../files/saving.ts";
import { project, work } from "../state.ts";
import { Button, Dialog, attempt } from "./widgets.tsx";

export function NameDialog(): JSX.Element | null {
  const input = useRef<HTMLInputElement>(null);
  const question = naming.value;
  useLayoutEffect(() => {
    input.current?.focus();
    input.current?.setSelectionRange(0, input.current.value.lastIndexOf("."));
  }, [question]);
  if (!question) return null;
  const submit = (event: Event): void => {
    event.preventDefault();
    question.answer(input.current?.value.trim());
  };
  return (
    <Dialog title="Save as" class="small" onClose={() => question.answer(undefined)}>
      <form class="line" onSubmit={submit}>
        <input
          ref={input}
          type="text"
          aria-label="Name"
          title="A name in this folder, without a slash"
          pattern="\s*[^\/\\.\s][^\/\\]*"
          required
          spellcheck={false}
          defaultValue={question.name}
        />
        <Button type="submit" label="Save under this name" class="primary">
          Save
        </Button>
      </form>
    </Dialog>
  );
}

/** Marks the lines that the other version lacks, and scrolls to the first. */
function Version({ title, text, other }: { title: string; text: string; other: string }): JSX.Element {
  const lines = useRef<HTMLPreElement>(null);
  const shared = new Set(other.split("\n"));
  useLayoutEffect(() => lines.current?.querySelector("mark")?.scrollIntoView({ block: "center" }), [text, other]);
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <pre ref={lines} tabIndex={0}>
        {text.split(/(?<=\n)/).map((line) => (shared.has(line.replace(/\n$/, "")) ? line : <mark>{line}</mark>))}
      </pre>
    </section>
  );
}

export function ConflictDialog(): JSX.Element | null {
  const [path, theirs] = [...(work.value?.conflicts ?? [])][0] ?? [];
  if (!theirs || theirs === postponed.value) return null;
  const mine = textOf(project.value, path);
  const choice = (label: string, keepsMine: boolean): JSX.Element => (
    <Button label={label} class="primary" onClick={() => attempt(() => settleConflict(path, theirs, keepsMine))}>
      {label}
    </Button>
  );
  return (
    <Dialog title={`${path} is different on disk`} class="conflict" onClose={() => (postponed.value = theirs)}>
      <div class="versions">
        <Version title="In this editor" text={mine} other={theirs.text} />
        <Version title="On disk" text={theirs.text} other={mine} />
        {choice("Save mine", true)}
        {choice("Take the disk's", false)}
      </div>
    </Dialog>
  );
}
