/* exported recall, remember */
// Browser storage, which a private window may refuse. Values then last as long as the page.

/** Other programs use localhost:4000 too. */
const STORAGE_PREFIX = "daybit:";
/** @type {Map<string, string | null>} */
const unstored = new Map();

/** @param {string} key */
function recall(key) {
  if (unstored.has(key)) return unstored.get(key) ?? null;
  try {
    return localStorage.getItem(STORAGE_PREFIX + key);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string | null} value Null forgets the key.
 */
function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(STORAGE_PREFIX + key);
    else localStorage.setItem(STORAGE_PREFIX + key, value);
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
  }
}
