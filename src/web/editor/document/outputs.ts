// The `outputs` of the root preset. An included preset's own play no part, so these read and edit one text.
import { assign, insert, membersOf, nodeAt, parse, print, printObject, put, remove, sourceOf } from "./json-text.ts";
import type { Json } from "./json-text.ts";
import { stemOf, textOf, withText } from "./project.ts";
import type { Project } from "./project.ts";
import { plain } from "./keys.ts";

/** An output's values by their plain() keys. */
export type Output = ReadonlyMap<string, Json>;

const defaultsOf = ({ root }: Project): string[] => ["ktx2", "png"].map((extension) => `${stemOf(root)}.${extension}`);

/** As this object spells it. */
function spelling(object: Parameters<typeof membersOf>[0], key: string): string {
  return membersOf(object).find(([name]) => plain(name) === plain(key))?.[0] ?? key;
}

/** Undefined if they are not written as a list. */
export function outputsOf(project: Project): Output[] | undefined {
  const text = textOf(project, project.root);
  const list = nodeAt(text, [spelling(parse(text).root, "outputs")]);
  if (!list) return defaultsOf(project).map((path) => new Map([["path", path]]));
  if (list.type !== "array") return undefined;
  return list.children?.map((item) => {
    const members = item.type === "object" ? membersOf(item) : [["path", item] as const];
    return new Map(members.map(([key, { value }]) => [plain(key), value as Json]));
  });
}

/** Writes the default outputs down before they are changed. */
function editList(project: Project, edit: (text: string, list: string) => string): Project {
  const text = textOf(project, project.root);
  const list = spelling(parse(text).root, "outputs");
  const written = nodeAt(text, [list]) ? text : put(text, [list], print(defaultsOf(project)));
  return withText(project, project.root, edit(written, list));
}

/** Undefined removes the key. */
export function setOutputKey(project: Project, index: number, key: string, value: Json | undefined): Project {
  return editList(project, (text, list) => {
    const item = nodeAt(text, [list, index]);
    const path = [list, index, spelling(item, key)];
    if (item?.type === "object") return value === undefined ? remove(text, path) : assign(text, path, value);
    if (!item || value === undefined) return text;
    if (key === "path") return assign(text, [list, index], value);
    const members: [string, string][] = [
      ["path", sourceOf(text, item)],
      [key, print(value)],
    ];
    return put(text, [list, index], printObject(members));
  });
}

/** It is named after the preset, and unlike the others. */
export function addOutput(project: Project, extension: string): Project {
  const taken = outputsOf(project)?.map((output) => output.get("path")) ?? [];
  let path = `${stemOf(project.root)}.${extension}`;
  for (let count = 2; taken.includes(path); count++) path = `${stemOf(project.root)}-${count}.${extension}`;
  return editList(project, (text, list) => insert(text, [list, taken.length], print(path)));
}

export function removeOutput(project: Project, index: number): Project {
  return editList(project, (text, list) => remove(text, [list, index]));
}
