import assert from "node:assert/strict";
import { test } from "node:test";
import { assertText, SCREENS } from "./support/browser.js";
import { findDay, offerMakeUp, openCalendar, REWARDS, settled, statusOf } from "./support/calendar.js";
import { daysAgo, startServer } from "./support/server.js";

/** Yesterday is the one gap in a run of two. */
async function openWithGap(t, wallet, { config = REWARDS, ...options } = {}) {
  const server = await startServer(t, { config });
  server.importHistory("ada", { 0: "SIGNED", 2: "SIGNED" });
  await server.adjustWallet("ada", wallet);
  return { server, page: await openCalendar(t, server, "ada", options) };
}

async function openDialog(t, wallet) {
  const { server, page } = await openWithGap(t, wallet);
  return { server, page, confirm: await offerMakeUp(page, 1), terms: page.locator("#make-up-terms") };
}

test("a card pays for a make-up, which mends the streak", async (t) => {
  const { page, confirm, terms } = await openDialog(t, { makeUpCards: 2, points: 500 });
  await assertText(terms, "It costs 1 make-up card. You have 2 make-up cards.");

  await confirm.click();

  await assertText(page.locator("#streak"), "3");
  await assertText(page.locator("#cards"), "1");
  await assertText(page.locator("#points"), "500");
  assert.equal(await statusOf(page, 1), "MADE_UP");
  assert.deepEqual(page.faults, []);
});

test("points pay when there is no card, and only after a yes", async (t) => {
  const { server, page, confirm, terms } = await openDialog(t, { points: 130 });
  await assertText(terms, "It costs 100 points. You have 130 points.");
  await page.getByRole("button", { name: "Cancel" }).click();
  await (await findDay(page, 1)).click();
  assert.deepEqual(await server.read("ada", "wallet { points }"), { wallet: { points: 130 } });

  await confirm.click();

  await assertText(page.locator("#notice"), /^Made up .* for 100 points\.$/);
  await assertText(page.locator("#points"), "30");
});

for (const [name, config, explanation] of [
  ["too few points", REWARDS, /or 100 points\. You have no card and 99 points/],
  ["no card where only cards pay", "", /costs a card, and you have none/],
]) {
  test(`a wallet with ${name} is offered nothing, and told why`, async (t) => {
    const { page } = await openWithGap(t, { points: 99 }, { config });
    await assertText(await findDay(page, 1), /Missed$/);
    await assertText(page.locator("#make-ups-left"), explanation);
    assert.equal(await page.locator("#days button").count(), 0);
  });
}

test("the server's refusal is explained", async (t) => {
  const { server, page, confirm } = await openDialog(t, { makeUpCards: 1 });
  await server.adjustWallet("ada", { makeUpCards: -1 });

  await confirm.click();

  await assertText(page.locator("#notice"), /no longer pay the price shown\. Nothing was spent/);
  assert.equal(await statusOf(page, 1), "MISSED");
});

test("a new user's earlier days are neither missed nor on offer", async (t) => {
  const page = await openCalendar(t, await startServer(t, { config: REWARDS }), "ada");
  await assertText(await findDay(page, 1), /Before your first check-in$/);
  assert.doesNotMatch(await page.locator("#calendar").innerText(), /Missed|made up|make-ups? (left|costs)/);
});

test("the second tap of a double tap does not answer the dialog", async (t) => {
  const phone = { viewport: SCREENS.phone, hasTouch: true };
  const { server, page } = await openWithGap(t, { makeUpCards: 1 }, phone);
  const day = await findDay(page, 1);
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  const confirm = page.getByRole("dialog").getByRole("button", { name: "Make up" });

  await day.tap();
  await page.clock.runFor(300);
  await confirm.tap({ force: true });

  assert.ok(await confirm.isVisible());
  assert.deepEqual(await server.read("ada", "wallet { makeUpCards }"), { wallet: { makeUpCards: 1 } });
  await page.clock.resume();
  await confirm.tap();
  await assertText(page.locator("#cards"), "0");
});

test("the focus returns to the day, also if the month was redrawn under the dialog", async (t) => {
  const { server, page } = await openDialog(t, { makeUpCards: 1 });
  await server.adjustWallet("ada", { points: 5 });
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await assertText(page.locator("#points"), "5");

  await page.keyboard.press("Escape");

  await assertText(page.locator(":focus"), /Can be made up$/);
  assert.equal(await page.locator(":focus").getAttribute("data-date"), daysAgo(1));
});

test("a make-up says what its milestone really gave, apart from its price", async (t) => {
  const config = `${REWARDS}\n[[rewards.milestones]]\nkey = "three"\nkind = "streak"\ndays = 3\npoints = 30\nfreezes = 1`;
  const { page } = await openWithGap(t, { points: 100, freezes: 2 }, { config });

  await (await offerMakeUp(page, 1)).click();

  await assertText(page.locator("#notice"), /for 100 points\. You reached the milestone “three”\. You earned 30 points\.$/);
  await settled(page);
  await assertText(page.locator("#points"), "30");
});

test("with one card and two tabs, the second make-up is refused and takes no points", async (t) => {
  const { server, page, confirm, terms } = await openDialog(t, { makeUpCards: 1, points: 500 });
  const other = await openCalendar(t, server, "ada");
  await (await offerMakeUp(other, 3)).click();
  await assertText(other.locator("#cards"), "0");
  await assertText(terms, /^It costs 1 make-up card\./);

  await confirm.click();

  await assertText(page.locator("#notice"), /Nothing was spent\.$/);
  assert.deepEqual(await server.read("ada", "wallet { points }"), { wallet: { points: 500 } });
});
