import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, assertText, SCREENS } from "./support/browser.js";
import { offerMakeUp, openCalendar, REWARDS, settled } from "./support/calendar.js";
import { startServer } from "./support/server.js";

test("the history lists what was really paid and spent, and no imported day", async (t) => {
  const server = await startServer(t, { config: REWARDS });
  server.importHistory("ada", { 1: "SIGNED", 3: "SIGNED" });
  for (let gift = 0; gift < 8; gift++) await server.adjustWallet("ada", { points: 20 });
  const page = await openCalendar(t, server, "ada", { viewport: SCREENS.phone });
  const amounts = () => page.locator("#history-entries b").allInnerTexts();

  await page.getByRole("button", { name: "Check in" }).click();
  await assertText(page.locator("#points"), "162");
  await settled(page);
  await (await offerMakeUp(page, 2)).click();

  await assertText(page.locator("#history-entries li").first(), /^Make-up[^]*Balance 62$/);
  assert.deepEqual(await amounts(), ["−100 points", "+2 points", ...Array(6).fill("+20 points")]);
  await assertAccessible(page);

  await page.getByRole("button", { name: "Show more" }).click();

  await assertText(page.locator(":focus"), "Points history");
  assert.equal((await amounts()).length, 10);
});

test("a server with no ledger has a calendar with no history", async (t) => {
  const page = await openCalendar(t, await startServer(t, { config: "[ledger]\nenabled = false" }), "ada");
  assert.ok(await page.locator("#history").isHidden());
  assert.ok(await page.getByRole("button", { name: "Check in" }).isEnabled());
});
