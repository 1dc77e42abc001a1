// What the user must know about their files, for as long as it holds.
import { X } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { drafts } from "../files/drafts.ts";
import type { Draft } from "../files/drafts.ts";
import { openDraft } from "../files/opening.ts";
import { isGone } from "../files/program.ts";
import { downloadFiles, postponed } from "../files/saving.ts";
import { changedFiles } from "../files/work.ts";
import { work } from "../state.ts";
import { Button, attempt } from "./widgets.tsx";

export const timeOf = ({ time = 0 }: Draft): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

function action(label: string, run: () => unknown): JSX.Element {
  return (
    <Button label={label} onClick={() => attempt(run)}>
      {label}
    </Button>
  );
}

export function Banners(): JSX.Element {
  const [dismissed, dismiss] = useState<number | undefined>(undefined);
  const open = work.value;
  const conflicts = [...(open?.conflicts.keys() ?? [])];
  const unreadable = [...(open?.readings.values() ?? [])].filter(
    ({ path, hint, error }) => error && hint === undefined && open?.originals.get(path)?.isOnDisk,
  );
  // Opening a file shows the file. Earlier work on it is only offered.
  const isFresh = open && open.id !== dismissed && changedFiles(open).length === 0;
  const earlier = isFresh && drafts.value.find((draft) => draft.work.project.root === open.project.root);
  return (
    <>
      {isGone.value && (
        <p class="error">
          <span>noisebake is not running. Start it again to save. Until then, this browser keeps your changes.</span>
          {open && action("Download the text", downloadFiles)}
        </p>
      )}
      {conflicts.length > 0 && (
        <p class="warning">
          <span>The disk holds another version of {conflicts.join(" and ")}.</span>
          {action("Compare", () => (postponed.value = undefined))}
        </p>
      )}
      {unreadable.map(({ path, error, isMissing }) => (
        <p class="warning">
          <span>{isMissing ? `${path} is no longer on disk. Save writes it again.` : error}</span>
        </p>
      ))}
      {earlier && (
        <p>
          <span>
            This browser keeps unsaved changes to {earlier.work.project.root}, from {timeOf(earlier)}.
          </span>
          {action("Restore them", () => openDraft(earlier))}
          <Button icon={X} label="Not now" onClick={() => dismiss(open.id)} />
        </p>
      )}
    </>
  );
}
