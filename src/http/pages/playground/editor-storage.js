// Keeps GraphiQL's tabs and history but never headers, so that no stale token comes back with them.

import { allTabs } from "../shared/storage.js";

const HISTORY_KEYS = ["graphiql:queries", "graphiql:favorites"];

/** What GraphiQL's "Clear data" removes. The token is not among it. */
const storedKeys = new Set([...HISTORY_KEYS, "graphiql:tabState", "graphiql:query"]);

export const editorStorage = {
  /** @param {string} key */
  getItem: (key) => allTabs.get(key),
  /** @type {(key: string, value: string) => void} */
  setItem(key, value) {
    if (key === "graphiql:headers") return;
    storedKeys.add(key);
    allTabs.set(key, HISTORY_KEYS.includes(key) ? withoutHeaders(value) : value);
  },
  /** @param {string} key */
  removeItem: (key) => allTabs.set(key, null),
  clear() {
    for (const key of storedKeys) allTabs.set(key, null);
  },
};

/** @param {string} json */
function withoutHeaders(json) {
  return JSON.stringify(JSON.parse(json), (field, kept) => (field === "headers" ? undefined : kept));
}
