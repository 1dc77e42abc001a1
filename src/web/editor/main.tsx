// The page of `noisebake open` and `noisebake edit`: puts each panel into its place in editor.html.
import { effect } from "@preact/signals";
import { render } from "preact";
import { find } from "#page/dom.js";
import { Inspector } from "./controls/inspector.tsx";
import { readWith } from "./document/reader.ts";
import { compiling } from "./engine/baker.ts";
import { Engine } from "./engine/engine.ts";
import { startWork } from "./files/opening.ts";
import { changedFiles } from "./files/work.ts";
import { panel, project, textOpen, work } from "./state.ts";
import "./style/editor.css";
import { Banners } from "./ui/banners.tsx";
import { Bar, Tabs } from "./ui/bar.tsx";
import { Gallery } from "./ui/gallery.tsx";
import { Layers } from "./ui/layers.tsx";
import { Overlay } from "./ui/overlay.tsx";
import { listenForShortcuts } from "./ui/shortcuts.ts";
import { startStage } from "./ui/stage.ts";
import { TextPanel } from "./ui/text.tsx";

const part = (id: string): HTMLElement => find(document, `#${id}`, HTMLElement);

effect(() => {
  const open = work.value;
  part("gallery").hidden = open !== undefined;
  part("workspace").hidden = part("keys").hidden = open === undefined;
  part("workspace").dataset.panel = panel.value;
  part("workspace").classList.toggle("with-text", textOpen.value);
  document.title = open ? `${changedFiles(open).length ? "• " : ""}${project.value.root} · noisebake` : "noisebake";
});
startStage();
void compiling.then((module) => (readWith(new Engine(module, () => undefined)), startWork()));
listenForShortcuts();

const panels = {
  bar: Bar,
  banners: Banners,
  gallery: Gallery,
  layers: Layers,
  overlay: Overlay,
  text: TextPanel,
  tabs: Tabs,
  inspector: Inspector,
};
for (const [id, Panel] of Object.entries(panels)) render(<Panel />, part(id));
