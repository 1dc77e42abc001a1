// Asks the engine what a preset means, and whether it would bake. Reading is quick, so this runs on the page's own thread.
import type { Engine } from "../engine/engine.ts";
import type { Message } from "../engine/jobs.ts";
import type { Project } from "./project.ts";
import { rootOf } from "./tree.ts";
import type { Slot } from "./tree.ts";

let engine: Engine | undefined;

export const readWith = (given: Engine): void => void (engine = given);

function remembering<Result>(read: (project: Project) => Result): (project: Project) => Result {
  const results = new WeakMap<Project, Result>();
  return (project) => {
    if (!results.has(project)) results.set(project, read(project));
    return results.get(project) as Result;
  };
}

/** Undefined if the text is no JSON object. */
export const treeOf = remembering((project): Slot | undefined => {
  const tree = engine?.describe(project);
  return tree && rootOf(tree);
});

export const errorsOf = remembering((project): Message[] => engine?.check(project) ?? []);
