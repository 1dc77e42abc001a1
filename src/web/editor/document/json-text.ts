// Edits JSON as text, so that comments, layout and every token that is not meant stay as they are.
import { createScanner, findNodeAtLocation, parseTree } from "jsonc-parser";
import type { JSONPath, Node, ParseError } from "jsonc-parser";

export type Json = null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json };

export interface Parsed {
  /** As much as could be read. */
  root: Node | undefined;
  broken: boolean;
}

const LINE_WIDTH = 100;
const CACHED_TEXTS = 64;
const cache = new Map<string, Parsed>();

export function parse(text: string): Parsed {
  let parsed = cache.get(text);
  if (parsed) return parsed;
  const errors: ParseError[] = [];
  try {
    const root = parseTree(text, errors, { allowTrailingComma: true });
    parsed = { root, broken: errors.length > 0 || root?.type !== "object" };
  } catch {
    parsed = { root: undefined, broken: true }; // nested deeper than the stack
  }
  if (cache.size >= CACHED_TEXTS) cache.clear();
  cache.set(text, parsed);
  return parsed;
}

export function nodeAt(text: string, path: JSONPath): Node | undefined {
  const { root } = parse(text);
  return root && findNodeAtLocation(root, path);
}

/** The keys and values of an object. */
export function membersOf(node: Node | undefined): [string, Node][] {
  if (node?.type !== "object") return [];
  return (node.children ?? []).flatMap(({ children: [key, value] = [] }) =>
    value ? [[String(key.value), value]] : [],
  );
}

/** On one line, spaced as the shipped presets are. */
export function print(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(print).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const members = Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}: ${print(item)}`);
  return members.length ? `{ ${members.join(", ")} }` : "{}";
}

/** An object from members that are text already: on one line if they fit, else one on each. */
export function printObject(members: [string, string][], width = LINE_WIDTH): string {
  const lines = members.map(([key, source]) => `${JSON.stringify(key)}: ${source}`);
  const line = `{ ${lines.join(", ")} }`;
  if (line.length <= width && !line.includes("\n")) return line;
  return `{\n${lines.map((text) => `  ${indented(text, "  ")}`).join(",\n")}\n}`;
}

/** A list with each item on a line of its own. */
export const printList = (items: string[]): string =>
  `[\n${items.map((item) => `  ${indented(item, "  ")}`).join(",\n")}\n]`;

const endOf = (node: Node): number => node.offset + node.length;
const lineStart = (text: string, offset: number): number => text.lastIndexOf("\n", offset - 1) + 1;
const indented = (source: string, indent: string): string => source.replaceAll("\n", `\n${indent}`);
const splice = (text: string, from: number, to: number, insert = ""): string =>
  text.slice(0, from) + insert + text.slice(to);

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? "";
}

function startsLine(text: string, offset: number): boolean {
  return text.slice(lineStart(text, offset), offset).trim() === "";
}

/** The offset of the comma that follows a member or an item, or -1. */
function commaAfter(text: string, node: Node): number {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : -1;
}

/** A value's text, with its later lines moved to the margin. The functions below indent it again. */
export function sourceOf(text: string, node: Node): string {
  return text.slice(node.offset, endOf(node)).replaceAll(`\n${indentAt(text, node.offset)}`, "\n");
}

/** Adds a member or an item at `index`: on a line of its own if its neighbour has one, else beside it if there is room. */
function insertChild(text: string, parent: Node, index: number, source: string): string {
  const children = parent.children ?? [];
  if (children.length === 0) {
    const padded = parent.type === "object" ? ` ${source} ` : source;
    return splice(text, parent.offset + 1, parent.offset + 1, indented(padded, indentAt(text, parent.offset)));
  }
  const neighbour = children[Math.min(index, children.length - 1)];
  const ownLine = startsLine(text, neighbour.offset) && startsLine(text, children[0].offset);
  const isFull = endOf(neighbour) - lineStart(text, endOf(neighbour)) + source.length > LINE_WIDTH;
  const wraps = !ownLine && isFull && index >= children.length;
  const indent = wraps ? `${indentAt(text, parent.offset)}  ` : indentAt(text, neighbour.offset);
  const gap = ownLine || wraps ? `\n${indent}` : " ";
  const added = indented(source, indent);
  if (index < children.length) return splice(text, neighbour.offset, neighbour.offset, `${added},${gap}`);

  const comma = commaAfter(text, neighbour);
  const end = comma < 0 ? endOf(neighbour) : comma + 1;
  // A comment at the end of the neighbour's line stays with the neighbour.
  const remark = ownLine ? (/^[ \t]*(\/\/[^\r\n]*|\/\*.*?\*\/)/.exec(text.slice(end))?.[0] ?? "") : "";
  return splice(text, end, end + remark.length, comma < 0 ? `,${remark}${gap}${added}` : `${remark}${gap}${added},`);
}

/** Inserts an item before the one at `path`, or a member before the one at `index` of its object. */
export function insert(text: string, path: JSONPath, source: string, index = Infinity): string {
  const parent = nodeAt(text, path.slice(0, -1));
  const last = path[path.length - 1];
  if (parent?.type === "array" && typeof last === "number") return insertChild(text, parent, last, source);
  return parent?.type === "object" ? insertChild(text, parent, index, `${JSON.stringify(last)}: ${source}`) : text;
}

/** Replaces the value at `path`, or adds it to its object or list. */
export function put(text: string, path: JSONPath, source: string): string {
  const node = nodeAt(text, path);
  if (!node) return insert(text, path, source);
  return splice(text, node.offset, endOf(node), indented(source, indentAt(text, node.offset)));
}

/** Removes a member or an item with its comma, and its line if nothing else stands there. Comments around it stay. */
export function remove(text: string, path: JSONPath): string {
  const value = nodeAt(text, path);
  const node = value?.parent?.type === "property" ? value.parent : value;
  const siblings = node?.parent?.children;
  if (!node || !siblings) return text;
  const comma = commaAfter(text, node);
  const previous = siblings[siblings.indexOf(node) - 1] as Node | undefined;
  const previousComma = comma < 0 && previous ? commaAfter(text, previous) : -1;

  if (comma >= 0) text = splice(text, comma, comma + 1);
  let [from, to] = [node.offset, endOf(node)];
  const after = /^[ \t]*(\r?\n)?/.exec(text.slice(to)) ?? [""];
  if (startsLine(text, from) && after[1]) [from, to] = [lineStart(text, from), to + after[0].length];
  else if (comma >= 0 && !after[1]) to += after[0].length;
  else if (!startsLine(text, from)) from = text.slice(0, from).trimEnd().length;
  text = splice(text, from, to);
  return previousComma < 0 ? text : splice(text, previousComma, previousComma + 1);
}

/** Makes the value at `path` equal `value`. In a list of the same length, only the items that differ are touched. */
export function assign(text: string, path: JSONPath, value: Json): string {
  const node = nodeAt(text, path);
  if (Array.isArray(value) && node?.type === "array" && node.children?.length === value.length)
    return value.reduce((edited: string, item: Json, index) => assign(edited, [...path, index], item), text);
  return node && node.value === value ? text : put(text, path, print(value));
}
