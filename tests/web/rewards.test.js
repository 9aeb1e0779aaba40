import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, assertText, SCREENS } from "./support/browser.js";
import { openCalendar } from "./support/calendar.js";
import { startServer } from "./support/server.js";

test("the ladder shows only coming days, and starts again with the month", async (t) => {
  const server = await startServer(t, { at: "2026-06-29T12:00:00Z" });
  const june = Array.from({ length: 28 }, (_, day) => [`2026-06-${day + 1}`, "SIGNED"]);
  server.importHistory("ada", Object.fromEntries(june));
  const page = await openCalendar(t, server, "ada", { timezoneId: "UTC" });
  const amounts = async () => (await page.locator("#ladder b").allInnerTexts()).join(" ");
  assert.equal(await amounts(), "+29 +30 +1 +2 +3 +4 +5");

  await page.getByRole("button", { name: "Check in" }).click();

  await assertText(page.locator("#next-reward"), "Tomorrow pays 30 points.");
  assert.equal(await amounts(), "+30 +1 +2 +3 +4 +5 +6");
});

for (const [freezes, prize] of [
  [1, "10 points and 1 freeze"],
  [2, "10 points"],
]) {
  test(`with ${freezes} of 2 freezes, a milestone promises and gives ${prize}`, async (t) => {
    const config = '[[rewards.milestones]]\nkey = "first"\nkind = "streak"\ndays = 1\npoints = 9\nfreezes = 2';
    const server = await startServer(t, { config });
    await server.adjustWallet("ada", { freezes });
    const page = await openCalendar(t, server, "ada");
    await assertText(page.locator("#next-reward"), `Today pays ${prize}. It reaches the milestone “first”.`);

    await page.getByRole("button", { name: "Check in" }).click();

    await assertText(page.locator("#notice"), `Checked in. You reached the milestone “first”. You earned ${prize}.`);
  });
}

test("large amounts stay whole on a phone", async (t) => {
  const server = await startServer(t, { config: "[rewards]\nladder = [1000, 2500000]" });
  await server.adjustWallet("ada", { points: 2_000_000_000, makeUpCards: 2_000_000_000 });
  const page = await openCalendar(t, server, "ada", { viewport: SCREENS.phone });

  const broken = await page.locator("#ladder b, .wallet dd").evaluateAll((amounts) =>
    amounts.flatMap((amount) => {
      const text = document.createRange();
      text.selectNodeContents(amount);
      const lines = text.getClientRects();
      const fits = lines.length === 1 && lines[0].width <= amount.parentElement.offsetWidth + 1;
      return fits ? [] : [amount.textContent];
    }),
  );

  assert.deepEqual(broken, []);
  await assertText(page.locator("#ladder b").first(), "+1,000");
  await assertAccessible(page);
});

test("a ladder that repeats shows its rungs, a boost is named, and both end with the programme", async (t) => {
  const config = `
    [programmes.default]
    to = 2026-06-18
    [programmes.default.rewards]
    ladder = [1, 2, 30]
    after_ladder = "repeat"
    boosts = [{ key = "summer", percent = 200 }]`;
  const server = await startServer(t, { config, at: "2026-06-15T12:00:00Z" });
  const days = [11, 12, 13, 14].map((day) => [`2026-06-${day}`, "SIGNED"]);
  server.importHistory("ada", Object.fromEntries(days));

  const page = await openCalendar(t, server, "ada", { timezoneId: "UTC" });

  await assertText(page.locator("#next-reward"), "Today pays 4 points. That includes the boost “summer”.");
  assert.deepEqual(await page.locator("#ladder li").allTextContents(), ["Day 2+2", "Day 3+30", "Day 1+1", "Day 2+2"]);
});
