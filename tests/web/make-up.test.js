import assert from "node:assert/strict";
import { test } from "node:test";
import { assertText } from "./support/browser.js";
import { findDay, openCalendar, REWARDS, statusOf } from "./support/calendar.js";
import { startServer } from "./support/server.js";

/** Opens the dialog for yesterday, the one gap in a run of two. */
async function offerMakeUp(t, wallet, config = REWARDS) {
  const server = await startServer(t, { config });
  server.importHistory("ada", { 0: "SIGNED", 2: "SIGNED" });
  await server.adjustWallet("ada", wallet);
  const page = await openCalendar(t, server, "ada");
  await (await findDay(page, 1)).click();
  const confirm = page.getByRole("dialog").getByRole("button", { name: "Make up" });
  return { server, page, confirm, terms: page.locator("#make-up-terms") };
}

test("a card pays for a make-up, which mends the streak", async (t) => {
  const { page, confirm, terms } = await offerMakeUp(t, { makeUpCards: 2, points: 500 });
  await assertText(terms, "It costs 1 make-up card. You have 2 make-up cards.");

  await confirm.click();

  await assertText(page.locator("#streak"), "3");
  await assertText(page.locator("#cards"), "1");
  await assertText(page.locator("#points"), "500");
  assert.equal(await statusOf(page, 1), "MADE_UP");
  assert.deepEqual(page.faults, []);
});

test("points pay when there is no card, and only after a yes", async (t) => {
  const { server, page, confirm, terms } = await offerMakeUp(t, { points: 130 });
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
  ["no card where only cards pay", "", /a make-up card, and you have none/],
]) {
  test(`a wallet with ${name} is told why it cannot pay`, async (t) => {
    const { confirm, terms } = await offerMakeUp(t, { points: 99 }, config);
    await assertText(terms, explanation);
    assert.equal(await confirm.count(), 0);
  });
}

test("the server's refusal is explained", async (t) => {
  const { server, page, confirm } = await offerMakeUp(t, { makeUpCards: 1 });
  await server.adjustWallet("ada", { makeUpCards: -1 });

  await confirm.click();

  await assertText(page.locator("#notice"), /cannot pay for a make-up\. Nothing was spent/);
  assert.equal(await statusOf(page, 1), "MISSED");
});
