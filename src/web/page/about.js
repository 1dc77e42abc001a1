// The words and the histogram beside a picture.
import { element, find } from "#page/dom.js";
import { showHistogram } from "#page/histogram.js";
import { describeSize, describeTiling } from "#page/voxels.js";

/** @import { Entry } from "#page/voxels.js" */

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
export function showAbout(article, { name, preset, settings, errors, warnings, volume }) {
  /** @param {string} selector */
  const part = (selector) => find(article, selector, HTMLElement);
  part("h2").textContent = name;
  part("canvas").setAttribute("aria-label", `Picture of ${name}`);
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
  const facts = [describeSize(volume.fullSize), volume.format, volume.content, describeTiling(volume)];
  part(".facts").textContent = facts.filter((fact) => fact !== "data").join(" · ");
  part(".shrunk").textContent =
    `Shrunk to ${describeSize(volume.size)} to fit the page, so fine detail is averaged away. ` +
    "The histogram is of the whole volume.";
  showHistogram(part(".histogram"), volume);
}
