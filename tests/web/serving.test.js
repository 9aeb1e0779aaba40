import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { test } from "node:test";
import { assertText, newPage } from "./support/browser.js";
import { startServer } from "./support/server.js";

/** Serves daybit under /check-in/ and nothing elsewhere, and gives that address. */
async function proxyUnderPath(t, server) {
  const proxy = createServer((incoming, outgoing) => {
    const [, path] = incoming.url.match(/^\/check-in(\/.*)/) ?? [];
    if (!path) return outgoing.writeHead(404).end();
    const { method, headers } = incoming;
    const forwarded = request(server.origin + path, { method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
    );
    incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close().closeAllConnections());
  return `http://127.0.0.1:${proxy.address().port}/check-in/`;
}

test("the pages work behind a proxy that serves them under a path", async (t) => {
  const server = await startServer(t, { flags: ["--playground-assets", import.meta.dirname] });
  const page = await newPage(t);
  page.on("response", (response) => response.ok() || page.faults.push(response.url()));
  await page.goto(`${await proxyUnderPath(t, server)}#token=${server.token("ada")}`);

  await page.getByRole("button", { name: "Check in" }).click();
  await assertText(page.locator("#streak"), "1");
  await page.getByRole("link", { name: "Playground" }).click();
  await page.locator(".graphiql-query-editor .CodeMirror").waitFor();
  await page.locator(".graphiql-execute-button").click();

  await assertText(page.locator(".result-window"), /"id": "ada"/);
  assert.deepEqual(page.faults, []);
});

test("the calendar may run only daybit's files, which a browser can keep", async (t) => {
  const server = await startServer(t);
  const page = await fetch(server.origin);
  const policy = page.headers.get("content-security-policy");
  assert.match(policy, /^default-src 'none';.* script-src 'self'; style-src 'self'$/);
  assert.equal(page.headers.get("cache-control"), "no-cache");

  const [path] = (await page.text()).match(/pages\/\w{12}\/calendar\/main\.js/);
  const script = await fetch(`${server.origin}/${path}`);
  assert.match(script.headers.get("cache-control"), /immutable/);
});
