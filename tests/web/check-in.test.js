import assert from "node:assert/strict";
import { test } from "node:test";
import { assertText } from "./support/browser.js";
import { openCalendar, REWARDS, statusOf } from "./support/calendar.js";
import { startServer } from "./support/server.js";

async function checkIn(page) {
  await page.getByRole("button", { name: "Check in" }).click();
  await assertText(page.locator("#check-in"), "Checked in today");
}

test("a check-in updates the streak, wallet, month, rewards and year", async (t) => {
  const server = await startServer(t, { config: REWARDS });
  server.importHistory("ada", { 1: "SIGNED", 2: "SIGNED" });
  const page = await openCalendar(t, server, "ada");
  assert.equal(await statusOf(page, 0), "OPEN");
  await assertText(page.locator("#ladder [aria-current]"), /Day 3\s*\+5/);

  await checkIn(page);

  await assertText(page.locator("#notice"), "Checked in. You earned 5 points.");
  await assertText(page.locator("#streak"), "3");
  await assertText(page.locator("#points"), "5");
  await assertText(page.locator("#next-reward"), "Tomorrow pays 5 points.");
  assert.equal(await statusOf(page, 0), "SIGNED");
  assert.equal(await page.locator("#heat-map .SIGNED").count(), 3);
  assert.deepEqual(await page.locator("#year-legend li").allInnerTexts(), ["Checked in"]);
  assert.deepEqual(await server.read("ada", "signed"), { signed: true });
  assert.deepEqual(page.faults, []);
});

test("a hostile user id and milestone key stay text", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const config = `[[rewards.milestones]]\nkey = "${markup}"\nkind = "streak"\ndays = 1\npoints = 9`;
  const server = await startServer(t, { config });
  const page = await openCalendar(t, server, markup);

  await checkIn(page);

  await assertText(page.locator("#user"), markup);
  await assertText(page.locator("#notice"), /milestone “<img src=x onerror=alert\(1\)>”/);
  assert.equal(await page.locator("img").count(), 0);
  assert.deepEqual(page.faults, []);
});

test("the countdown follows the server's clock, and reloads when it ends", async (t) => {
  const server = await startServer(t);
  const page = await openCalendar(t, server, "ada");
  await page.clock.install({ time: new Date("2001-01-01T03:00:00Z") });
  await page.reload();
  await assertText(page.locator("#countdown"), /^1[0-2]:\d\d:\d\d$/);
  await server.adjustWallet("ada", { points: 7 });

  await page.clock.fastForward("13:00:00");

  await assertText(page.locator("#points"), "7");
});
