// A page's token. It arrives in the address's fragment, which no server or log ever sees.

import { allTabs } from "./storage.js";

/** @import { BrowserStorage } from "./storage.js" */

export class StoredToken {
  #storage;
  #key;

  /**
   * @param {BrowserStorage} storage
   * @param {string} key
   */
  constructor(storage, key) {
    this.#storage = storage;
    this.#key = key;
  }

  current() {
    return this.#storage.get(this.#key);
  }

  /** @param {string} text A token, or a whole printed address or header's value that ends in one. */
  keep(text) {
    this.#storage.set(this.#key, text.trim().replace(/^(.*#token=|Bearer\s+)/i, ""));
  }

  forget() {
    this.#storage.set(this.#key, null);
  }

  /**
   * Takes a token from the address, now and whenever the address changes.
   * @param {() => void} onChange Called when the open page is given another token.
   */
  watch(onChange) {
    this.#takeFromAddress();
    addEventListener("hashchange", () => {
      if (this.#takeFromAddress()) onChange();
    });
    // Otherwise this tab would show one user and write as another.
    this.#storage.watch(this.#key, onChange);
  }

  /** Moves a token from the address bar into storage, and tells whether there was one. */
  #takeFromAddress() {
    const token = new URLSearchParams(location.hash.slice(1)).get("token");
    if (!token) return false;
    this.keep(token);
    history.replaceState(null, "", location.pathname + location.search);
    return true;
  }
}

/** The one that the calendar and the playground share. */
export const userToken = new StoredToken(allTabs, "token");
