// The page of `noisebake preview`: a card for each input.
import { showAbout } from "#page/about.js";
import { startViews } from "#page/clock.js";
import { find } from "#page/dom.js";
import { Picture } from "#page/picture.js";
import { decodeBase64, makeVolume } from "#page/voxels.js";
import { follow } from "#page/watch.js";

/** @import { PageData } from "#page/voxels.js" */

/** From this many cards on, they are laid out to be seen together, and their details fold away. */
const MANY = 2;
/** In CSS pixels: the smallest picture worth comparing, and what a card needs beside and under its picture. */
const [LEAST_SIDE, GAP, CAPTION] = [150, 20, 70];

const main = find(document, "#cards", HTMLElement);
/** @type {{ article: HTMLElement, picture: Picture }[]} */
const cards = [];
const { controls, renderer } = startViews((settings) => {
  for (const { picture } of cards) picture.draw(settings);
});

/** Chooses the number of columns that gives the largest pictures with all of them in the window. */
function arrange() {
  const [width, height] = [main.clientWidth - GAP, innerHeight - main.offsetTop - GAP];
  const sides = cards.map((_, i) =>
    Math.min(width / (i + 1) - GAP, height / Math.ceil(cards.length / (i + 1)) - CAPTION),
  );
  const side = Math.max(...sides);
  const columns = side < LEAST_SIDE ? Math.max(Math.floor(width / (LEAST_SIDE + GAP)), 1) : sides.indexOf(side) + 1;
  main.style.cssText = `--columns:${columns};--side:${Math.floor(Math.max(side, LEAST_SIDE))}px`;
}

function addCard() {
  const article = find(
    document.importNode(find(document, "#card", HTMLTemplateElement).content, true),
    "article",
    HTMLElement,
  );
  cards.push({ article, picture: new Picture(article, controls, renderer) });
  main.append(article);
}

/** @param {PageData} data */
function show({ entries }) {
  const names = entries.map((entry) => entry.name).join(", ");
  document.title = `${names} · noisebake`;
  find(document, "#title", HTMLElement).textContent = names;

  // Cards stay, so that focus and scrolling do.
  for (const card of cards.splice(entries.length)) card.article.remove();
  while (cards.length < entries.length) addCard();
  main.classList.toggle("many", cards.length >= MANY);
  find(document, "#details", HTMLElement).hidden = cards.length < MANY;
  renderer?.releaseTextures();
  entries.forEach((entry, index) => {
    showAbout(cards[index].article, entry);
    cards[index].picture.show(entry.volume && makeVolume(entry.volume, decodeBase64(entry.volume.voxels)));
  });
  const volumes = cards.flatMap(({ picture }) => picture.volume ?? []);
  controls.fit(volumes);
  controls.refresh();
  arrange();
  controls.changed();
}

/** @type {PageData} */
const data = JSON.parse(find(document, "#data", HTMLScriptElement).text);
addEventListener("resize", arrange);
document.addEventListener("input", () => requestAnimationFrame(arrange));
show(data);
if (data.watch) follow(data.watch, show);
