// A point that the pointer or the arrow keys move, for the colour ramp and the curve.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { endGesture } from "../state.ts";

interface Props {
  label: string;
  /** As shares of its parent's sides, from the bottom left. */
  at: number[];
  isChosen: boolean;
  color?: string;
  choose: () => void;
  move: (to: number[]) => void;
  remove: () => void;
}

const STEP = 0.01;
const DOUBLE_MILLISECONDS = 600;
const ARROWS: Record<string, number[] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

export const clamp = (value: number, least = 0, most = 1): number => Math.min(Math.max(value, least), most);
export const rounded = (share: number): number => Math.round(clamp(share) * 100) / 100;

/** Where a pointer is in an element, as `at` has it. */
export function sharesIn(element: Element, { clientX, clientY }: MouseEvent): number[] {
  const { left, bottom, width, height } = element.getBoundingClientRect();
  return [rounded((clientX - left) / width), rounded((bottom - clientY) / height)];
}

export function Handle({ label, at, isChosen, color, choose, move, remove }: Props): JSX.Element {
  const button = useRef<HTMLButtonElement>(null);
  // The second click of a double click on the bar lands on the point that the first has made.
  const [presses, lastPress] = [useRef(0), useRef(-Infinity)];
  useLayoutEffect(() => {
    if (isChosen && button.current?.parentElement?.contains(document.activeElement)) button.current.focus();
  }, [isChosen]);
  const drag = (event: JSX.TargetedPointerEvent<HTMLElement>): void => {
    const { currentTarget: handle } = event;
    if (handle.hasPointerCapture(event.pointerId) && handle.parentElement) move(sharesIn(handle.parentElement, event));
  };
  const press = (event: KeyboardEvent): void => {
    const arrow = ARROWS[event.key];
    if (arrow) move(at.map((share, axis) => rounded(share + arrow[axis] * STEP * (event.shiftKey ? 10 : 1))));
    else if (event.key === "Delete" || event.key === "Backspace") remove();
    else return;
    event.preventDefault();
  };
  return (
    <button
      ref={button}
      type="button"
      tabIndex={isChosen ? 0 : -1}
      class="handle"
      aria-label={label}
      title={`${label}. Double-click to remove.`}
      aria-pressed={isChosen}
      style={{ left: `${100 * clamp(at[0])}%`, bottom: `${100 * clamp(at[1])}%`, backgroundColor: color }}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        choose();
        presses.current = performance.now() - lastPress.current < DOUBLE_MILLISECONDS ? 2 : 1;
        lastPress.current = performance.now();
      }}
      onPointerMove={drag}
      onPointerUp={endGesture}
      onKeyDown={press}
      onKeyUp={endGesture}
      onClick={(event) => event.stopPropagation()}
      onDblClick={() => presses.current === 2 && remove()}
    />
  );
}

/** Only the chosen point is a stop for Tab, so that the keyboard reaches its boxes with that point still chosen. */
export function PointChooser({
  name,
  count,
  chosen,
  choose,
}: {
  name: string;
  count: number;
  chosen: number;
  choose: (index: number) => void;
}): JSX.Element {
  return (
    <select aria-label={name} value={chosen} onChange={({ currentTarget }) => choose(currentTarget.selectedIndex)}>
      {Array.from({ length: count }, (_, index) => (
        <option value={index}>{`${name} ${index + 1}`}</option>
      ))}
    </select>
  );
}
