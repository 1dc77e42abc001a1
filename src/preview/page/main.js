// Starts the page, and draws a frame whenever it plays or something has changed.
"use strict";

const controls = new Controls(requestFrame);
const renderer = Renderer.create(requestFrame);
/** @type {Card[]} */
const cards = [];
let frameRequested = false;
/** @type {number | null} When the last frame was drawn, if the loop was playing then. */
let lastFrameTime = null;

function requestFrame() {
  if (!frameRequested) requestAnimationFrame(drawFrame);
  frameRequested = true;
}

/** @param {number} time */
function drawFrame(time) {
  frameRequested = false;
  controls.advance((time - (lastFrameTime ?? time)) / 1000);
  lastFrameTime = controls.playing ? time : null;
  controls.refresh();
  const settings = controls.settings();
  for (const card of cards) card.draw(settings);
  if (controls.playing) requestFrame();
}

/** @param {PageData} data */
function show({ entries }) {
  const names = entries.map((entry) => entry.name).join(", ");
  document.title = `${names} · noisebake`;
  find(document, "#title", HTMLElement).textContent = names;

  // Cards stay, so that focus and scrolling do.
  for (const card of cards.splice(entries.length)) card.article.remove();
  while (cards.length < entries.length) {
    cards.push(new Card(controls, renderer));
    find(document, "#cards", HTMLElement).append(cards[cards.length - 1].article);
  }
  renderer?.releaseTextures();
  entries.forEach((entry, index) => cards[index].show(entry));
  controls.fit(cards.flatMap((card) => card.volume ?? []));
  requestFrame();
}

function start() {
  /** @type {PageData} */
  const data = JSON.parse(find(document, "#data", HTMLScriptElement).text);
  if (!renderer) controls.withoutWebGL();
  addEventListener("resize", requestFrame);
  show(data);
  if (data.watch) follow(data.watch, show);
}

start();
