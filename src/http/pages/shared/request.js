// One GraphQL request, and the ways in which it can fail.

const TIMEOUT_MS = 10_000;

export class RequestError extends Error {
  /**
   * @param {string} code The server's error code, or else NO_TOKEN or NO_ANSWER.
   * @param {string} [message] The server's own words, in English.
   */
  constructor(code, message = "") {
    super(message);
    this.code = code;
  }

  /** Whether the same request may work later. A write that failed this way may have been stored. */
  get isOutage() {
    return this.code === "NO_ANSWER" || this.code === "UNAVAILABLE";
  }
}

let serverClockLeadMs = 0;

/** The time by the server's clock, which decides when a day ends. */
export function serverNow() {
  return Date.now() + serverClockLeadMs;
}

/**
 * Gives the reply's data, or throws its first error as a RequestError.
 * @template Data
 * @param {string | null} token
 * @param {string} query
 * @param {Record<string, unknown>} [variables]
 * @returns {Promise<Data>}
 */
export async function request(token, query, variables) {
  if (!token) throw new RequestError("NO_TOKEN");
  // fetch refuses some characters in a header, which would look like a server that is down.
  if (!/^[\w.-]+$/.test(token)) throw new RequestError("UNAUTHENTICATED");
  let reply;
  try {
    // A relative address, so that a proxy can serve the pages under a path.
    const response = await fetch("graphql", {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: JSON.stringify({ query, variables }),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    serverClockLeadMs = Date.parse(response.headers.get("date") ?? "") - Date.now() || 0;
    reply = await response.json();
  } catch {
    throw new RequestError("NO_ANSWER");
  }
  const error = reply?.errors?.[0];
  if (error) throw new RequestError(error.extensions?.code, error.message);
  if (!reply?.data) throw new RequestError("NO_ANSWER");
  return reply.data;
}

/** A new one for each write that the user asks for; the same one for each try at it. */
export function newIdempotencyKey() {
  // crypto.randomUUID is missing on a page served over plain HTTP.
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
