// One token, and what the server lets it do.

import { request, RequestError } from "../shared/request.js";
import { thisTab } from "../shared/storage.js";
import { StoredToken } from "../shared/token.js";

/** @typedef {"plain" | "read" | "support" | "admin"} Role A service may do all that an admin may. */

export const consoleToken = new StoredToken(thisTab, "console-token");

/**
 * Providers keep scopes under claims and prefixes of their own, so only the server can tell a
 * token's. It forbids each of these to tokens below the role.
 * @type {[Role, string][]}
 */
const PROBES = [
  ["admin", "query AsAdmin { eventConsumers { name } }"],
  // It names no user, so it is refused to every token and can change nothing.
  ["support", 'mutation AsSupport { makeUp(date: "2010-01-01", free: true) { status } }'],
  ["read", "query AsReader { programme { definition } }"],
];

export class Session {
  #token;
  /** @type {Role | null} Null until the server has been asked. */
  role = null;

  /**
   * @param {string | null} token
   * @param {() => Promise<void>} refresh Loads and draws the current screen again.
   */
  constructor(token, refresh) {
    this.#token = token;
    this.refresh = refresh;
  }

  get hasToken() {
    return Boolean(this.#token);
  }

  get isAdmin() {
    return this.role === "admin";
  }

  get maySupport() {
    return this.isAdmin || this.role === "support";
  }

  /**
   * @template Data
   * @param {string} query
   * @param {Record<string, unknown>} [variables]
   * @returns {Promise<Data>}
   */
  ask(query, variables) {
    return request(this.#token, query, variables);
  }

  async findRole() {
    for (const [role, probe] of PROBES) {
      if (await this.#isAllowed(probe)) return role;
    }
    return "plain";
  }

  /** @param {string} probe */
  async #isAllowed(probe) {
    try {
      await this.ask(probe);
      return true;
    } catch (error) {
      const code = error instanceof RequestError && error.code;
      if (code === "FORBIDDEN") return false;
      if (code === "BAD_USER_INPUT") return true;
      throw error;
    }
  }
}
