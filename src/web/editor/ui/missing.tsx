// The files that the preset names and the editor lacks. Nothing takes the place of one unless the user says so.
import { Info } from "lucide-preact";
import type { JSX } from "preact";
import { nameOf } from "../document/project.ts";
import { supply } from "../files/dropping.ts";
import { keyOf } from "../files/entries.ts";
import { shippedOriginal } from "../files/opening.ts";
import { FOLDER, SHIPPED } from "../files/page.ts";
import { chooseFile } from "../files/transfer.ts";
import { withFile } from "../files/work.ts";
import type { Reading } from "../files/work.ts";
import { missingFiles, updateWork, work } from "../state.ts";
import { Button, attempt } from "./widgets.tsx";

const MOST_SHOWN = 20;

function Row({ file }: { file: Pick<Reading, "path" | "hint"> }): JSX.Element | null {
  const { path, hint } = file;
  const reading = work.value?.readings.get(keyOf(file));
  // The program has yet to answer.
  if (FOLDER && !reading?.error) return null;
  const isPreset = hint === undefined;
  const reason = FOLDER || reading?.isMissing === false ? reading?.error : `This page does not have ${path}.`;
  const choose = async (): Promise<void> => supply(file, await chooseFile(isPreset ? ".json" : ".ktx2"));
  const takeShipped = (): void =>
    updateWork(work.value?.id, (now) => withFile(now, path, shippedOriginal(nameOf(path))));
  return (
    <p class="missing">
      <Info size={16} aria-hidden="true" />
      <span>
        {!isPreset && `An even grey stands in for ${path}. `}
        {reason}
      </span>
      {!FOLDER && (
        <Button label={`Choose ${path}`} onClick={() => attempt(choose)}>
          Choose it
        </Button>
      )}
      {isPreset && SHIPPED.has(nameOf(path)) && (!FOLDER || reading?.isMissing) && (
        <Button label={`Use the shipped ${nameOf(path)}`} onClick={takeShipped}>
          Use the shipped one
        </Button>
      )}
    </p>
  );
}

export function MissingFiles(): JSX.Element {
  return (
    <>
      {missingFiles.value.slice(0, MOST_SHOWN).map((file) => (
        <Row key={keyOf(file)} file={file} />
      ))}
    </>
  );
}
