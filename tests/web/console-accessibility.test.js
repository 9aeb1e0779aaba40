import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, SCREENS } from "./support/browser.js";
import { checkIn, openConsole, visit } from "./support/console.js";
import { daysAgo, startServer } from "./support/server.js";

// The names are Chinese, so that any English on a Chinese page is the console's own.
const CONFIG = `
[programmes.default]
boards = ["streak", "month_days"]
rewards.milestones = [{ key = "一周", kind = "streak", days = 7, points = 50 }]
rewards.boosts = [{ key = "会员", percent = 150 }]

[programmes.gym]
name = "健身"
streak.days_a_week = 3
`;
const USER = "0123456789".repeat(12);

/** Each screen, with the buttons that open its dialogs. */
const TOUR = [
  [{ view: "overview" }, []],
  [{ view: "user" }, []],
  [{ view: "user", id: USER }, ["adjust", "set-tier", "block", "mend", "pause", "revoke"]],
  [{ view: "programmes" }, ["excuse"]],
  [{ view: "programmes", key: "default" }, []],
];

async function assertReadable(page, locale) {
  await assertAccessible(page);
  if (locale !== "zh-CN") return;
  const text = await page.locator("body").innerText();
  const names = /daybit|English|default|Etc\/GMT|vip/g;
  assert.deepEqual(text.replace(names, "").match(/[a-z]{4,}/gi), null);
}

for (const [screen, colorScheme, locale] of [
  ["phone", "light", "en-US"],
  ["phone", "dark", "zh-CN"],
  ["desktop", "dark", "en-US"],
  ["desktop", "light", "zh-CN"],
]) {
  test(`axe finds nothing in the console on a ${screen}, in ${colorScheme} and ${locale}`, async (t) => {
    const server = await startServer(t, { config: CONFIG });
    await checkIn(server, USER, [4, 3, 1].map(daysAgo));
    const page = await openConsole(t, server, "admin", {}, { viewport: SCREENS[screen], colorScheme, locale });
    for (const [place, buttons] of TOUR) {
      await visit(page, place);
      await page.locator('[aria-busy="true"]').waitFor({ state: "detached" });
      await assertReadable(page, locale);
      for (const id of buttons) {
        await page.locator(`#${id}`).click();
        await assertReadable(page, locale);
        await page.keyboard.press("Escape");
        await page.locator(`#${id}:focus`).waitFor();
      }
    }
    await page.locator('[name="rewards.ladder"]').fill("5, 10");
    await page.locator("#save").click();
    await page.locator("dialog .chart").waitFor();
    await assertReadable(page, locale);
    assert.deepEqual(page.faults, []);
  });
}
