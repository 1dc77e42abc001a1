// What lies over the picture: its facts, the progress of its bake, the engine's messages and the grid of seeds.
import { CircleAlert, Eye, Info, TriangleAlert } from "lucide-preact";
import type { JSX } from "preact";
import { describeSize, describeTiling } from "#page/voxels.js";
import { describeMessage, isError, voxelsOf } from "../engine/jobs.ts";
import type { Message } from "../engine/jobs.ts";
import { project, report, reveal, selected, solo, work } from "../state.ts";
import { MissingFiles } from "./missing.tsx";
import { Motion } from "./motion.tsx";
import { Seeds } from "./seeds.tsx";
import { finished, loop, progress, view } from "./stage.ts";
import { Button } from "./widgets.tsx";

const MOST_MESSAGES = 20;

function Progress(): JSX.Element | null {
  return progress.value === undefined ? null : <progress aria-label="Baking" value={progress.value} />;
}

function MessageRow({ message }: { message: Message }): JSX.Element {
  const Icon = isError(message) ? CircleAlert : TriangleAlert;
  const file = project.value.files.has(message.file) ? message.file : project.value.root;
  return (
    <button
      type="button"
      class={isError(message) ? "error" : "warning"}
      title="Show in the text"
      onClick={() => reveal(file, message.line, message.column)}
    >
      <Icon size={16} aria-hidden="true" />
      <span>{describeMessage(message)}</span>
    </button>
  );
}

function Reduction(): JSX.Element | null {
  const volume = finished.value;
  if (!volume || voxelsOf(volume.size) === voxelsOf(volume.fullSize)) return null;
  return (
    <p>
      <Info size={16} aria-hidden="true" />
      <span>The picture is reduced to {describeSize(volume.size)}. The saved preset keeps its full size.</span>
    </p>
  );
}

function Messages(): JSX.Element {
  const messages = [...report.value.messages].sort((a, b) => Number(isError(b)) - Number(isError(a)));
  return (
    <div id="messages" aria-live="polite">
      {messages.some(isError) && finished.value && (
        <p class="error">This does not bake. You see the last version that did.</p>
      )}
      {messages.slice(0, MOST_MESSAGES).map((message) => (
        <MessageRow message={message} />
      ))}
      <MissingFiles />
      <Reduction />
    </div>
  );
}

export function Overlay(): JSX.Element {
  const { info } = report.value;
  const layer = selected.value;
  return (
    <>
      {view.value === "seeds" && <Seeds key={work.value?.id} />}
      {view.value === "motion" && <Motion key={work.value?.id} time={() => loop.phase} />}
      <Progress />
      {layer?.id && (
        <Button
          icon={Eye}
          id="solo"
          label="Show the layer alone"
          aria-pressed={solo.value}
          onClick={() => (solo.value = !solo.value)}
        >
          {solo.value ? `${layer.title} alone` : "Result"}
        </Button>
      )}
      {info && <p id="facts">{[describeSize(info.size), info.format, describeTiling(info)].join(" · ")}</p>}
      <Messages />
    </>
  );
}
