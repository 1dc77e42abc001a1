// One row of the stack of layers.
import { signal } from "@preact/signals";
import { ChevronDown, ChevronRight, Eye, EyeOff } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { inputFor } from "../controls/control.tsx";
import { NumberBox } from "../controls/inputs.tsx";
import { opacityOf } from "../controls/inspector.tsx";
import { clearSlot, setSlot } from "../document/edits.ts";
import { assign, insert, print, remove } from "../document/json-text.ts";
import { asObject, dropLayer, moveLayer, moveStep, removeLayer } from "../document/layer-edits.ts";
import { allLayers, stepsOf } from "../document/outline.ts";
import type { Layer } from "../document/outline.ts";
import { editAt, within } from "../document/project.ts";
import { slotNamed } from "../document/tree.ts";
import { changeLayers, edit, folding, project, select, selected } from "../state.ts";
import { Thumbnail } from "./thumbnail.tsx";
import { Button } from "./widgets.tsx";

const MOST_INDENTS = 6;

/** The id of the row whose name is being typed. */
export const renaming = signal<string | undefined>(undefined);
let dragged: Layer | undefined;

const depthOf = (layer: Layer): number => (layer.parent ? depthOf(layer.parent) + 1 : 0);
const holdsSelection = (layer: Layer): boolean =>
  layer.children.flatMap(allLayers).some((inner) => inner === selected.value);
/** Until the user says otherwise, the result is open, and so is the row in hand. */
const isOpen = (layer: Layer): boolean =>
  holdsSelection(layer) || (folding.value.get(layer.id) ?? (layer.id === "" || layer === selected.value));
export const isShown = ({ parent }: Layer): boolean => !parent || (isOpen(parent) && isShown(parent));

function fold(layer: Layer, open: boolean): void {
  if (!open && holdsSelection(layer)) select(layer.id);
  folding.value = new Map(folding.value).set(layer.id, open);
}

function toggle({ step }: Layer): void {
  const slot = slotNamed(step, "enabled");
  if (slot) edit((now) => (slot.data ? setSlot(now, slot, false) : clearSlot(now, slot)));
}

function rename({ step, field }: Layer, name: string): void {
  const object = step ?? field;
  const slot = slotNamed(object, "name");
  if (slot?.isSet) edit((now) => (name ? editAt(now, slot.at, assign, name) : editAt(now, slot.at, remove)));
  else if (object && name)
    edit((now) =>
      editAt(asObject(now, object), within(object.at, "name"), insert, print(name), object.parent ? 0 : Infinity),
    );
}

/** Into the top of the stack of the layer under it. */
function indent(layer: Layer): void {
  const siblings = layer.parent?.children ?? [];
  const { field } = siblings[siblings.indexOf(layer) + 1] ?? {};
  changeLayers(field && moveStep(project.value, layer.step, { field, index: stepsOf(field).length }));
}

function press(event: KeyboardEvent, layer: Layer, rows: Layer[]): void {
  const go = (by: number): unknown => select((rows[rows.indexOf(layer) + by] ?? layer).id);
  const actions: Record<string, (() => unknown) | undefined> = event.altKey
    ? {
        ArrowUp: () => changeLayers(moveLayer(project.value, layer, -1)),
        ArrowDown: () => changeLayers(moveLayer(project.value, layer, 1)),
        ArrowLeft: () => changeLayers(dropLayer(project.value, layer, layer.parent, true)),
        ArrowRight: () => indent(layer),
      }
    : {
        ArrowUp: () => go(-1),
        ArrowDown: () => go(1),
        Home: () => select(""),
        ArrowLeft: () =>
          layer.children.length > 0 && isOpen(layer) ? fold(layer, false) : select((layer.parent ?? layer).id),
        ArrowRight: () => fold(layer, true),
        F2: () => layer.kind !== "named" && (renaming.value = layer.id),
        h: () => toggle(layer),
        Delete: () => changeLayers(removeLayer(project.value, layer)),
        Backspace: () => changeLayers(removeLayer(project.value, layer)),
      };
  const action = event.target === event.currentTarget && !event.ctrlKey && !event.metaKey && actions[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

function NameBox({ layer }: { layer: Layer }): JSX.Element {
  const box = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => (box.current?.focus(), box.current?.select()), []);
  const leave = (): void => box.current?.closest("li")?.focus();
  const press = (event: JSX.TargetedKeyboardEvent<HTMLInputElement>): void => {
    if (event.key === "Escape") event.currentTarget.value = layer.title;
    if (event.key === "Escape" || event.key === "Enter") leave();
  };
  return (
    <input
      ref={box}
      type="text"
      aria-label="Name"
      defaultValue={layer.title}
      onKeyDown={press}
      onChange={({ currentTarget }) => rename(layer, currentTarget.value.trim())}
      onBlur={() => (renaming.value = undefined)}
    />
  );
}

function Blend({ layer }: { layer: Layer }): JSX.Element {
  const [mode, opacity] = [slotNamed(layer.blend, "blend"), opacityOf(layer.blend)];
  return (
    <span class="blend" inert={layer !== selected.value}>
      {mode && inputFor(mode, "Mode of the layer")}
      {opacity && typeof opacity.data === "number" ? (
        <NumberBox
          label="Opacity of the layer"
          step={0.05}
          value={opacity.data}
          set={(value) => edit((now) => setSlot(now, opacity, value), opacity, true)}
        />
      ) : (
        <small>masked</small>
      )}
    </span>
  );
}

export function Row({ layer, rows }: { layer: Layer; rows: Layer[] }): JSX.Element {
  const isSelected = layer === selected.value;
  const isEnabled = slotNamed(layer.step, "enabled")?.data !== false;
  const [side, setSide] = useState<"over" | "under" | undefined>(undefined);
  const hover = (event: JSX.TargetedDragEvent<HTMLElement>): void => {
    const { top, height } = event.currentTarget.getBoundingClientRect();
    const isOver = event.clientY < top + height / 2;
    const fits = dragged && dropLayer(project.value, dragged, layer, isOver);
    if (fits) event.preventDefault();
    setSide(fits && (isOver ? "over" : "under"));
  };
  return (
    <li
      role="treeitem"
      aria-label={layer.title}
      aria-level={depthOf(layer) + 1}
      aria-selected={isSelected}
      aria-expanded={layer.children.length > 0 ? isOpen(layer) : undefined}
      tabIndex={isSelected ? 0 : -1}
      class={`${layer.kind} ${side ?? ""} ${isEnabled ? "" : "off"}`}
      data-layer={layer.id}
      style={{ "--depth": Math.min(Math.max(depthOf(layer) - 1, 0), MOST_INDENTS) }}
      draggable={layer.parent !== undefined && renaming.value !== layer.id}
      onClick={() => select(layer.id)}
      onKeyDown={(event) => press(event, layer, rows)}
      onDragStart={() => (dragged = layer)}
      onDragEnd={() => (dragged = undefined)}
      onDragOver={hover}
      onDragLeave={() => setSide(undefined)}
      onDrop={() => (
        setSide(undefined),
        dragged && changeLayers(dropLayer(project.value, dragged, layer, side === "over"))
      )}
    >
      <Button
        icon={isOpen(layer) ? ChevronDown : ChevronRight}
        label={`${isOpen(layer) ? "Collapse" : "Expand"} ${layer.title}`}
        class="fold"
        tabIndex={-1}
        disabled={layer.children.length === 0}
        onClick={(event) => (event.stopPropagation(), fold(layer, !isOpen(layer)))}
      />
      <Thumbnail project={project.value} field={layer.shows} side={64} />
      <span>
        {renaming.value === layer.id ? (
          <NameBox layer={layer} />
        ) : (
          <strong onDblClick={() => layer.kind !== "named" && (renaming.value = layer.id)}>{layer.title}</strong>
        )}
        {layer.blend ? <Blend layer={layer} /> : <small>{layer.detail}</small>}
      </span>
      {layer.step && (
        <Button
          icon={isEnabled ? Eye : EyeOff}
          label={`${isEnabled ? "Hide" : "Show"} ${layer.title}`}
          class="eye"
          tabIndex={isSelected ? 0 : -1}
          onClick={() => toggle(layer)}
        />
      )}
    </li>
  );
}
