import assert from "node:assert/strict";
import { test } from "node:test";
import { auditServer } from "graphql-http";
import { startServer } from "./support/server.js";

test("every audit of graphql-http is ok", async (t) => {
  const server = await startServer(t);
  const authorization = `Bearer ${server.token("ada")}`;

  const results = await auditServer({
    url: server.endpoint,
    fetchFn: (url, init) => fetch(url, { ...init, headers: { ...init?.headers, authorization } }),
  });

  assert.ok(results.length >= 60, `only ${results.length} audits ran`);
  const failures = results.filter(({ status }) => status !== "ok");
  assert.deepEqual(failures.map(({ id, name, reason }) => `${id} ${name}: ${reason}`), []);
});
