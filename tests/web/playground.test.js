import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertAccessible, assertText, newPage } from "./support/browser.js";
import { openCalendar } from "./support/calendar.js";
import { startServer } from "./support/server.js";

// This package installs the very files that the server pins.
const LOCAL_ASSETS = { flags: ["--playground-assets", import.meta.dirname] };

async function openTab(page, name) {
  await page.locator(".graphiql-tab-button", { hasText: name }).click();
  await waitForOperation(page, name);
}

/** GraphiQL reads a new text after a short pause, and until then would run the last text's name. */
async function waitForOperation(page, name) {
  await page.waitForFunction(
    (name) =>
      document.querySelector(".graphiql-query-editor .CodeMirror")?.CodeMirror.operationName === name,
    name,
  );
}

async function runQuery(page, expected) {
  await page.locator(".graphiql-query-editor .CodeMirror").waitFor();
  await page.locator(".graphiql-execute-button").click();
  await assertText(page.locator(".result-window"), expected);
  assert.doesNotMatch(await page.locator(".result-window").innerText(), /"errors"/);
}

async function runEveryExample(page, user) {
  const examples = {
    Calendar: new RegExp(`"id": "${user}"`),
    CheckIn: /"status": "CHECKED_IN"/,
    LastWeek: /"count": 1/,
    Rewards: /"ladder"/,
    Programmes: /"userMay"/,
    History: /"kind": "CHECKED_IN"/,
  };
  for (const [tab, expected] of Object.entries(examples)) {
    await openTab(page, tab);
    await runQuery(page, expected);
  }
  assert.deepEqual(await page.locator(".graphiql-tab-button").allInnerTexts(), Object.keys(examples));
}

async function openPlayground(t, server, token) {
  const page = await newPage(t);
  await page.goto(`${server.origin}/playground${token ? `#token=${token}` : ""}`);
  return page;
}

async function typeHeaders(page, headers) {
  await page.locator(".graphiql-editor-tool .CodeMirror:visible").click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("Delete");
  if (headers) await page.keyboard.insertText(JSON.stringify(headers));
}

test("every example runs, with the calendar's token, and the pages link up", async (t) => {
  const server = await startServer(t, LOCAL_ASSETS);
  const page = await openCalendar(t, server, "ada");
  await page.getByRole("link", { name: "Playground" }).click();

  await runEveryExample(page, "ada");

  await page.getByRole("link", { name: "daybit" }).click();
  await assertText(page.locator("#streak"), "1");
  assert.deepEqual(page.faults, []);
});

test("every example runs on a subgraph", async (t) => {
  const server = await startServer(t, { ...LOCAL_ASSETS, config: "[graphql]\nfederation = true" });
  await runEveryExample(await openPlayground(t, server, server.token("阿达")), "阿达");
});

test("only the headers that are shown are sent", async (t) => {
  const server = await startServer(t, LOCAL_ASSETS);
  const page = await openPlayground(t, server, server.token("ada"));

  await typeHeaders(page, { authorization: `Bearer ${server.token("bob")}` });
  await runQuery(page, /"id": "bob"/);

  await typeHeaders(page, null);
  await page.locator(".graphiql-execute-button").click();
  await assertText(page.locator(".result-window"), /UNAUTHENTICATED/);
});

test("a pasted token holds in every tab and in the history, and a new tab is empty", async (t) => {
  const server = await startServer(t, LOCAL_ASSETS);
  const page = await openPlayground(t, server);
  await assertText(page.locator(".result-window"), /UNAUTHENTICATED/);
  await typeHeaders(page, { Authorization: `Bearer ${server.token("bob")}` });
  await openTab(page, "CheckIn");
  await runQuery(page, /CHECKED_IN/);

  await page.getByRole("button", { name: "New tab" }).click();
  await page.locator(".graphiql-query-editor .CodeMirror").click();
  await page.keyboard.insertText("query Mine { me { id signed } }");
  await openTab(page, "Mine");
  await runQuery(page, /"id": "bob",\s+"signed": true/);

  await page.getByRole("button", { name: "Show History" }).click();
  await page.locator(".graphiql-history-item-label", { hasText: "CheckIn" }).click();
  await waitForOperation(page, "CheckIn");
  await runQuery(page, /ALREADY_CHECKED_IN/);

  await page.getByRole("button", { name: "Show Documentation Explorer" }).click();
  await assertText(page.locator(".graphiql-doc-explorer-content"), /Root Types/);
});

test("a fresh token beats the one that was used before", async (t) => {
  const server = await startServer(t, LOCAL_ASSETS);
  const page = await newPage(t);
  const [stale, fresh] = [server.token("ada"), server.token("bob")];
  await page.goto(`${server.origin}/playground#token=${stale}`);
  await runQuery(page, /"id": "ada"/);
  await openTab(page, "CheckIn");
  await page.waitForFunction(() => localStorage["daybit:graphiql:tabState"]);

  const reloaded = page.waitForEvent("load");
  await page.evaluate((token) => (location.hash = `token=${token}`), fresh);
  await reloaded;
  await openTab(page, "Calendar");

  await runQuery(page, /"id": "bob"/);
  assert.ok((await page.locator(".graphiql-editor-tool").innerText()).includes(fresh));
  assert.ok(!(await page.evaluate(() => JSON.stringify(localStorage))).includes(stale));
  assert.equal(page.url(), `${server.origin}/playground`);
});

test("the CDN's files pass the page's policy and integrity hashes", async (t) => {
  const server = await startServer(t);
  const page = await newPage(t);
  await page.route("https://cdn.jsdelivr.net/npm/**", (route) => {
    const [, name, file] = route.request().url().match(/npm\/([\w-]+)@[\d.]+\/(.+)/);
    return route.fulfill({
      body: readFileSync(join(import.meta.dirname, "node_modules", name, file)),
      contentType: file.endsWith(".css") ? "text/css" : "text/javascript",
      headers: { "access-control-allow-origin": "*" },
    });
  });
  await page.goto(`${server.origin}/playground#token=${server.token("ada")}`);
  await runQuery(page, /"id": "ada"/);
  assert.deepEqual(page.faults, []);
});

test("with the CDN out of reach, the page gives the command and the flag", async (t) => {
  const server = await startServer(t);
  const page = await newPage(t);
  await page.goto(`${server.origin}/playground`);

  await assertText(page.getByRole("heading"), "GraphiQL could not be loaded");
  assert.deepEqual(await page.locator("pre").allInnerTexts(), [
    "npm install --prefix playground-assets react@18.3.1 react-dom@18.3.1 graphiql@4.1.2",
    "--playground-assets playground-assets",
  ]);
  await assertAccessible(page);
});

test("a missing style sheet alone also counts as not loaded", async (t) => {
  const server = await startServer(t, LOCAL_ASSETS);
  const page = await newPage(t);
  await page.route("**/*.css", (route) => route.abort());
  await page.goto(`${server.origin}/playground`);
  await assertText(page.getByRole("heading"), "GraphiQL could not be loaded");
});

test("a CDN that hangs leaves a loading note, and then the same help", async (t) => {
  const server = await startServer(t);
  const page = await newPage(t);
  await page.clock.install();
  const asked = page.waitForRequest("https://cdn.jsdelivr.net/**");
  await page.route("https://cdn.jsdelivr.net/**", () => {});
  await page.goto(`${server.origin}/playground`, { waitUntil: "commit" });
  await asked;
  await assertText(page.getByRole("status"), "Loading GraphiQL…");

  await page.clock.fastForward(10_000);

  await assertText(page.getByRole("heading"), "GraphiQL could not be loaded");
});
