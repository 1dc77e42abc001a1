// The stack of layers, and what can be done to them.
import { ArrowDown, ArrowUp, Ellipsis, Plus, SlidersHorizontal, Trash2 } from "lucide-preact";
import type { LucideIcon } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Json } from "../document/json-text.ts";
import { KEYS, isAdjustment, keyNamed, startingValue } from "../document/keys.ts";
import {
  addAdjustment,
  addLayer,
  duplicateLayer,
  moveLayer,
  nameLayer,
  removeLayer,
  replaceLayer,
} from "../document/layer-edits.ts";
import type { LayerEdit } from "../document/layer-edits.ts";
import type { Layer } from "../document/outline.ts";
import { broken, canEdit, changeLayers, layers, outline, project, selected, tree, volumes } from "../state.ts";
import { Row, isShown, renaming } from "./row.tsx";
import { Button, Menu, titled } from "./widgets.tsx";
import type { MenuItem } from "./widgets.tsx";

const works = (made: LayerEdit): boolean => made !== undefined && canEdit(() => made.project);
const offer = (label: string, help: string, made: LayerEdit): MenuItem[] =>
  works(made) ? [{ label, help, choose: () => changeLayers(made) }] : [];

/** Every field that can be made from nothing. A new noise gets a seed, or it could be the very pattern under it. */
function fieldItems(layer: Layer, make: typeof addLayer): MenuItem[] {
  const item = (label: string, help: string, field: Record<string, Json>): MenuItem[] =>
    offer(label, help, make(project.value, layer, field));
  const ofKind = (kind: string, more: Record<string, Json>): MenuItem[] =>
    (keyNamed(kind).choices ?? []).flatMap(({ name, help }) =>
      item(`${titled(name)} ${kind}`, help, { [kind]: name, ...more }),
    );
  const files = new Set([...volumes.value.values()].map(({ path }) => path));
  return [
    ...ofKind("noise", { seed: layers.value.filter(({ field }) => field).length }),
    ...ofKind("shape", {}),
    ...item("Formula", keyNamed("formula").help, { formula: startingValue(keyNamed("formula")) }),
    ...(tree.value?.fields ?? []).flatMap(({ key }) =>
      item(key.name, "a named field of this preset", { use: key.name }),
    ),
    ...[...files].flatMap((path) => item(path, "a file that this preset reads", { file: path, scale: "fit" })),
  ];
}

function adjustmentItems(layer: Layer): MenuItem[] {
  const item = (label: string, help: string, step: Record<string, Json>): MenuItem[] =>
    offer(label, help, addAdjustment(project.value, layer, step));
  return [
    ...KEYS.filter(isAdjustment).flatMap((key) => item(key.label, key.help, { [key.name]: startingValue(key) })),
    ...item("Formula", "Arithmetic on v, the picture so far.", { formula: "v * v" }),
  ];
}

function moreItems(layer: Layer): MenuItem[] {
  return [
    ...(layer.kind === "named"
      ? []
      : [{ label: "Rename", help: "F2, or a double click.", choose: () => (renaming.value = layer.id) }]),
    ...offer("Duplicate", "Lays a copy over it.", duplicateLayer(project.value, layer)),
    ...offer("Make a named field", "Other layers and formulas can then use it.", nameLayer(project.value, layer)),
    ...fieldItems(layer, replaceLayer).map((item) => ({
      ...item,
      label: `Replace with ${item.label.toLowerCase()}`,
      help: undefined,
    })),
  ];
}

function Tools({ layer }: { layer: Layer }): JSX.Element {
  const tool = (icon: LucideIcon, label: string, made: LayerEdit): JSX.Element => (
    <Button icon={icon} label={label} disabled={!made} onClick={() => changeLayers(made)} />
  );
  return (
    <div class="tools" role="toolbar" aria-label="Layer">
      <Menu icon={Plus} label="Add a layer" items={() => fieldItems(layer, addLayer)} />
      <Menu icon={SlidersHorizontal} label="Add an adjustment" items={() => adjustmentItems(layer)} />
      {tool(ArrowUp, "Move up", moveLayer(project.value, layer, -1))}
      {tool(ArrowDown, "Move down", moveLayer(project.value, layer, 1))}
      {tool(Trash2, "Remove", removeLayer(project.value, layer))}
      <Menu icon={Ellipsis} label="More for the layer" items={() => moreItems(layer)} />
    </div>
  );
}

export function Layers(): JSX.Element | null {
  const list = useRef<HTMLUListElement>(null);
  const hadFocus = document.activeElement?.role === "treeitem";
  useLayoutEffect(() => {
    if (hadFocus && renaming.peek() === undefined)
      list.current?.querySelector<HTMLElement>("[aria-selected=true]")?.focus();
  });
  if (!selected.value) return null;
  const rows = layers.value.filter(isShown);
  return (
    <div inert={broken.value}>
      <h3>Layers</h3>
      <Tools layer={selected.value} />
      <ul role="tree" aria-label="Layers" ref={list}>
        {rows.map((layer) => [
          layer === outline.value[1] && (
            <li key="named" role="presentation">
              <h3>Named fields</h3>
            </li>
          ),
          <Row key={`row ${layer.id}`} layer={layer} rows={rows} />,
        ])}
      </ul>
    </div>
  );
}
