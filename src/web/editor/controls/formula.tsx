// The box for a formula. It completes names, and shows a mistake where it is. The preset keeps the last text that worked.
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { replaceSlot } from "../document/edits.ts";
import { FORMULA_WORDS } from "../document/keys.ts";
import { errorsOf } from "../document/reader.ts";
import { nodeAt } from "../document/json-text.ts";
import { textOf } from "../document/project.ts";
import { allSlots } from "../document/tree.ts";
import type { Slot } from "../document/tree.ts";
import { edit, endGesture, project, tree } from "../state.ts";

const MOST_OFFERS = 8;

function namesFor({ at }: Slot): string[] {
  const objects = tree.value ? allSlots(tree.value) : [];
  const inFile = (slots: Slot[]): string[] =>
    slots.filter((slot) => slot.at.file === at.file).map(({ key }) => key.name);
  const params = inFile(objects.flatMap((object) => object.params)).map((name) => `$${name}`);
  const words = Object.entries(FORMULA_WORDS).map(([name, count]) => (count ? `${name}(` : name));
  return [...new Set([...inFile(objects.flatMap(({ fields }) => fields)), ...params, ...words])];
}

/** The engine's message, and how many characters of the formula stand before the mistake. */
function mistakeIn(slot: Slot, text: string): { detail: string; before: number } | undefined {
  const edited = replaceSlot(project.value, slot, text);
  const error = errorsOf(edited).find(({ key }) => key.endsWith(slot.at.path.join(".")));
  const file = textOf(edited, slot.at.file);
  const offset = nodeAt(file, slot.at.path)?.offset ?? 0;
  const quote = [...file.slice(file.lastIndexOf("\n", offset) + 1, offset)].length + 1;
  return error && { detail: error.detail, before: Math.max(error.column - quote - 1, 0) };
}

export function Formula({ slot, label, value }: { slot: Slot; label: string; value: string }): JSX.Element {
  const box = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<{ text: string; caret: number; over: string } | undefined>(undefined);
  const [chosen, choose] = useState(0);
  const text = typed && (typed.over === value || typed.text === value) ? typed.text : value;
  const stem = /\$?[\p{L}_][\p{L}\w-]*$|\$$/u.exec(text.slice(0, typed?.caret ?? 0))?.[0] ?? "";
  const isWhole = Object.hasOwn(FORMULA_WORDS, stem) && FORMULA_WORDS[stem] === 0;
  const offers =
    stem && !isWhole
      ? namesFor(slot)
          .filter((name) => name.startsWith(stem) && name !== stem)
          .slice(0, MOST_OFFERS)
      : [];
  const mistake = text === value || offers.length > 0 ? undefined : mistakeIn(slot, text);

  function type(next: string, caret: number): void {
    setTyped({ text: next, caret, over: value });
    choose(0);
    if (!mistakeIn(slot, next)) edit((now) => replaceSlot(now, slot, next), slot, true);
  }
  function complete(name: string): void {
    const caret = typed?.caret ?? 0;
    box.current?.setRangeText(name, caret - stem.length, caret, "end");
    type(box.current?.value ?? "", caret - stem.length + name.length);
  }
  function press(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: offers.length - 1 }[event.key];
    if (event.key === "Escape") setTyped(offers.length > 0 && typed ? { ...typed, caret: 0 } : undefined);
    else if (offers.length === 0) return;
    else if (step !== undefined) choose((chosen + step) % offers.length);
    else if (event.key === "Enter" || event.key === "Tab") complete(offers[chosen]);
    else return;
    event.preventDefault();
  }

  const letters = [...text];
  return (
    <div class="formula">
      <input
        ref={box}
        type="text"
        role="combobox"
        aria-label={label}
        aria-expanded={offers.length > 0}
        aria-invalid={mistake !== undefined}
        autocomplete="off"
        spellcheck={false}
        value={text}
        onInput={({ currentTarget }) => type(currentTarget.value, currentTarget.selectionStart ?? 0)}
        onKeyDown={press}
        onBlur={() => (endGesture(), setTyped(typed && { ...typed, caret: 0 }))}
      />
      {offers.length > 0 && (
        <ul role="listbox" aria-label="Names">
          {offers.map((name, index) => (
            <li
              role="option"
              aria-selected={index === chosen}
              onPointerDown={(event) => (event.preventDefault(), complete(name))}
            >
              {name}
            </li>
          ))}
        </ul>
      )}
      {mistake && (
        <p class="error" role="alert">
          <code>
            {letters.slice(0, mistake.before).join("")}
            <mark>{letters[mistake.before] ?? " "}</mark>
            {letters.slice(mistake.before + 1).join("")}
          </code>
          {mistake.detail}
        </p>
      )}
    </div>
  );
}
