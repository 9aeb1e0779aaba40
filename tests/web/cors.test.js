import assert from "node:assert/strict";
import { test } from "node:test";
import { newPage } from "./support/browser.js";
import { startServer } from "./support/server.js";

test("a page of another origin reaches the API only if cors_origins names it", async (t) => {
  // Any page of another origin will do, and /healthz has no policy to get in the way.
  const app = await startServer(t);
  const page = await newPage(t);
  await page.goto(`${app.origin}/healthz`);
  const askFromPage = (server) =>
    page.evaluate(
      ([url, authorization]) =>
        fetch(`${url}?query={me{id}}`, { headers: { authorization } }).then(
          (response) => response.json(),
          () => "blocked",
        ),
      [server.endpoint, `Bearer ${server.token("ada")}`],
    );

  const open = await startServer(t, { config: `[http]\ncors_origins = ["${app.origin}"]` });
  assert.deepEqual(await askFromPage(open), { data: { me: { id: "ada" } } });
  assert.equal(await askFromPage(await startServer(t)), "blocked");
});
