import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, assertText, SCREENS } from "./support/browser.js";
import { findDay, openCalendar, REWARDS } from "./support/calendar.js";
import { startServer } from "./support/server.js";

for (const [screen, viewport] of Object.entries(SCREENS)) {
  for (const [colorScheme, locale] of [
    ["light", "en-US"],
    ["dark", "zh-CN"],
  ]) {
    test(`axe finds nothing on a ${screen}, in ${colorScheme} and ${locale}`, async (t) => {
      const server = await startServer(t, { config: REWARDS });
      const user = "a-long-id-".repeat(12);
      server.importHistory(user, { 1: "SIGNED", 2: "FROZEN", 3: "MADE_UP" });
      await server.adjustWallet(user, { makeUpCards: 1 });
      const page = await openCalendar(t, server, user, { viewport, colorScheme, locale });
      await assertAccessible(page);

      await page.locator("#check-in").click();
      await assertText(page.locator("#streak"), "3");
      const missed = await findDay(page, 4);
      await assertAccessible(page);

      await missed.click();
      await assertAccessible(page);

      await page.keyboard.press("Escape");
      await page.locator("#forget-token").click();
      await page.locator("#token-form").waitFor();
      await assertAccessible(page);
      assert.deepEqual(page.faults, []);
    });
  }
}
