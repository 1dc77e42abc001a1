// A preset with the presets that it may include, as texts by their paths. Paths start in the folder of the root.
import type { JSONPath } from "jsonc-parser";
import { membersOf, nodeAt, sourceOf } from "./json-text.ts";

export interface Project {
  readonly root: string;
  readonly files: ReadonlyMap<string, string>;
}

/** Where a value stands. Unlike an offset, it stays right while other values change. */
export interface Place {
  readonly file: string;
  readonly path: JSONPath;
}

export const within = ({ file, path }: Place, step: string | number): Place => ({ file, path: [...path, step] });
export const textOf = (project: Project, file: string): string => project.files.get(file) ?? "";
export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
export const stemOf = (path: string): string => nameOf(path).replace(/\.json$/i, "");

export function withText(project: Project, file: string, text: string): Project {
  if (project.files.get(file) === text) return project;
  return { root: project.root, files: new Map(project.files).set(file, text) };
}

/** Applies one of the edits of json-text.ts at a place. */
export function editAt<Rest extends unknown[]>(
  project: Project,
  { file, path }: Place,
  edit: (text: string, path: JSONPath, ...rest: Rest) => string,
  ...rest: Rest
): Project {
  return withText(project, file, edit(textOf(project, file), path, ...rest));
}

/** With forward slashes, and without `.` or a `..` that can be taken back. */
export function normalize(path: string): string {
  const parts: string[] = [];
  for (const part of path.split(/[/\\]+/)) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  // A network share starts with two.
  return (/^[/\\]{2}/.test(path) ? "/" : "") + parts.join("/");
}

/** The path of what the preset at `from` calls `name`. */
export function resolvePath(from: string, name: string): string {
  return normalize(/^([/\\]|[a-z]:)/i.test(name) ? name : from.slice(0, from.lastIndexOf("/") + 1) + name);
}

export const outside = ({ file, path }: Place): Place => ({ file, path: path.slice(0, -1) });

/** The text of a value, or "". */
export function sourceAt(project: Project, { file, path }: Place): string {
  const node = nodeAt(textOf(project, file), path);
  return node ? sourceOf(textOf(project, file), node) : "";
}

/** The keys of an object, each with the text of its value. */
export function membersAt(project: Project, { file, path }: Place): [string, string][] {
  const text = textOf(project, file);
  return membersOf(nodeAt(text, path)).map(([key, node]) => [key, sourceOf(text, node)]);
}
