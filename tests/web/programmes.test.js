import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, assertText, SCREENS } from "./support/browser.js";
import { openCalendar, settled } from "./support/calendar.js";
import { startServer } from "./support/server.js";

/** A Wednesday. */
const at = "2026-06-17T12:00:00Z";

function open(t, server, programme) {
  return openCalendar(t, server, "ada", { programme, timezoneId: "UTC", viewport: SCREENS.phone });
}

function checkIn(server, programme, date, amount = 1) {
  return server.asService(`mutation {
    checkIn(userId: "ada", programme: "${programme}", date: "${date}", amount: ${amount}, idempotencyKey: "${crypto.randomUUID()}") { status }
  }`);
}

const day = (page, date) => page.locator(`[data-date="2026-06-${date}"] .spoken`);

test("each open programme has its own calendar, and a reload keeps the choice", async (t) => {
  const config = `
    [programmes.spring]
    name = "<b>Spring</b>"
    from = 2026-06-10
    to = 2026-06-20
    [programmes.winter]
    from = 2026-12-01`;
  const server = await startServer(t, { at, config });
  const page = await open(t, server);
  assert.deepEqual(await page.locator("#programmes button").allInnerTexts(), ["Daily check-in", "<b>Spring</b>"]);

  await page.getByRole("button", { name: "Spring" }).click();
  await assertText(day(page, 21), /Outside the programme$/);
  await assertText(page.locator(":focus"), "<b>Spring</b>");
  await page.getByRole("button", { name: "Check in", exact: true }).click();
  await assertText(page.locator("#streak"), "1");
  await page.reload();

  await assertText(page.locator("#programmes [aria-pressed=true]"), "<b>Spring</b> ✓");
  await assertText(page.locator("#last-day"), "Open until Jun 20, 2026.");
  assert.deepEqual(await server.read("ada", 'signed standing(programme: "spring") { signed }'), {
    signed: false,
    standing: { signed: true },
  });
  await assertAccessible(page);
  assert.deepEqual(page.faults, []);
});

test("a closed default or an unknown key leads to an open programme; a closed one has no button", async (t) => {
  const config = "[programmes.default]\nto = 2026-05-31\n[programmes.summer]";
  const server = await startServer(t, { at, config });
  await assertText((await open(t, server, "nothing")).locator("#programmes [aria-pressed=true]"), "summer");

  const page = await open(t, server, "default");

  await assertText(page.locator("#no-check-in"), "This programme is not open today.");
  assert.equal(await page.locator("#check-in:visible, #rewards:visible").count(), 0);
});

test("a goal shows today's progress, and has no button", async (t) => {
  const server = await startServer(t, { at, config: "[programmes.words]\ngoal = 20" });
  await checkIn(server, "words", "2026-06-17", 15);
  const page = await open(t, server, "words");

  const bar = page.getByRole("progressbar", { name: "Today's goal: 15 of 20" });
  assert.equal(await bar.evaluate(({ position }) => position), 0.75);
  assert.ok(await page.locator("#check-in").isHidden());
  await assertAccessible(page);

  await checkIn(server, "words", "2026-06-17", 5);
  await page.reload();
  await assertText(page.locator("#no-check-in"), "Checked in today");
});

test("a weekly programme counts weeks from its own first weekday, and misses no day", async (t) => {
  const config = '[programmes.gym.streak]\ndays_a_week = 2\nweek_starts = "sun"';
  const server = await startServer(t, { at, config });
  for (const date of ["08", "10", "14"]) await checkIn(server, "gym", `2026-06-${date}`);
  const page = await open(t, server, "gym");
  await assertText(page.locator("#progress"), "This week: 1 of 2 days");
  await assertText(page.locator(".streak"), "1 week");
  await assertText(page.locator("#days td").nth(1), /Monday, June 1/);
  await assertText(page.locator("#weekdays th").first(), "Sun");
  await assertText(day(page, 15), /No check-in$/);
  assert.ok(await page.locator("#freezes").isHidden());

  await page.getByRole("button", { name: "Check in", exact: true }).click();

  await assertText(page.locator("#progress"), "This week is met: 2 days");
  await assertText(page.locator("#best-streak"), "2 weeks");
  await assertAccessible(page);
});

test("excused and revoked days say what they are, and the best streak stays", async (t) => {
  const server = await startServer(t, { at, config: '[programmes.default.streak]\nrest_weekdays = ["wed"]' });
  for (const date of ["04", "05", "06", "12"]) await checkIn(server, "default", `2026-06-${date}`);
  await server.asService(`mutation {
    excuseEveryone(from: "2026-06-15", to: "2026-06-16", reason: "<i>Outage</i>") { __typename }
    revokeCheckIns(userId: "ada", from: "2026-06-12", to: "2026-06-12", reason: "a bot") { dates }
  }`);

  const page = await open(t, server);

  await assertText(day(page, 10), /Excused, a rest day$/);
  await assertText(day(page, 12), /Revoked$/);
  await assertText(day(page, 15), /Excused, a day off for everyone$/);
  await assertText(day(page, 24), /Excused, a rest day$/);
  await assertText(page.locator("#excused-today"), /^Today is excused \(a rest day\)/);
  await assertText(page.locator("#excuses"), /Jun 15, 2026 – Jun 16, 2026: <i>Outage<\/i>$/);
  await assertText(page.locator("#streak"), "0");
  await assertText(page.locator("#best-streak"), "3 days");
  await assertAccessible(page);
});

for (const [name, config, change] of [
  ["a programme that lets users do nothing", "[programmes.default]\nuser_may = []", "listed: true"],
  ["a blocked user", "", "blocked: true"],
]) {
  test(`${name} gets no offers`, async (t) => {
    const server = await startServer(t, { at, config });
    await checkIn(server, "default", "2026-06-10");
    await server.adjustWallet("ada", { makeUpCards: 1 });
    await server.asService(`mutation { updateUser(userId: "ada", ${change}) { __typename } }`);

    const page = await open(t, server);

    assert.deepEqual(await page.locator("main button:visible").allTextContents(), ["‹Previous month", "Today", "›Next month"]);
    assert.equal(await page.locator("#make-ups-left").innerText(), "");
    await assertAccessible(page);
  });
}

test("a user pauses within the year's limit, and resumes", async (t) => {
  const config = '[programmes.default]\nuser_may = ["check_in", "pause"]\npause_days = 5';
  const server = await startServer(t, { at, config });
  const page = await open(t, server);
  const pause = async (from, to) => {
    await page.getByLabel("First day").fill(from);
    await page.getByLabel("Last day").fill(to);
    await page.getByRole("button", { name: "Pause", exact: true }).click();
  };
  await page.getByRole("button", { name: "Pause…" }).click();
  await pause("2026-06-20", "2026-06-19");
  assert.ok(await page.getByRole("dialog").isVisible());
  await assertAccessible(page);
  await pause("2026-06-20", "2026-06-25");
  await assertText(page.locator("#notice"), /more paused days than a year allows/);
  await settled(page);

  await page.getByRole("button", { name: "Pause…" }).click();
  await pause("2026-06-20", "2026-06-24");

  await assertText(page.locator("#pause-list"), "Jun 20, 2026 – Jun 24, 2026");
  await assertText(day(page, 24), /Excused, paused$/);
  await assertText(page.locator(":focus"), "Pause…");
  await settled(page);

  await page.getByRole("button", { name: "Resume" }).click();

  await assertText(day(page, 24), /Still to come$/);
  await assertText(page.locator(":focus"), "Pauses");
  assert.deepEqual(page.faults, []);
});
