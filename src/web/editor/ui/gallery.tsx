// What the page opens on: unsaved work, the folder's presets, and the shipped ones.
import { signal } from "@preact/signals";
import { Plus, Trash2 } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { nodeAt } from "../document/json-text.ts";
import { stemOf, textOf } from "../document/project.ts";
import type { Project } from "../document/project.ts";
import { treeOf } from "../document/reader.ts";
import { slotNamed } from "../document/tree.ts";
import { drafts, dropDraft } from "../files/drafts.ts";
import type { Draft } from "../files/drafts.ts";
import { workOf } from "../files/entries.ts";
import { inTurn } from "../files/following.ts";
import { openBlank, openDraft, openFile, openShipped, shippedOriginal } from "../files/opening.ts";
import { FOLDER, SHIPPED } from "../files/page.ts";
import { listPresets, readProject } from "../files/program.ts";
import { emptyWork, withFile } from "../files/work.ts";
import type { Work } from "../files/work.ts";
import { isStarting, work } from "../state.ts";
import { timeOf } from "./banners.tsx";
import { Thumbnail } from "./thumbnail.tsx";
import { Button, attempt } from "./widgets.tsx";

const LIST_MILLISECONDS = 1000;

const search = signal("");
const isFound = (...texts: string[]): boolean =>
  search.value
    .toLowerCase()
    .split(" ")
    .every((word) => texts.join(" ").toLowerCase().includes(word));

/** By what a preset makes. */
function groupOf(project: Project): string {
  const dataOf = (name: string): unknown => slotNamed(treeOf(project), name)?.data;
  if (dataOf("vector")) return "Normals and flows";
  if (!dataOf("colors") && dataOf("content") !== "color") return "Masks and volumes";
  return dataOf("tile") === true ? "Surfaces that tile" : "Effects";
}

/** The first sentence of its comment. */
function summaryOf(project: Project): string {
  const comment: unknown = nodeAt(textOf(project, project.root), ["comment"])?.value;
  return typeof comment === "string" ? comment.split(/(?<=\.) /)[0] : "";
}

function Card({ shown, note, onOpen }: { shown: Work; note: string; onOpen: () => Promise<void> }): JSX.Element {
  const [playing, setPlaying] = useState(false);
  const [start, stop] = [(): void => setPlaying(true), (): void => setPlaying(false)];
  return (
    <button
      type="button"
      class="card"
      onClick={() => attempt(onOpen)}
      onPointerEnter={start}
      onPointerLeave={stop}
      onFocus={start}
      onBlur={stop}
    >
      <Thumbnail project={shown.project} volumes={shown.volumes} side={256} playing={playing} />
      <strong>{stemOf(shown.project.root)}</strong>
      <small>{note}</small>
    </button>
  );
}

function Drafts(): JSX.Element | null {
  const discard = (draft: Draft): void => {
    if (confirm(`Discard your unsaved changes to ${draft.work.project.root}?`)) dropDraft(draft);
  };
  if (drafts.value.length === 0) return null;
  return (
    <section id="drafts">
      <h2>Unsaved work in this browser</h2>
      <ul>
        {drafts.value.map((draft) => (
          <li key={draft.key}>
            <Card shown={draft.work} note={`Unsaved · ${timeOf(draft)}`} onOpen={() => openDraft(draft)} />
            <Button
              icon={Trash2}
              label={`Discard ${draft.work.project.root}`}
              class="discard"
              onClick={() => discard(draft)}
            />
          </li>
        ))}
      </ul>
    </section>
  );
}

/** The cards are read one by one, so that a click need not wait for them all. */
function FileCard({ name }: { name: string }): JSX.Element {
  const [card, setCard] = useState(() => ({ shown: emptyWork(name), note: "" }));
  useEffect(() => {
    let isShown = true;
    inTurn(async () => {
      const shown = isShown && workOf(await readProject(name));
      if (shown) setCard({ shown, note: summaryOf(shown.project) });
    }).catch((error: Error) => setCard({ ...card, note: error.message }));
    return () => (isShown = false);
  }, []);
  return <Card {...card} onOpen={() => openFile(name)} />;
}

function Files({ path }: { path: string }): JSX.Element {
  const [names, setNames] = useState<string[] | undefined>(undefined);
  useEffect(() => {
    // A banner tells if the program has gone.
    const list = (): void => void listPresets().then(setNames, () => undefined);
    const timer = setInterval(list, LIST_MILLISECONDS);
    list();
    return () => clearInterval(timer);
  }, []);
  return (
    <section id="files">
      <h2>Your presets</h2>
      <p>{names?.length === 0 ? `There are none in ${path} yet.` : path}</p>
      <ul>
        {names
          ?.filter((name) => isFound(name))
          .map((name) => (
            <li key={name}>
              <FileCard name={name} />
            </li>
          ))}
      </ul>
    </section>
  );
}

function shippedWork(name: string): Work {
  const paths = SHIPPED.get(name)?.files ?? [];
  return paths.reduce((shown, path) => withFile(shown, path, shippedOriginal(path)), emptyWork(name));
}

function Shipped(): JSX.Element {
  const all = useMemo(
    () =>
      [...SHIPPED.keys()]
        .map(stemOf)
        .sort()
        .map((name) => shippedWork(`${name}.json`)),
    [],
  );
  const found = all.filter(({ project }) => isFound(project.root, summaryOf(project), groupOf(project)));
  return (
    <section id="shipped">
      <h2>Start from a preset</h2>
      <p>
        {found.length > 0 ? "Point at one to see it move." : "None has those words."}{" "}
        {FOLDER
          ? "It comes into your folder when you save it."
          : "This page is a sandbox: drop a preset on it to open that, and Save downloads a copy."}
      </p>
      {[...new Set(found.map(({ project }) => groupOf(project)))].sort().map((group) => (
        <section key={group} aria-label={group}>
          <h3>{group}</h3>
          <ul>
            {found
              .filter(({ project }) => groupOf(project) === group)
              .map((shown) => (
                <li key={shown.project.root}>
                  <Card shown={shown} note={summaryOf(shown.project)} onOpen={() => openShipped(shown.project.root)} />
                </li>
              ))}
          </ul>
        </section>
      ))}
    </section>
  );
}

export function Gallery(): JSX.Element | null {
  if (work.value || isStarting.value) return null;
  return (
    <>
      <div class="line start">
        <Button icon={Plus} label="New preset" class="primary" onClick={() => attempt(openBlank)}>
          New preset
        </Button>
        <input
          type="search"
          aria-label="Search"
          placeholder="Search"
          value={search.value}
          onInput={({ currentTarget }) => (search.value = currentTarget.value)}
        />
      </div>
      <Drafts />
      {FOLDER && <Files path={FOLDER.path} />}
      <Shipped />
    </>
  );
}
