import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, assertText, SCREENS } from "./support/browser.js";
import { openCalendar, settled } from "./support/calendar.js";
import { startServer } from "./support/server.js";

/** 20:00 on the 15th in Los Angeles, and 11:00 on the 16th in Shanghai. */
const at = "2026-06-16T03:00:00Z";

function setZone(server, user, zone) {
  return server.asService(`mutation { setTimeZone(userId: "${user}", timeZone: "${zone}") { __typename } }`);
}

test("a new user sees their own today, and checks in on it", async (t) => {
  const server = await startServer(t, { at });
  const page = await openCalendar(t, server, "ada", { timezoneId: "America/Los_Angeles" });
  await assertText(page.locator("#today"), "Monday, June 15, 2026");
  assert.equal(await page.locator('[data-date="2026-06-15"]').getAttribute("data-status"), "OPEN");

  await page.getByRole("button", { name: "Check in" }).click();

  await assertText(page.locator("#streak"), "1");
  assert.deepEqual(await server.read("ada", "timeZone streak { endDate }"), {
    timeZone: "America/Los_Angeles",
    streak: { endDate: "2026-06-15" },
  });
});

test("a user with history and no zone, or one who has moved, is asked first", async (t) => {
  const server = await startServer(t, { at });
  server.importHistory("veteran", { "2024-01-01": "SIGNED" });
  await setZone(server, "traveller", "Europe/Paris");
  for (const [user, timeZone] of Object.entries({ veteran: "UTC", traveller: "Europe/Paris" })) {
    const page = await openCalendar(t, server, user, { timezoneId: "Asia/Shanghai", viewport: SCREENS.phone });
    assert.deepEqual(await server.read(user, "timeZone"), { timeZone });
    await assertAccessible(page);

    await page.getByRole("button", { name: "Use Asia/Shanghai" }).click();

    await assertText(page.locator("#zone"), "Asia/Shanghai");
    assert.ok(await page.locator("#zone-offer").isHidden());
    await assertText(page.locator(":focus"), "Current streak");
  }
});

test("a no is remembered, and another name for the same time is no move", async (t) => {
  const server = await startServer(t, { at });
  await setZone(server, "ada", "Europe/Paris");
  await setZone(server, "bob", "Asia/Kolkata");
  const page = await openCalendar(t, server, "ada", { timezoneId: "Asia/Calcutta" });

  await page.getByRole("button", { name: "Not now" }).click();
  await page.reload();

  await assertText(page.locator("#zone"), "Europe/Paris");
  assert.ok(await page.locator("#zone-offer").isHidden());
  await page.goto(`${server.origin}/#token=${server.token("bob")}`);
  await assertText(page.locator("#zone"), "Asia/Kolkata");
  assert.ok(await page.locator("#zone-offer").isHidden());
});

test("a press on yesterday's page does not check in on another date", async (t) => {
  const server = await startServer(t, { at: "2026-06-15T23:00:00Z" });
  const page = await openCalendar(t, server, "ada", { timezoneId: "UTC" });
  await server.restartAt("2026-06-16T00:00:05Z");

  await page.getByRole("button", { name: "Check in" }).click();

  await assertText(page.locator("#notice"), "That day can no longer be checked in to.");
  await settled(page);
  await assertText(page.locator("#today"), "Tuesday, June 16, 2026");
  await assertText(page.locator("#streak"), "0");
});

test("where users may not choose a zone, none is set or offered", async (t) => {
  const server = await startServer(t, { at, config: "[auth]\nusers_set_zone = false" });
  server.importHistory("veteran", { "2024-01-01": "SIGNED" });
  for (const user of ["newcomer", "veteran"]) {
    const page = await openCalendar(t, server, user, { timezoneId: "America/Los_Angeles" });
    await assertText(page.locator("#zone"), "UTC");
    assert.ok(await page.locator("#zone-offer").isHidden());
  }
});
