// The control for one key. The type in its row chooses it, and never the key's name.
import { ArrowRight, Ellipsis, Plus } from "lucide-preact";
import type { JSX } from "preact";
import {
  canBeParam,
  clearSlot,
  insertItem,
  makeParam,
  makeStep,
  otherForms,
  replaceSlot,
  setSlot,
} from "../document/edits.ts";
import type { Json } from "../document/json-text.ts";
import { isAdjustment, startingValue, takesField } from "../document/keys.ts";
import type { Choice as Option } from "../document/keys.ts";
import { holdsLayer } from "../document/outline.ts";
import { nameOf } from "../document/project.ts";
import type { Project } from "../document/project.ts";
import { paramOf, slotNamed } from "../document/tree.ts";
import type { Slot } from "../document/tree.ts";
import { canEdit, edit, help, project, selectAt, showControl, tree } from "../state.ts";
import { Button, Menu, titled } from "../ui/widgets.tsx";
import type { MenuItem } from "../ui/widgets.tsx";
import { Curve } from "./curve.tsx";
import { Formula } from "./formula.tsx";
import { Choice, Color, Seed, Slider, Text, Toggle, isColor, textFor } from "./inputs.tsx";
import { READY_RAMPS, Ramp } from "./ramp.tsx";

const LARGEST_SEED = 2 ** 32 - 1;

const optionsOf = (...names: string[]): Option[] => names.map((name) => ({ name, help: "" }));
const AXES = optionsOf("xyz", "xy", "xz", "yz", "x", "y", "z");
const OPTIONS: Record<string, Option[] | undefined> = {
  AXES,
  AXIS: AXES.slice(4),
  TILE: [...optionsOf("true", "false"), ...AXES.slice(1)],
};

/** An item for a menu, if the edit can work. */
export function offer(label: string, slot: Slot, change: (now: Project) => Project, more?: string): MenuItem[] {
  const choose = (): void => void (edit(change, slot) && showControl(slot.id));
  return canEdit(change, slot) ? [{ label, help: more, choose }] : [];
}

function menuFor(slot: Slot, label: string): MenuItem[] {
  const { key, isSet, isItem, data, parent } = slot;
  const replace = (value: Json) => (now: Project) => replaceSlot(now, slot, value);
  const params = canBeParam(slot) ? (tree.value?.params ?? []) : [];
  const steps = isSet && !isItem && isAdjustment(key) ? slotNamed(parent, "steps") : undefined;
  const removal = key.fallback === undefined || isItem || isAdjustment(key) ? "Remove" : "Reset";
  return [
    ...otherForms(slot).flatMap(([name, value]) => offer(name, slot, replace(value))),
    ...(key.type === "COLORS" ? READY_RAMPS : []).flatMap(([name, stops]) =>
      offer(`${name} ramp`, slot, replace(stops)),
    ),
    ...(canBeParam(slot)
      ? offer(
          "Make a param",
          slot,
          (now) => makeParam(now, slot, label),
          "It gets a control at the top, and others can use it.",
        )
      : []),
    ...params
      .filter((param) => typeof param.data === typeof data && param.at.file === slot.at.file)
      .flatMap(({ key: { name } }) => offer(`Use $${name}`, slot, replace(`$${name}`))),
    ...(paramOf(slot) && key.group !== "param" ? offer(`Detach from $${paramOf(slot)}`, slot, replace(data ?? 0)) : []),
    ...(steps
      ? offer("Make a step", slot, (now) => makeStep(now, slot, steps), "A step can be moved and repeated.")
      : []),
    ...(isSet && key.group !== "param" ? offer(removal, slot, (now) => clearSlot(now, slot)) : []),
  ];
}

/** The input that fits on the key's own line, if its value has one. */
export function inputFor(slot: Slot, label: string): JSX.Element | null {
  const { key, data } = slot;
  const set = (value: Json, isPartial = false): void => void edit((now) => setSlot(now, slot, value), slot, isPartial);
  const props = { label, value: data, set };
  const options = key.choices ?? OPTIONS[key.type];
  if (slot.formula ?? (key.type === "FORMULA" || (takesField(key) && typeof data === "string")))
    return <Formula slot={slot} label={label} value={slot.formula ?? textFor(data)} />;
  if (typeof data === "number")
    return key.most === LARGEST_SEED && !key.slider ? <Seed {...props} /> : <Slider {...props} row={key} />;
  if (holdsLayer(slot))
    return (
      <Button icon={ArrowRight} label={`Go to the layer ${label}`} class="jump" onClick={() => selectAt(slot.at)}>
        A layer
      </Button>
    );
  if (typeof data === "object" && data !== null) return null;
  if (options)
    return <Choice {...props} options={options} set={(name) => set(name === "true" || (name !== "false" && name))} />;
  if (typeof data === "boolean") return <Toggle {...props} />;
  return isColor(data) ? <Color {...props} /> : <Text {...props} />;
}

function Parts({ slot, label }: { slot: Slot; label: string }): JSX.Element | null {
  const { key, inner, data } = slot;
  const arePairs = inner.length > 0 && inner.every((item) => item.inner.length === 2);
  if (arePairs && key.type === "COLORS") return <Ramp slot={slot} />;
  if (arePairs && key.type === "CURVE") return <Curve slot={slot} />;
  if (inner.length === 0) return null;
  const next =
    key.type === "OCTAVES"
      ? { frequency: 4 * 2 ** inner.length, amplitude: 0.5 ** inner.length }
      : key.name === "at" && inner.length < 3 && "z";
  return (
    <div class="parts">
      {inner
        .filter((part) => part.isSet || part.key.fallback !== undefined)
        .map((part) => (
          <Control key={part.id} slot={part} within={label} />
        ))}
      {Array.isArray(data) && next && (
        <Button
          icon={Plus}
          label={`Add to ${label}`}
          onClick={() => edit((now) => insertItem(now, slot, inner.length, next), slot)}
        >
          Add
        </Button>
      )}
    </div>
  );
}

/** `within` is the label of the control that it is a part of. */
export function Control({ slot, within }: { slot: Slot; within?: string }): JSX.Element {
  const { key, isSet, place } = slot;
  const name = titled(key.label);
  const label = within ? `${within} ${key.label.toLowerCase()}` : name;
  const param = key.group === "param" || (slot.parent && paramOf(slot.parent)) ? undefined : paramOf(slot);
  const file = isSet && !within && place.file !== project.value.root ? nameOf(place.file) : "";
  const source = [param && `$${param}`, file].filter(Boolean).join(" in ");
  const explain = (event: Event): void => {
    const chosen = key.choices?.find((choice) => choice.name === slot.data);
    help.value = `${key.help}${chosen ? ` ${titled(chosen.name)}: ${chosen.help}.` : ""}`.replaceAll("`", "");
    event.stopPropagation();
  };
  return (
    <div class={isSet ? "control" : "control unset"} data-key={slot.id} onPointerOver={explain} onFocusIn={explain}>
      <div class="line">
        <span class="name">{name}</span>
        {inputFor(slot, label) ?? <span class="spring" />}
        <Menu icon={Ellipsis} label={`More for ${label}`} class="more" items={() => menuFor(slot, label)} />
      </div>
      {source && (
        <p class="source" title="This control changes the value there">
          {source}
        </p>
      )}
      {!holdsLayer(slot) && <Parts slot={slot} label={label} />}
    </div>
  );
}

/** A key that its object lacks, for a menu. */
export const offerKey = (slot: Slot, label = slot.key.label): MenuItem[] =>
  offer(label, slot, (now) => setSlot(now, slot, startingValue(slot.key)), slot.key.help);
