/* exported Problem, request, serverNow */
// One GraphQL request, and the ways in which it can fail.

const REQUEST_TIMEOUT_MS = 10_000;

/** @typedef {keyof typeof ENGLISH.problems} ProblemKind */

/** A failure that takes the calendar's place on the page. */
class Problem extends Error {
  /**
   * @param {ProblemKind} kind
   * @param {string} [message] The server's own words.
   * @param {string} [code] The server's error code.
   */
  constructor(kind, message = "", code = "") {
    super(message);
    this.kind = kind;
    this.code = code;
  }
}

/** @type {Record<string, ProblemKind>} */
const PROBLEM_BY_CODE = {
  UNAUTHENTICATED: "badToken",
  // The page asks only for `me`, which any token that names a user may read.
  FORBIDDEN: "noUser",
  UNAVAILABLE: "down",
  // The page's documents are fixed, and only a subgraph lacks one of their fields: `me`.
  GRAPHQL_VALIDATION_FAILED: "subgraph",
};

let serverClockLeadMs = 0;

/** The time by the server's clock, which decides when a day ends. */
function serverNow() {
  return Date.now() + serverClockLeadMs;
}

/**
 * @template Data
 * @param {string} query
 * @param {Record<string, unknown>} [variables]
 * @returns {Promise<Data>}
 */
async function request(query, variables) {
  const token = currentToken();
  if (!token) throw new Problem("noToken");
  // fetch refuses some characters in a header, which would look like a server that is down.
  if (!/^[\w.-]+$/.test(token)) throw new Problem("badToken");
  let reply;
  try {
    const response = await fetch("graphql", {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: JSON.stringify({ query, variables }),
      signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    });
    serverClockLeadMs = Date.parse(response.headers.get("date") ?? "") - Date.now() || 0;
    reply = await response.json();
  } catch {
    throw new Problem("down");
  }
  const error = reply?.errors?.[0];
  if (error) {
    const code = error.extensions?.code;
    throw new Problem(PROBLEM_BY_CODE[code] ?? "refused", error.message, code);
  }
  if (!reply?.data) throw new Problem("down");
  return reply.data;
}
