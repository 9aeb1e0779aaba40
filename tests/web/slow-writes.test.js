import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, assertText } from "./support/browser.js";
import { holdNext, offerMakeUp, openCalendar, REWARDS, settled } from "./support/calendar.js";
import { startServer } from "./support/server.js";

test("a slow check-in shows that it is under way", async (t) => {
  const page = await openCalendar(t, await startServer(t), "ada");
  const held = await holdNext(page, "mutation CheckIn");

  await page.getByRole("button", { name: "Check in" }).click();

  assert.ok(await page.getByRole("button", { name: "Checking in…" }).isDisabled());
  await assertText(page.locator("#notice"), "Saving…");
  await assertAccessible(page);
  await (await held.route).continue();
  await assertText(page.locator("#notice"), "Checked in. You earned 1 point.");
});

test("a make-up whose reply is lost is paid once, and the page says so", async (t) => {
  const server = await startServer(t, { config: REWARDS });
  await server.adjustWallet("ada", { points: 250 });
  const page = await openCalendar(t, server, "ada");
  const first = await holdNext(page, "mutation MakeUp");
  await (await offerMakeUp(page, 1)).click();
  const lost = await first.route;
  const second = await holdNext(page, "mutation MakeUp");

  await lost.fetch();
  await lost.abort();

  await assertText(page.locator("#notice"), /^No answer yet/);
  await (await second.route).continue();
  await assertText(page.locator("#notice"), /^Made up .* for 100 points\.$/);
  await assertText(page.locator("#points"), "150");
});

for (const [ending, finish] of Object.entries({
  "is answered": (route) => route.continue(),
  "fails": (route) => route.abort(),
})) {
  test(`a check-in that ${ending} after its user signed out leaves nothing for the next`, async (t) => {
    const server = await startServer(t);
    server.importHistory("bob", { 1: "SIGNED" });
    const page = await openCalendar(t, server, "ada");
    await page.clock.install();
    const held = await holdNext(page, "mutation CheckIn");
    await page.getByRole("button", { name: "Check in" }).click();
    const route = await held.route;
    await page.getByRole("button", { name: "Sign out" }).click();
    await page.getByRole("textbox", { name: "Token" }).fill(server.token("bob"));
    await page.keyboard.press("Enter");
    await assertText(page.locator("#user"), "bob");
    const sent = [];
    page.on("request", (request) => sent.push(request.postData()));

    await finish(route);
    await (await route.request().response())?.finished();
    await page.clock.runFor(5_000);

    assert.equal(await page.locator("#notice").innerText(), "");
    assert.deepEqual(sent, []);
    assert.deepEqual(await server.read("bob", "signed hasTimeZone"), { signed: false, hasTimeZone: false });
    await page.getByRole("button", { name: "Check in" }).click();
    await assertText(page.locator("#notice"), /^Checked in\./);
    await settled(page);
    await assertText(page.locator("#streak"), "2");
  });
}
