// Browser storage, which a private window may refuse. Values then last as long as the page.

/** Other programs use localhost:4000 too. */
const PREFIX = "daybit:";

export class BrowserStorage {
  #area;
  /** @type {Map<string, string | null>} */
  #unstored = new Map();

  /** @param {"localStorage" | "sessionStorage"} area */
  constructor(area) {
    this.#area = area;
  }

  /** @param {string} key */
  get(key) {
    if (this.#unstored.has(key)) return this.#unstored.get(key) ?? null;
    try {
      return window[this.#area].getItem(PREFIX + key);
    } catch {
      return null;
    }
  }

  /**
   * @param {string} key
   * @param {string | null} value Null forgets the key.
   */
  set(key, value) {
    try {
      if (value === null) window[this.#area].removeItem(PREFIX + key);
      else window[this.#area].setItem(PREFIX + key, value);
      this.#unstored.delete(key);
    } catch {
      this.#unstored.set(key, value);
    }
  }

  /**
   * @param {string} key
   * @param {() => void} onChange Called when another tab changes the key, or clears the storage.
   */
  watch(key, onChange) {
    addEventListener("storage", (event) => {
      const isOurs = event.key === null || event.key === PREFIX + key;
      if (isOurs && event.storageArea === window[this.#area]) onChange();
    });
  }
}

/** Shared by all of the browser's tabs, and kept when they close. */
export const allTabs = new BrowserStorage("localStorage");
export const thisTab = new BrowserStorage("sessionStorage");
