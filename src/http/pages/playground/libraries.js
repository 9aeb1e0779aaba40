// Loads React and GraphiQL, which the server lists in the page's template.

import { byId, element } from "../shared/dom.js";

/**
 * The little that is used of the three libraries' globals.
 * @typedef {object} Libraries
 * @property {ReactApi} React
 * @property {{createRoot(container: Element): {render(tree: unknown): void}}} ReactDOM
 * @property {{Logo: unknown, createFetcher(options: object): Fetcher, React: Hooks}} GraphiQL
 */

/**
 * @typedef {object} ReactApi
 * @property {(type: unknown, props: object | null, ...children: unknown[]) => unknown} createElement
 * @property {(effect: () => void, dependencies: unknown[]) => void} useEffect
 */

/**
 * @typedef {object} Hooks
 * @property {() => {headerEditor: Editor | null}} useEditorContext
 * @property {() => {schema: unknown, introspect: () => void}} useSchemaStore
 */

/**
 * @typedef {(query: object, options?: object) => unknown} Fetcher
 * @typedef {(editor: unknown, change: {origin: string, cancel(): void}) => void} Listener
 * @typedef {Record<"on" | "off", (event: string, listener: Listener) => void>} Editor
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
