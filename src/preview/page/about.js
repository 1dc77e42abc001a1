// The words and the histogram beside a picture. Users' text only ever becomes text nodes.
/* exported find, showAbout */
"use strict";

/**
 * An element that page.html is known to have.
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 */
function find(parent, selector, type) {
  const found = parent.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page lacks ${selector}`);
  return found;
}

/**
 * @param {string} tag
 * @param {string} textContent
 */
function element(tag, textContent, className = "") {
  return Object.assign(document.createElement(tag), { textContent, className });
}

/** @param {number[]} size */
function describeSize(size) {
  return size.join(" × ");
}

/** @param {VolumeData} volume */
function describeTiling(volume) {
  const tiled = [...AXES].filter((_, axis) => volume.tile[axis]);
  return tiled.length ? `tiles on ${tiled.join(", ")}` : "does not tile";
}

/** @param {number} share */
function shareCell(share) {
  const text = share === 0 ? "0%" : share < 0.0001 ? "<0.01%" : `${(100 * share).toFixed(2)}%`;
  return element("td", text, share > 0.01 ? "clipped" : "");
}

/**
 * @param {HTMLElement} section
 * @param {VolumeData} volume
 */
function showHistogram(section, { channels, vector }) {
  // Clipping piles voxels into the outer bins. Those may run off the top, so that the rest keeps its shape.
  const tallest = Math.max(1, ...channels.flatMap(({ histogram }) => histogram.slice(1, -1)));
  const paths = [];
  const rows = [];
  for (const [index, channel] of channels.entries()) {
    const color = channels.length > 1 ? CHANNELS[index] : "grey";
    const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
    const steps = channel.histogram.map((count) => `V${Math.max(64 - (58 * count) / tallest, -1).toFixed(2)}h1`);
    path.setAttribute("d", `M0 65${steps.join("")}V65`);
    path.setAttribute("class", color);
    paths.push(path);

    const row = element("tr", "", color);
    const figures = [channel.min, channel.mean, channel.max].map((value) => element("td", value.toFixed(3)));
    row.append(
      element("th", CHANNELS[index].toUpperCase()),
      ...figures,
      shareCell(channel.low),
      shareCell(channel.high),
    );
    rows.push(row);
  }
  find(section, "svg", SVGElement).replaceChildren(...paths);
  find(section, "tbody", HTMLElement).replaceChildren(...rows);
  find(section, ".low", HTMLElement).textContent = vector ? "−1" : "0";
}

/**
 * A preset's text as nodes, with keys, strings, numbers and comments marked.
 * @param {string} text
 */
function highlight(text) {
  const tokens = /(\/\/.*|\/\*[^]*?(?:\*\/|$))|("(?:[^"\\\n]|\\.)*"?)(\s*:)?|(-?\d[\d.eE+-]*|true|false)/g;
  const nodes = document.createDocumentFragment();
  let done = 0;
  for (const match of text.matchAll(tokens)) {
    const [whole, comment, string, colon] = match;
    const kind = comment ? "comment" : colon ? "key" : string ? "string" : "number";
    nodes.append(text.slice(done, match.index), element("span", whole, kind));
    done = match.index + whole.length;
  }
  nodes.append(text.slice(done));
  return nodes;
}

/**
 * @param {HTMLElement} article
 * @param {Entry} entry
 */
function showAbout(article, { name, preset, settings, errors, warnings, volume }) {
  /** @param {string} selector */
  const part = (selector) => find(article, selector, HTMLElement);
  part("h2").textContent = name;
  part(".warnings").replaceChildren(...warnings.map((warning) => element("li", warning)));

  const heading = volume ? "This does not bake. You see the last version that did." : "This does not bake.";
  part(".errors").hidden = errors.length === 0;
  part(".errors").replaceChildren(element("strong", heading), ...errors.map((error) => element("p", error)));

  part(".preset").hidden = preset === null;
  part("pre").replaceChildren(highlight(preset ?? ""));
  part(".overrides").textContent = settings.map((setting) => `--set ${setting}`).join(" ");

  part(".facts").hidden = part(".histogram").hidden = !volume;
  part(".shrunk").hidden = !volume || describeSize(volume.size) === describeSize(volume.fullSize);
  if (!volume) return;
  const facts = `${describeSize(volume.fullSize)} · ${volume.format}`;
  // Most volume files do not say how they tile.
  part(".facts").textContent = preset === null ? facts : `${facts} · ${describeTiling(volume)}`;
  part(".shrunk").textContent =
    `Shrunk to ${describeSize(volume.size)} to fit the page, so fine detail is averaged away. ` +
    "The histogram is of the whole volume.";
  showHistogram(part(".histogram"), volume);
}
