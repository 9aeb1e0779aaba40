import assert from "node:assert/strict";
import { test } from "node:test";
import { assertText } from "./support/browser.js";
import { findDay, openCalendar, settled } from "./support/calendar.js";
import { daysAgo, startServer } from "./support/server.js";

function firstOfMonth(monthsAhead) {
  const date = new Date(daysAgo(0).slice(0, 7));
  date.setUTCMonth(date.getUTCMonth() + monthsAhead);
  return date;
}

function assertMonth(page, monthsAhead) {
  const style = { month: "long", year: "numeric", timeZone: "UTC" };
  const name = firstOfMonth(monthsAhead).toLocaleDateString("en", style);
  return assertText(page.locator("#month-name"), name);
}

test("each status has a mark and words of its own", async (t) => {
  const server = await startServer(t, { config: "[make_up]\nwindow_days = 1" });
  server.importHistory("ada", { 1: "SIGNED", 2: "FROZEN", 3: "MADE_UP", 5: "SIGNED" });
  const page = await openCalendar(t, server, "ada");
  for (const [ago, mark, words] of [
    [4, "×", "Missed"],
    [3, "↺", "Made up"],
    [2, "❄\uFE0E", "Frozen"],
    [1, "✓", "Checked in"],
    [0, "○", "Open today"],
    [-1, "", "Still to come"],
  ]) {
    const day = await findDay(page, ago);
    assert.equal(await day.locator(".mark").textContent(), mark);
    assert.match(await day.ariaSnapshot(), new RegExp(`gridcell ".*, ${words}"`));
  }
  // The frozen day joins the run, and adds nothing to it.
  await assertText(page.locator("#streak"), "2");
  assert.equal(await page.locator("#heat-map .FROZEN").count(), 1);
  assert.deepEqual(await page.locator("#year-legend li").allInnerTexts(), [
    "Checked in",
    "Made up",
    "Frozen",
    "Missed",
    "Open today",
  ]);
});

test("the buttons turn the month, and come back to today's", async (t) => {
  const page = await openCalendar(t, await startServer(t), "ada");
  await page.getByRole("button", { name: "Previous month" }).click({ clickCount: 13 });
  await assertMonth(page, -13);
  await page.getByRole("button", { name: "Today", exact: true }).click();
  await assertMonth(page, 0);
  await page.getByRole("button", { name: "Next month" }).click();
  await assertMonth(page, 1);
});

for (const timezoneId of ["Pacific/Pago_Pago", "Pacific/Kiritimati"]) {
  test(`a browser in ${timezoneId} shifts no date`, async (t) => {
    const server = await startServer(t);
    server.importHistory("ada", { 1: "SIGNED" });
    const page = await openCalendar(t, server, "ada", { timezoneId });
    const first = firstOfMonth(0);
    const cell = page.locator("#days td").nth((first.getUTCDay() + 6) % 7);
    await assertMonth(page, 0);
    const name = first.toLocaleDateString("en", { dateStyle: "full", timeZone: "UTC" });
    await assertText(cell.locator(".spoken"), new RegExp(`^${name},`));
  });
}

test("the keyboard alone checks in, moves about and makes up a day", async (t) => {
  const server = await startServer(t, { config: "[make_up]\nwindow_days = 70" });
  await server.adjustWallet("ada", { makeUpCards: 1 });
  const page = await openCalendar(t, server, "ada");
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const focused = (attribute) => page.locator(":focus").getAttribute(attribute);

  await press("Tab", "Tab", "Tab", "Tab", "Enter");
  await assertText(page.locator("#notice"), /^Checked in/);
  await settled(page);
  assert.equal(await focused("id"), "check-in");

  await press("Tab", "Tab", "Tab", "Tab");
  assert.equal(await focused("data-date"), daysAgo(0));
  await press("PageUp");
  await assertMonth(page, -1);
  await press("Home", "ArrowDown", "ArrowRight", "ArrowRight", "ArrowLeft");
  const ninth = `${firstOfMonth(-1).toISOString().slice(0, 7)}-09`;
  assert.equal(await focused("data-date"), ninth);

  await press("Enter", "Tab", "Enter");
  await assertText(page.locator("#notice"), /^Made up/);
  await settled(page);
  assert.deepEqual([await focused("data-date"), await focused("data-status")], [ninth, "MADE_UP"]);
  await press("Tab");
  assert.equal(await focused("id"), "heat-map");
});

test("the page follows the month over its end, also after a look at another", async (t) => {
  const server = await startServer(t, { at: "2026-06-30T23:00:00Z" });
  const page = await openCalendar(t, server, "ada", { timezoneId: "UTC" });
  await page.clock.install();
  await page.getByRole("button", { name: "Previous month" }).click();
  await assertText(page.locator("#month-name"), "May 2026");
  await page.getByRole("button", { name: "Next month" }).click();
  await assertText(page.locator("#month-name"), "June 2026");

  await server.restartAt("2026-07-01T00:00:05Z");
  await page.clock.fastForward("01:00:05");

  await assertText(page.locator("#month-name"), "July 2026");
});

test("old months offer no make-ups, and end where history starts", async (t) => {
  const server = await startServer(t, { at: "2010-04-15T12:00:00Z" });
  server.importHistory("ada", { "2010-01-05": "SIGNED" });
  await server.adjustWallet("ada", { makeUpCards: 1 });
  const page = await openCalendar(t, server, "ada", { timezoneId: "UTC" });
  await assertText(page.locator("#make-ups-left"), /^3 make-ups left/);

  await page.getByRole("button", { name: "Previous month" }).click({ clickCount: 5 });

  await assertText(page.locator("#month-name"), "January 2010");
  assert.equal(await page.locator("#make-ups-left").innerText(), "");
  assert.ok(await page.getByRole("button", { name: "Previous month" }).isDisabled());
});
