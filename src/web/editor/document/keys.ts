// The keys of the preset language, as the operations declare them. A new key gets its control from its row.
import language from "../../../../mk/keys.json";
import type { Json } from "./json-text.ts";

export interface Choice {
  name: string;
  help: string;
  isAlias?: boolean;
}

/** See nb_key in src/graph/key.h. */
export interface Key {
  name: string;
  /** The sort of object that it belongs to, such as "noise" or "volume". */
  group: string;
  owners: string[];
  type: string;
  label: string;
  help: string;
  fallback?: Json;
  example?: Json;
  least?: number;
  above?: number;
  most?: number;
  slider?: { least: number; most: number; isLogarithmic?: boolean; isWhole?: boolean };
  choices?: Choice[];
  items?: string;
  leastItems?: number;
  mostItems?: number;
  takesOne?: boolean;
  required?: boolean;
  isKind?: boolean;
}

const parsed = (text: string | undefined): Json | undefined =>
  text !== undefined && /^([[{"\d-]|true$|false$)/.test(text) && text !== "3d" ? (JSON.parse(text) as Json) : text;

export const KEYS: Key[] = language.keys.map((row) => ({
  ...row,
  fallback: parsed(row.fallback),
  example: parsed(row.example),
}));
/** Pairs of keys that cannot stand together. */
export const CONFLICTS = language.conflicts;
/** With the least arguments of each, which is 0 for all but the functions. */
export const FORMULA_WORDS: Record<string, number> = language.formulaWords;

export const keyNamed = (name: string): Key => KEYS.find((key) => key.name === name) as Key;
export const isAdjustment = ({ owners, type }: Key): boolean =>
  owners.includes("step") && owners.includes("use") && type !== "TEXT" && type !== "IGNORED";
export const takesField = ({ type }: Key): boolean => type === "FIELD" || type === "FIELD_LIST";

/** Names are the same if this makes them equal, as the reader of presets has it. */
export const plain = (name: string): string => name.toLowerCase().replace(/[ _-]/g, "");

/** A value with a visible effect, for a key that is added. */
export function startingValue({ example, type, fallback, choices, slider }: Key): Json {
  if (type === "BOOLEAN") return fallback !== true;
  return example ?? fallback ?? choices?.[0].name ?? slider?.least ?? 0.5;
}
