import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, assertText, newPage } from "./support/browser.js";
import { holdNext } from "./support/calendar.js";
import { checkIn, confirm, drawn, figure, fill, openConsole, openDialog, visit } from "./support/console.js";
import { daysAgo, startServer } from "./support/server.js";

const ADA = { view: "user", id: "ada" };
const FOR_SUPPORT = ["Mend a day…", "Pause…"];
const FOR_ADMINS = ["Adjust wallet…", "Set tier…", "Block…", ...FOR_SUPPORT, "Revoke…"];

const actionsOn = (page) => page.getByRole("button", { name: /…$/ }).allInnerTexts();

for (const [role, name, actions] of [
  ["read", "Read only", []],
  ["support", "Support", FOR_SUPPORT],
  ["admin", "Admin", FOR_ADMINS],
  ["service", "Admin", FOR_ADMINS],
]) {
  test(`a token with the ${role} scope is offered what it may do, wherever its scope is kept`, async (t) => {
    const server = await startServer(t, { config: '[auth]\nscope_claim = "roles"\nscope_prefix = "api/"' });
    const page = await openConsole(t, server, role);
    const isAdmin = name === "Admin";
    await assertText(page.locator("#role"), name);
    assert.equal(await page.getByRole("heading", { name: "Connected systems" }).isVisible(), isAdmin);

    await visit(page, ADA);
    assert.deepEqual(await actionsOn(page), actions);
    await visit(page, { view: "programmes" });
    assert.equal(await page.getByRole("button", { name: "New programme" }).isVisible(), isAdmin);
    assert.deepEqual(await actionsOn(page), isAdmin ? ["Excuse a day for everyone…"] : []);
    await visit(page, { view: "programmes", key: "default" });
    assert.equal(await page.getByLabel("Daily goal").isEditable(), isAdmin);
    assert.equal(await page.locator("#save").isVisible(), isAdmin);

    await assertAccessible(page);
    // Finding out the role wrote nothing for the token's own user.
    assert.deepEqual((await server.read("sam", "ledger { nodes { kind } }")).ledger.nodes, []);
    assert.deepEqual(page.faults, []);
  });
}

test("it asks for a token, and says what is wrong with one", async (t) => {
  const server = await startServer(t);
  const page = await newPage(t);
  await page.goto(`${server.origin}/console#view=user&id=ada`);
  await assertText(page.locator("#screen-title"), "Sign in");
  await assertAccessible(page);

  for (const [token, title] of [
    ["not.a.token", "Your token has expired or is not valid"],
    [server.token("ada"), "This is a user's token"],
    [server.token("sam", "--support"), "ada"],
  ]) {
    assert.equal(await page.locator("#views").isVisible(), false);
    await fill(page, { Token: token });
    await page.keyboard.press("Enter");
    await assertText(page.locator("#screen-title"), title);
  }
});

test("a token is kept for its tab only, until signing out", async (t) => {
  const server = await startServer(t);
  const page = await openConsole(t, server, "admin");
  assert.equal(page.url(), `${server.origin}/console`);
  await page.reload();
  await assertText(page.locator("#role"), "Admin");

  const other = await page.context().newPage();
  await other.goto(`${server.origin}/console`);
  await assertText(other.locator("#screen-title"), "Sign in");
  assert.equal(await other.evaluate(() => localStorage.length), 0);

  await visit(page, { view: "programmes", key: "default" });
  await fill(page, { "Daily goal": 5 });
  await page.getByRole("button", { name: "Sign out" }).click();
  await assertText(page.locator("#screen-title"), "Sign in");
  assert.equal(await page.evaluate(() => sessionStorage.length), 0);
});

test("it comes back by itself after an outage", async (t) => {
  const server = await startServer(t);
  const page = await openConsole(t, server, "support");
  await server.stop();
  await page.getByRole("link", { name: "Programmes" }).click();
  await assertText(page.locator("#screen-title"), "The server is not answering");
  await server.start();
  await assertText(page.locator("#screen-title"), "Programmes");
});

test("it reads and mends a user on a subgraph", async (t) => {
  const server = await startServer(t, { config: "[graphql]\nfederation = true" });
  await checkIn(server, "ada", [3, 1].map(daysAgo));
  const page = await openConsole(t, server, "support", ADA);
  await assertText(page.locator("#last-break"), /A streak of 1 day ended/);
  await confirm(await openDialog(page, "Mend a day…", { Reason: "asked" }));
  await assertText(figure(page, "Current streak"), "3 days");
  await assertText(page.locator("#ledger li").first(), /Made up/);
});

test("a store with no ledger says so, and shows the rest", async (t) => {
  const server = await startServer(t, { config: "[ledger]\nenabled = false" });
  await checkIn(server, "ada", [daysAgo(0)]);
  const page = await openConsole(t, server, "support", ADA);
  await assertText(figure(page, "Points"), "1");
  await page.getByText("This server is set to keep no history of changes.").waitFor();
});

test("a slow answer about one user never shows under another", async (t) => {
  const server = await startServer(t);
  const page = await openConsole(t, server, "admin", { view: "user", id: "first" });
  const held = await holdNext(page, "query User");
  await page.evaluate(() => (location.hash = "view=user&id=slow"));
  const route = await held.route;
  assert.deepEqual(await actionsOn(page), []);

  await visit(page, ADA);
  const lastReply = page.waitForResponse((reply) => /query Ledger.*"slow"/.test(reply.request().postData()));
  await route.continue();
  await (await lastReply).finished();
  await drawn(page);
  await assertText(page.locator("#screen-title"), "ada");
});
