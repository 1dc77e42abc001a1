// What the page opens on: unsaved work, the folder's presets, and the shipped ones.
import { Plus, Trash2 } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { nodeAt } from "../document/json-text.ts";
import { stemOf, textOf } from "../document/project.ts";
import type { Project } from "../document/project.ts";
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
        {names?.map((name) => (
          <li key={name}>
            <FileCard name={name} />
          </li>
        ))}
        <BlankCard />
      </ul>
    </section>
  );
}

function BlankCard(): JSX.Element {
  return (
    <li>
      <button type="button" class="card" onClick={() => attempt(openBlank)}>
        <span class="thumbnail">
          <Plus size={32} aria-hidden="true" />
        </span>
        <strong>New preset</strong>
        <small>One noise, to build on.</small>
      </button>
    </li>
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
  return (
    <section id="shipped">
      <h2>Start from a preset</h2>
      <p>
        Point at one to see it move.{" "}
        {FOLDER
          ? "It comes into your folder when you save it."
          : "This page is a sandbox: drop a preset on it to open that, and Save downloads a copy."}
      </p>
      <ul>
        {all.map((shown) => (
          <li key={shown.project.root}>
            <Card shown={shown} note={summaryOf(shown.project)} onOpen={() => openShipped(shown.project.root)} />
          </li>
        ))}
        {!FOLDER && <BlankCard />}
      </ul>
    </section>
  );
}

export function Gallery(): JSX.Element | null {
  if (work.value || isStarting.value) return null;
  return (
    <>
      <Drafts />
      {FOLDER && <Files path={FOLDER.path} />}
      <Shipped />
    </>
  );
}
