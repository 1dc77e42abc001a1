// The controls: the preset's params, then the keys of the selected row.
import { Plus } from "lucide-preact";
import type { JSX } from "preact";
import { CONFLICTS, isAdjustment } from "../document/keys.ts";
import { holdsLayer } from "../document/outline.ts";
import { isObject } from "../document/tree.ts";
import type { Slot } from "../document/tree.ts";
import { broken, help, selected, tree } from "../state.ts";
import { Menu } from "../ui/widgets.tsx";
import type { MenuItem } from "../ui/widgets.tsx";
import { Control, offerKey } from "./control.tsx";

/** The rows and the dialog of outputs have these. */
const WITHOUT_CONTROL = ["name", "enabled", "steps", "outputs", "channels"];
/** Of the keys for every field and for the volume, only these have a control before they are added. */
const ALWAYS = ["seed", "size"];
const COLOR_KEYS = ["colors", "intensity", "alpha", "vector", "strength", "green"];

const isCommon = ({ key }: Slot): boolean => key.group === "any" || key.group === "volume";

function Group({ title, slots }: { title: string; slots: Slot[] }): JSX.Element | null {
  const isShown = (slot: Slot): boolean =>
    slot.isSet ||
    ALWAYS.includes(slot.key.name) ||
    (slot.key.fallback !== undefined && (!isCommon(slot) || COLOR_KEYS.includes(slot.key.name)));
  const others = slots.filter((slot) => !isShown(slot));
  const items = (): MenuItem[] =>
    others.flatMap((slot) => {
      const isRival = ({ key, isSet }: Slot): boolean =>
        isSet && CONFLICTS.some((pair) => pair.includes(key.name) && pair.includes(slot.key.name));
      const rival = slots.find(isRival);
      return offerKey(slot, rival && `${slot.key.label}, in place of ${rival.key.label}`);
    });
  if (slots.length === 0) return null;
  return (
    <section aria-label={title}>
      <div class="line heading">
        <h3>{title}</h3>
        {others.length > 0 && (
          <Menu icon={Plus} label={`Add to ${title}`} items={items}>
            Add
          </Menu>
        )}
      </div>
      {slots.filter(isShown).map((slot) => (
        <Control key={slot.id} slot={slot} />
      ))}
    </section>
  );
}

function controlsOf(object: Slot | undefined): Slot[] {
  const hasRow = (slot: Slot): boolean => holdsLayer(slot) && slot.key.required === true;
  return object?.inner.filter((slot) => !WITHOUT_CONTROL.includes(slot.key.name) && !hasRow(slot)) ?? [];
}

/** A layer's opacity shows the default of its mode. */
export function opacityOf(blend: Slot | undefined): Slot | undefined {
  const [mode, opacity] = ["blend", "opacity"].map((name) => blend?.inner.find(({ key }) => key.name === name));
  const fallback = mode?.data === "normal" ? 0.5 : 1;
  return opacity && { ...opacity, key: { ...opacity.key, fallback }, data: opacity.data ?? fallback };
}

export function Inspector(): JSX.Element | null {
  const [root, layer] = [tree.value, selected.value];
  if (!root || !layer) return null;
  const { field, step } = layer;
  const withOpacity = (slots: Slot[]): Slot[] =>
    slots.map((slot) => (slot.key.name === "opacity" ? (opacityOf(slot.parent) ?? slot) : slot));
  const slots = withOpacity(controlsOf(field));
  const own =
    field && !isObject(field)
      ? [{ ...field, key: { ...field.key, label: typeof field.data === "number" ? "Grey" : "Formula" } }]
      : slots.filter((slot) => slot.key.group !== "volume" && !isAdjustment(slot.key));
  const volume = controlsOf(root).filter(({ key }) => key.group === "volume");
  const ofStep = withOpacity(controlsOf(step)).filter(({ key, isSet }) => isSet || !field || !isAdjustment(key));
  return (
    <>
      <div inert={broken.value} key={layer.id}>
        <Group title="Parameters" slots={root.params} />
        {field && field !== root && <Group title={`Parameters of ${layer.title}`} slots={field.params} />}
        <Group title={field ? "Layer" : "Adjustment"} slots={ofStep} />
        <Group title="Pattern" slots={[...own.filter((slot) => !isCommon(slot)), ...own.filter(isCommon)]} />
        <Group title="Own adjustments" slots={slots.filter(({ key }) => isAdjustment(key))} />
        {!layer.parent && layer.kind !== "named" && (
          <>
            <Group title="Colour" slots={volume.filter(({ key }) => COLOR_KEYS.includes(key.name))} />
            <Group title="Volume" slots={volume.filter(({ key }) => !COLOR_KEYS.includes(key.name))} />
          </>
        )}
      </div>
      <Help />
    </>
  );
}

function Help(): JSX.Element {
  return <p id="help">{help.value || "Point at a control to see what it does."}</p>;
}
