// The bar at the top, the notices under it, and the tabs of a narrow window.
import { Braces, Download, File, FolderOpen, LayoutGrid, Link, Redo2, Save, Settings2, Undo2, X } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { takeFiles } from "../files/dropping.ts";
import { fragmentOf } from "../files/link.ts";
import { open, openBlank } from "../files/opening.ts";
import { FOLDER } from "../files/page.ts";
import { downloadFiles, duplicate, revert, save, saveAs } from "../files/saving.ts";
import { chooseFile } from "../files/transfer.ts";
import { changedFiles } from "../files/work.ts";
import {
  canRedo,
  canUndo,
  finishTyping,
  notice,
  panel,
  project,
  redo,
  report,
  tell,
  textOpen,
  undo,
  unsavedFiles,
  work,
} from "../state.ts";
import { ExportDialog } from "./export.tsx";
import { BakeButton, OutputsDialog } from "./outputs.tsx";
import { ConflictDialog, NameDialog } from "./questions.tsx";
import { Button, Menu, attempt, titled } from "./widgets.tsx";
import type { MenuItem } from "./widgets.tsx";

/** The gallery lists a folder's presets. */
export const openAnother = async (): Promise<void> =>
  FOLDER ? open(undefined) : takeFiles([await chooseFile(".json,.ktx2")]);

/** The token of `noisebake open` stays out of it, and so does a preset that is no longer included. */
async function copyLink(): Promise<void> {
  finishTyping();
  const { root, files } = project.value;
  const { info, presets } = report.value;
  const used = [...files].filter(([path]) => !info || presets.includes(path));
  const fragment = await fragmentOf(used.sort(([a], [b]) => Number(b === root) - Number(a === root)));
  const link = location.href.split(FOLDER ? "?" : "#")[0] + fragment;
  try {
    await navigator.clipboard.writeText(link);
    tell(`Copied a link that holds this preset.${FOLDER ? " Paste it on any editor's page to open it." : ""}`);
  } catch {
    prompt("Copy this link:", link);
  }
}

function FolderTools({ onExport }: { onExport: () => void }): JSX.Element {
  const [showsOutputs, showOutputs] = useState(false);
  const items = (): MenuItem[] => [
    { label: "New", help: "One noise, to build on.", choose: openBlank },
    { label: "Save as", help: "Goes on under another name.", choose: saveAs },
    { label: "Duplicate", help: "Saves a numbered copy, and goes on in that.", choose: duplicate },
    { label: "Revert", help: "Drops the unsaved changes.", choose: revert },
    { label: "Download", help: "The text, as Save would write it.", choose: downloadFiles },
    { label: "Export", help: "Downloads one texture.", choose: onExport },
    { label: "Copy link", help: "A link that holds this preset.", choose: copyLink },
  ];
  return (
    <>
      <Menu icon={File} label="File" items={items}>
        File
      </Menu>
      <Button icon={Settings2} label="Outputs" onClick={() => showOutputs(true)}>
        Outputs
      </Button>
      <BakeButton />
      {showsOutputs && <OutputsDialog onClose={() => showOutputs(false)} />}
      <NameDialog />
      <ConflictDialog />
    </>
  );
}

function SandboxTools({ onExport }: { onExport: () => void }): JSX.Element {
  return (
    <>
      <Button icon={Link} label="Copy link" onClick={() => attempt(copyLink)}>
        Copy link
      </Button>
      <Button icon={Download} label="Export" onClick={onExport}>
        Export
      </Button>
    </>
  );
}

function Notice(): JSX.Element {
  const shown = notice.value;
  return (
    <div id="notice" role="status" class={shown?.isError ? "error" : ""}>
      {shown && <span>{shown.text}</span>}
      {shown && <Button icon={X} label="Dismiss" onClick={() => (notice.value = undefined)} />}
    </div>
  );
}

export function Bar(): JSX.Element {
  const [exporting, setExporting] = useState(false);
  const changed = FOLDER ? unsavedFiles.value : work.value ? changedFiles(work.value) : [];
  const Tools = FOLDER ? FolderTools : SandboxTools;
  return (
    <>
      <h1 class="brand">noisebake</h1>
      {work.value && (
        <>
          <Button icon={LayoutGrid} label="Gallery" onClick={() => open(undefined)}>
            Gallery
          </Button>
          <span id="name">{project.value.root}</span>
          {changed.length > 0 && (
            <span id="unsaved" title={changed.join(", ")}>
              Unsaved
            </span>
          )}
        </>
      )}
      <span class="spring" />
      {work.value && (
        <>
          <Button icon={Undo2} label="Undo" disabled={!canUndo.value} onClick={undo} />
          <Button icon={Redo2} label="Redo" disabled={!canRedo.value} onClick={redo} />
          <Button
            icon={Braces}
            label="Text"
            class="wide"
            aria-pressed={textOpen.value}
            onClick={() => (textOpen.value = !textOpen.value)}
          >
            Text
          </Button>
          <span class="rule wide" />
        </>
      )}
      {!FOLDER && (
        <Button icon={FolderOpen} label="Open" onClick={() => attempt(openAnother)}>
          Open
        </Button>
      )}
      {work.value && (
        <>
          <Tools onExport={() => setExporting(true)} />
          <Button icon={Save} label="Save" class="primary" onClick={() => attempt(save)}>
            Save
          </Button>
          {exporting && <ExportDialog onClose={() => setExporting(false)} />}
        </>
      )}
      <Notice />
    </>
  );
}

export function Tabs(): JSX.Element {
  return (
    <>
      {(["layers", "controls", "text"] as const).map((name) => (
        <button type="button" aria-pressed={panel.value === name} onClick={() => (panel.value = name)}>
          {titled(name)}
        </button>
      ))}
    </>
  );
}
