import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { assertText, newPage } from "./support/browser.js";
import { holdNext, openCalendar } from "./support/calendar.js";
import { post, startServer } from "./support/server.js";

async function assertProblem(page, title) {
  await assertText(page.locator("#problem-title"), title);
  assert.equal(await page.locator("#calendar").isVisible(), false);
}

test("the token leaves the address, outlives a reload and yields to a new one", async (t) => {
  const server = await startServer(t);
  const page = await openCalendar(t, server, "ada");
  assert.equal(page.url(), `${server.origin}/`);
  await page.reload();
  await assertText(page.locator("#user"), "ada");

  await page.evaluate((token) => (location.hash = `token=${token}`), server.token("bob"));
  await assertText(page.locator("#user"), "bob");
  assert.equal(page.url(), `${server.origin}/`);

  await page.getByRole("button", { name: "Sign out" }).click();
  await page.reload();
  await assertProblem(page, "You need a token");
});

test("with no token the page says how to get one, and takes a pasted one", async (t) => {
  const server = await startServer(t);
  const page = await newPage(t);
  const paste = async (text) => {
    await page.getByRole("textbox", { name: "Token" }).fill(text);
    await page.keyboard.press("Enter");
  };
  await page.goto(server.origin);
  await assertText(page.locator("code"), "daybit token --user ID");

  await paste("不是令牌");
  await assertProblem(page, /not valid/);
  await paste(server.run(["token", "--service"]));
  await assertProblem(page, "This token names no user");
  await paste(` ${server.token("ada")} `);
  await assertText(page.locator("#user"), "ada");
  assert.deepEqual(page.faults, []);
});

test("an expired token asks for a new one", async (t) => {
  const server = await startServer(t);
  const token = server.token("ada", "--expires-in", "1s");
  while (!(await post(server.endpoint, token, "{ __typename }")).errors) await setTimeout(250);
  const page = await newPage(t);

  await page.goto(`${server.origin}/#token=${token}`);

  await assertProblem(page, /has expired/);
  await assertText(page.locator("#problem-detail"), /expired/);
  assert.ok(await page.getByRole("textbox", { name: "Token" }).isVisible());
});

test("a server that is down is never an empty calendar, and the page comes back with it", async (t) => {
  const server = await startServer(t);
  server.importHistory("ada", { 1: "SIGNED" });
  const page = await openCalendar(t, server, "ada");
  await server.stop();

  await page.getByRole("button", { name: "Next month" }).click();
  await assertProblem(page, "The server is not answering");
  const failed = page.waitForEvent("requestfailed");
  await page.getByRole("button", { name: "Try again" }).click();
  await failed;
  await assertText(page.locator(":focus"), "Try again");

  await server.start();

  await page.locator("#calendar").waitFor();
  await assertText(page.locator("#streak"), "1");
  await assertText(page.locator(":focus"), "Current streak");
});

test("an error's detail is in the page's language", async (t) => {
  const server = await startServer(t);
  const page = await newPage(t, { locale: "zh-CN" });
  await page.goto(`${server.origin}/#token=not.a.token`);
  await assertText(page.locator("#problem-detail"), "令牌未通过验证。");
});

test("the page says that it is loading until the answer comes", async (t) => {
  const server = await startServer(t);
  const page = await newPage(t);
  const held = await holdNext(page, "query Calendar");
  await page.goto(`${server.origin}/#token=${server.token("ada")}`);
  await assertText(page.locator("#loading"), /^Loading/);
  assert.equal(await page.locator("#calendar").isVisible(), false);

  await (await held.route).continue();

  await assertText(page.locator("#user"), "ada");
  assert.equal(await page.locator("#loading").isVisible(), false);
});

test("a subgraph's page says why it has no calendar", async (t) => {
  const server = await startServer(t, { config: "[graphql]\nfederation = true" });
  const page = await newPage(t);
  await page.goto(`${server.origin}/#token=${server.token("ada")}`);
  await assertProblem(page, "This server is a subgraph");
});

test("the page follows the browser into Chinese, and remembers a switch", async (t) => {
  const page = await openCalendar(t, await startServer(t), "ada", { locale: "zh-CN" });
  assert.equal(await page.locator("html").getAttribute("lang"), "zh-CN");
  await assertText(page.locator("#month-name"), /^\d{4}年\d+月$/);
  await page.getByRole("button", { name: "签到", exact: true }).click();
  await assertText(page.locator("#notice"), "签到成功。获得 1 积分。");

  await page.getByRole("button", { name: "English" }).click();
  await page.reload();

  await assertText(page.locator("#check-in"), "Checked in today");
});
