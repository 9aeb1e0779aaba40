import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { before, test } from "node:test";
import { assertAccessible, assertText, newPage } from "./support/browser.js";
import { findDay, holdNext, REWARDS } from "./support/calendar.js";
import { daysAgo, startServer } from "./support/server.js";

const EXAMPLE = join(import.meta.dirname, "../../examples/react-calendar");

before(() => execFileSync("npm", ["run", "build"], { cwd: EXAMPLE, stdio: "pipe" }));

/** Serves the built example in front of a server, and gives its address. */
async function serveExample(t, server) {
  const vite = spawn(
    process.execPath,
    ["node_modules/vite/bin/vite.js", "preview", "--host", "127.0.0.1", "--port", "0"],
    { cwd: EXAMPLE, env: { DAYBIT_URL: server.origin, NO_COLOR: "1" } },
  );
  t.after(() => vite.kill());
  for await (const line of createInterface(vite.stdout)) {
    const [address] = line.match(/http:\S+/) ?? [];
    if (address) return address;
  }
  assert.fail("vite preview did not start");
}

/** `sent` lists the page's operations, each with whether it was sent as a hash alone. */
async function openExample(t, server, token) {
  const page = await newPage(t);
  const sent = [];
  page.on("dialog", (dialog) => dialog.accept());
  page.on("request", (request) => {
    const url = new URL(request.url());
    if (url.pathname !== "/graphql") return;
    const { operationName, query } = request.postDataJSON() ?? Object.fromEntries(url.searchParams);
    sent.push(`${operationName} ${query ? "text" : "hash"}`);
  });
  await page.goto(`${await serveExample(t, server)}#token=${token}`);
  return { page, sent };
}

test("checkIn and makeUp update the whole example from the cache, with no refetch", async (t) => {
  const server = await startServer(t, { config: REWARDS });
  server.importHistory("ada", { 1: "SIGNED", 3: "SIGNED" });
  await server.adjustWallet("ada", { points: 150 });
  const { page, sent } = await openExample(t, server, server.token("ada"));
  const assertShown = async ({ ago, status, streak, points, next, count }) => {
    await assertText(page.locator(".badge b"), streak);
    await assertText(page.locator("dd").first(), points);
    await assertText(page.locator(".ladder [aria-current] small"), next);
    await assertText(page.locator("#year"), new RegExp(`^${count} days`));
    for (const day of [`[data-date="${daysAgo(ago)}"]`, `.heat-map [title="${daysAgo(ago)}"]`]) {
      assert.equal(await page.locator(day).getAttribute("class"), status);
    }
  };

  await findDay(page, 0);
  assert.deepEqual(sent.splice(0), ["Overview hash", "Overview text", "Calendar hash", "Calendar text"]);
  await page.getByRole("button", { name: "Check in" }).click();
  await assertShown({ ago: 0, status: "SIGNED", streak: "2", points: "152", next: "Day 3", count: 3 });
  await assertAccessible(page);
  assert.deepEqual(sent, ["CheckIn hash", "CheckIn text"]);

  const gap = await findDay(page, 2);
  sent.length = 0;
  await gap.click();
  await assertShown({ ago: 2, status: "MADE_UP", streak: "4", points: "52", next: "Day 5", count: 4 });
  await findDay(page, 0);
  await assertAccessible(page);
  assert.deepEqual(sent, ["MakeUp hash", "MakeUp text"]);
  assert.deepEqual(page.faults, []);
});

test("the example asks for a new token when the server refuses one", async (t) => {
  const { page } = await openExample(t, await startServer(t), "not-a-token");
  await assertText(page.getByRole("alert"), /^Open this page with a new token/);
});

test("started as its README says, it makes up a day once a check-in has earned the price", async (t) => {
  const server = await startServer(t, { config: readFileSync(join(EXAMPLE, "daybit.toml"), "utf8") });
  const { page } = await openExample(t, server, server.token("ada"));
  const yesterday = await findDay(page, 1);
  assert.ok(await yesterday.isDisabled());

  await page.getByRole("button", { name: "Check in" }).click();
  await yesterday.click();

  await assertText(page.locator(".badge b"), "2");
  await assertText(page.getByRole("status"), "The day is made up.");
  await page.getByRole("button", { name: "Previous month" }).click();
  await page.getByText("The day is made up.").waitFor({ state: "hidden" });
});

test("no day can be pressed while a make-up is in flight", async (t) => {
  const server = await startServer(t);
  await server.adjustWallet("ada", { makeUpCards: 2 });
  const { page } = await openExample(t, server, server.token("ada"));
  const held = await holdNext(page, '"operationName":"MakeUp"');

  await (await findDay(page, 1)).click();

  await assertText(page.getByRole("status"), "Saving…");
  assert.equal(await page.locator(".month button:enabled").count(), 0);
  await (await held.route).continue();
  await assertText(page.getByRole("status"), "The day is made up.");
});

test("its rewards start again with the month, and claim nothing of past days", async (t) => {
  const server = await startServer(t, { at: "2026-06-29T12:00:00Z" });
  server.importHistory("ada", { "2026-06-27": "SIGNED", "2026-06-28": "SIGNED" });
  const { page } = await openExample(t, server, server.token("ada"));
  await page.locator(".ladder").waitFor();
  assert.deepEqual(await page.locator(".ladder b").allInnerTexts(), ["+3", "+4", "+1", "+2", "+3", "+4", "+5"]);
});

test("npm run codegen names the field that it cannot find", (t) => {
  const mistake = join(EXAMPLE, "src/mistake.ts");
  t.after(() => rmSync(mistake));
  writeFileSync(mistake, 'import { graphql } from "./gql";\ngraphql(`query Mistake { me { shoeSize } }`);');
  const { status, stdout, stderr } = spawnSync("npm", ["run", "codegen"], { cwd: EXAMPLE, encoding: "utf8" });
  assert.notEqual(status, 0);
  assert.match(stdout + stderr, /Cannot query field "shoeSize"/);
});

test("a card that was spent elsewhere is not replaced by points", async (t) => {
  const server = await startServer(t, { config: REWARDS });
  await server.adjustWallet("ada", { makeUpCards: 1, points: 500 });
  const { page } = await openExample(t, server, server.token("ada"));
  const yesterday = await findDay(page, 1);
  await server.adjustWallet("ada", { makeUpCards: -1 });

  await yesterday.click();

  await assertText(page.getByRole("status"), "Your wallet can no longer pay that price.");
  await assertText(page.locator("dd").first(), "500");
});

test("it offers nothing that the programme forbids", async (t) => {
  const server = await startServer(t, { config: "[programmes.default]\nuser_may = []" });
  await server.adjustWallet("ada", { makeUpCards: 1 });
  const { page } = await openExample(t, server, server.token("ada"));
  await findDay(page, 1);
  assert.equal(await page.locator(".check-in, .month button:enabled").count(), 0);
});
