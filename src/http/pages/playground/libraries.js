// Loads React and GraphiQL, which the server lists in the page's template.

import { byId, element } from "../shared/dom.js";

/**
 * The little that is used of the three libraries' globals.
 * @typedef {object} Libraries
 * @property {{createElement(type: unknown, props: object | null, ...children: unknown[]): unknown}} React
 * @property {{createRoot(container: Element): {render(tree: unknown): void}}} ReactDOM
 * @property {{Logo: unknown, createFetcher(options: object): unknown}} GraphiQL
 */

/** Rejects if a file is out of reach, or is not the expected one. */
export async function loadLibraries() {
  const template = /** @type {HTMLTemplateElement} */ (byId("graphiql-files"));
  await Promise.all([...template.content.children].map(load));
  return /** @type {Window & typeof globalThis & Libraries} */ (window);
}

/** @param {Element} listed */
function load(listed) {
  const attributes = [...listed.attributes].map(({ name, value }) => [name, value]);
  const tag = element(listed.localName, Object.fromEntries(attributes));
  // GraphiQL needs React to have run first.
  if (tag instanceof HTMLScriptElement) tag.async = false;
  document.head.append(tag);
  return new Promise((resolve, reject) => {
    tag.addEventListener("load", resolve);
    tag.addEventListener("error", reject);
  });
}
