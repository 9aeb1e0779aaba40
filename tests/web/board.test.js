import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, assertText, SCREENS } from "./support/browser.js";
import { openCalendar, settled } from "./support/calendar.js";
import { daysAgo, startServer } from "./support/server.js";

test("the board shows the first ten and the user, who can leave it", async (t) => {
  const server = await startServer(t, { config: '[programmes.default]\nboards = ["streak", "month_points"]' });
  const writes = Array.from({ length: 11 }, (_, user) =>
    [1, 0].map((ago) => `c${user}_${ago}: checkIn(userId: "secret-${user}", date: "${daysAgo(ago)}") { status }`),
  );
  await server.asService(`mutation {
    ${writes.flat().join("\n")}
    updateUser(userId: "secret-0", boardName: "<u>Bo</u>") { __typename }
  }`);
  const page = await openCalendar(t, server, "ada", { viewport: SCREENS.phone });

  await page.getByRole("button", { name: "Check in" }).click();

  await assertText(page.locator("#board-note"), "You are number 12 of 12.");
  const rows = await page.locator("#board-entries li").allTextContents();
  assert.deepEqual(rows, ["1<u>Bo</u>2", ...Array(9).fill("1Someone2"), "12You1"]);
  await assertAccessible(page);

  await page.getByRole("button", { name: "Points this month" }).click();
  await assertText(page.locator("#board [aria-pressed=true]:focus"), "Points this month");
  await page.getByRole("button", { name: "Hide me" }).click();

  await assertText(page.locator("#board-note"), "You are hidden from boards.");
  await settled(page);
  assert.equal(await page.locator("#board .own").count(), 0);
  assert.deepEqual(await server.read("ada", "listed"), { listed: false });
});

test("the leader is on the board once", async (t) => {
  const server = await startServer(t, { config: '[programmes.default]\nboards = ["streak"]' });
  const page = await openCalendar(t, server, "ada");

  await page.getByRole("button", { name: "Check in" }).click();

  await assertText(page.locator("#board-note"), "You are number 1 of 1.");
  assert.deepEqual(await page.locator("#board-entries li").allTextContents(), ["1You1"]);
});
