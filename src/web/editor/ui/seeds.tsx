// A grid of seeds for the selected layer. A click takes one.
import { ChevronLeft, ChevronRight } from "lucide-preact";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { setSlot } from "../document/edits.ts";
import { slotNamed } from "../document/tree.ts";
import type { Slot } from "../document/tree.ts";
import { broken, change, project, selected, shownField } from "../state.ts";
import { Thumbnail } from "./thumbnail.tsx";
import { Button } from "./widgets.tsx";

const COUNT = 12;

function Seed({ slot, seed }: { slot: Slot; seed: number }): JSX.Element {
  const seeded = useMemo(() => setSlot(project.value, slot, seed), [project.value, slot.id, seed]);
  return (
    <button
      type="button"
      aria-label={`Seed ${seed}`}
      aria-pressed={slot.data === seed}
      onClick={() => change(() => seeded)}
    >
      <Thumbnail project={seeded} field={shownField.value} side={192} />
      <span>{seed}</span>
    </button>
  );
}

export function Seeds(): JSX.Element {
  const [first, setFirst] = useState(0);
  const slot = slotNamed(selected.value?.field, "seed");
  if (!slot) return <p id="seeds">This layer has no seed.</p>;
  return (
    <div id="seeds" inert={broken.value}>
      <div class="grid">
        {Array.from({ length: COUNT }, (_, i) => (
          <Seed key={first + i} slot={slot} seed={first + i} />
        ))}
      </div>
      <div class="pages">
        <Button
          icon={ChevronLeft}
          label="Earlier seeds"
          disabled={first === 0}
          onClick={() => setFirst(first - COUNT)}
        />
        Seeds {first} to {first + COUNT - 1} of {selected.value?.parent ? selected.value.title : "the whole preset"}
        <Button icon={ChevronRight} label="More seeds" onClick={() => setFirst(first + COUNT)} />
      </div>
    </div>
  );
}
