import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, assertText } from "./support/browser.js";
import { holdNext } from "./support/calendar.js";
import {
  checkIn,
  confirm,
  confirmButton,
  figure,
  fill,
  HOSTILE,
  loseNextReply,
  openConsole,
  openDialog,
} from "./support/console.js";
import { startServer } from "./support/server.js";

const ADA = { view: "user", id: "ada" };
const june = (...days) => days.map((day) => `2026-06-${String(day).padStart(2, "0")}`);

/** On 20 June. Ada has 3 points from the 16th and 17th, and 1 from the 19th. */
async function openAda(t, role, config = "") {
  const server = await startServer(t, { at: "2026-06-20T12:00:00Z", config });
  await checkIn(server, "ada", june(16, 17, 19));
  return { server, page: await openConsole(t, server, role, ADA, { timezoneId: "UTC" }) };
}

async function entriesOf(server, kind) {
  const fields = `ledger(kinds: [${kind}]) { nodes { actor reason } }`;
  return (await server.read("ada", fields)).ledger.nodes;
}

const statusOf = (page, date) => page.locator(`[data-date="${date}"]`).getAttribute("data-status");

test("support finds a user and mends a day, by keyboard alone", async (t) => {
  const server = await startServer(t, { at: "2026-06-20T12:00:00Z" });
  await checkIn(server, "ada", june(16, 17, 19));
  const page = await openConsole(t, server, "support", { view: "user" });
  await page.keyboard.press("Tab");
  await page.keyboard.type("ada\n");
  await assertText(page.locator("#screen-title:focus"), "ada");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");

  const dialog = page.getByRole("dialog", { name: "Mend a day" });
  await assertText(dialog.locator(".plan"), /Thursday, June 18, 2026 will count as checked in/);
  await dialog.getByLabel("Reason").press("Enter");
  assert.equal(await dialog.getByLabel("Reason").evaluate((input) => input.validity.valid), false);
  await page.keyboard.type("app was down\n");

  await assertText(figure(page, "Current streak"), "4 days");
  await assertText(page.locator("#notice"), "Thursday, June 18, 2026 is mended. Their wallet is unchanged.");
  await assertText(page.locator(":focus"), "Mend a day…");
  await assertText(page.locator("#ledger li").first(), /Made up · Jun 18, 2026\s+by sam\s+app was down/);
  assert.deepEqual(await entriesOf(server, "MADE_UP"), [{ actor: "sam", reason: "app was down" }]);
});

test("a missed day is mended from the calendar, and a refusal keeps the dialog open", async (t) => {
  const { page } = await openAda(t, "support");
  await page.getByRole("button", { name: "Previous month" }).click();
  await assertText(page.locator("#month-name"), "May 2026");
  const dialog = await openDialog(page, /May 30/, { Reason: "asked" });
  assert.equal(await dialog.getByLabel("Date").inputValue(), "2026-05-30");

  await fill(dialog, { Date: "2026-06-17" });
  await confirmButton(dialog).click();
  await assertText(dialog.getByRole("alert"), "That day is checked in already.");
  await fill(dialog, { Date: "2026-05-31" });
  await confirm(dialog);
  assert.equal(await statusOf(page, "2026-05-31"), "MADE_UP");
});

test("support pauses days, past ones too, and ends a pause", async (t) => {
  const { server, page } = await openAda(t, "support");
  const dialog = await openDialog(page, "Pause…", { "First day": "2026-06-18", "Last day": "2026-06-01" });
  await assertText(dialog.locator(".plan"), "The last day is before the first.");
  await fill(dialog, { "Last day": "2026-06-25", Reason: "in hospital" });
  await assertText(dialog.locator(".plan"), /8 days will be excused: Jun 18, 2026 – Jun 25, 2026/);
  await confirm(dialog);
  await assertText(figure(page, "Current streak"), "3 days");
  assert.deepEqual(await entriesOf(server, "SETTINGS_CHANGED"), [{ actor: "sam", reason: "in hospital" }]);

  await confirm(await openDialog(page, "End pause…"));
  const { standing } = await server.read("ada", "standing { pauses { to } }");
  assert.deepEqual(standing.pauses, [{ to: "2026-06-20" }]);
  await assertText(page.locator("#ledger"), /Pause ended.*Paused: Jun 18, 2026 – Jun 25, 2026/s);
});

test("an admin revokes, sets a tier, blocks and unblocks", async (t) => {
  const { server, page } = await openAda(t, "admin");
  await confirm(await openDialog(page, "Revoke…", { "First day": "2026-06-17", "Last day": "2026-06-19", Reason: "a bot" }));
  await assertText(page.locator("#notice"), "Revoked 2 check-ins. Their wallet changed by −3 points.");
  assert.equal(await statusOf(page, "2026-06-17"), "REVOKED");

  await confirm(await openDialog(page, "Set tier…", { Tier: "vip", Reason: "paid" }));
  await confirm(await openDialog(page, "Block…", { Reason: "a bot" }));
  assert.deepEqual(await server.read("ada", "tier blocked"), { tier: "vip", blocked: true });
  assert.equal(await page.getByRole("button", { name: "Mend a day…" }).count(), 0);

  await confirm(await openDialog(page, "Unblock…", { Reason: "not a bot" }));
  await confirm(await openDialog(page, "Set tier…", { Tier: "", Reason: "lapsed" }));
  assert.deepEqual(await server.read("ada", "tier blocked"), { tier: null, blocked: false });
  await assertText(page.locator("#ledger"), /Tier removed.*Unblocked.*Blocked.*Tier set to vip.*Check-in revoked/s);
});

test("an adjustment that is refused can be corrected", async (t) => {
  const { page } = await openAda(t, "admin");
  const dialog = await openDialog(page, "Adjust wallet…", { Reason: "sorry" });
  for (const [values, refusal] of [
    [{}, /Type an amount/],
    [{ Points: -5 }, /do not have that much/],
    [{ Points: -4, Freezes: 3 }, /The limit here is 2 freezes/],
  ]) {
    await fill(dialog, values);
    await confirmButton(dialog).click();
    await assertText(dialog.getByRole("alert"), refusal);
  }
  await fill(dialog, { Freezes: 2, "Make-up cards": 1 });
  await assertText(dialog.locator(".plan"), "Their wallet will change by −4 points, +2 freezes, and +1 make-up card.");
  await confirm(dialog);
  assert.deepEqual(await page.locator("#profile .figures dd").allInnerTexts(), ["0", "2", "1"]);
});

test("pressing twice, or losing the reply, pays once", async (t) => {
  const { server, page } = await openAda(t, "admin");
  const gift = { Points: 100, Reason: "sorry" };
  const held = await holdNext(page, "mutation Adjust");
  const dialog = await openDialog(page, "Adjust wallet…", gift);
  await confirmButton(dialog).dblclick();
  await page.keyboard.press("Enter");
  await assertText(dialog.getByRole("alert"), "Saving…");
  assert.equal(await dialog.getByLabel("Points").isEditable(), false);
  await (await held.route).continue();
  await assertText(figure(page, "Points"), "104");

  await loseNextReply(page, "mutation Adjust");
  await confirm(await openDialog(page, "Adjust wallet…", gift));
  await assertText(figure(page, "Points"), "204");
  assert.equal((await entriesOf(server, "WALLET_ADJUSTED")).length, 2);
});

test("a mend or a revocation whose reply is lost is reported as it happened", async (t) => {
  const { page } = await openAda(t, "admin");
  await loseNextReply(page, "mutation Mend");
  await confirm(await openDialog(page, "Mend a day…", { Reason: "asked" }));
  await assertText(page.locator("#notice"), /June 18, 2026 is mended/);
  await loseNextReply(page, "mutation Revoke");
  await confirm(await openDialog(page, "Revoke…", { "First day": "2026-06-16", "Last day": "2026-06-16", Reason: "a bot" }));
  await assertText(page.locator("#notice"), "Revoked 1 check-in. Their wallet changed by −1 point.");
});

test("closing a dialog before the answer says that the write may have been saved", async (t) => {
  const { page } = await openAda(t, "admin");
  const held = await holdNext(page, "mutation Adjust");
  await confirmButton(await openDialog(page, "Adjust wallet…", { Points: 100, Reason: "sorry" })).click();
  await (await held.route).fetch();
  await page.keyboard.press("Escape");
  await assertText(page.locator("#notice"), /It may have been saved/);
  await assertText(figure(page, "Points"), "104");
});

test("an action is for the programme that is shown", async (t) => {
  const { server, page } = await openAda(t, "support", '[programmes.gym]\nname = "Gym"\nstreak.days_a_week = 3');
  await page.getByLabel("Programme").press("ArrowDown");
  await assertText(figure(page, "Current streak"), "0 weeks");
  assert.equal(await page.locator(":focus").getAttribute("name"), "programme");
  await confirm(await openDialog(page, /June 18/, { Reason: "forgot the card" }));
  await assertText(figure(page, "This week"), "1 day");
  assert.deepEqual(await server.read("ada", 'signed(date: "2026-06-18")'), { signed: false });
});

test("the history goes back a page at a time", async (t) => {
  const { server, page } = await openAda(t, "read");
  await checkIn(server, "ada", Array.from({ length: 22 }, (_, day) => `2026-05-${day + 10}`));
  await page.getByRole("button", { name: "Find" }).click();
  const older = page.getByRole("button", { name: "Show older" });
  await older.waitFor();
  assert.equal(await page.locator("#ledger li").count(), 20);
  await older.evaluate((button) => [button.click(), button.click()]);
  await older.waitFor({ state: "hidden" });
  assert.equal(await page.locator("#ledger li").count(), 25);
});

test("ids, names and reasons stay text", async (t) => {
  const config = `[programmes.default]\nname = ${JSON.stringify(HOSTILE)}\nboards = ["streak"]`;
  const server = await startServer(t, { config });
  await server.asService(
    `mutation($text: String!, $id: ID!) {
      checkIn(userId: $id) { status }
      updateUser(userId: $id, boardName: $text) { __typename }
      createEventConsumer(name: $text) { __typename }
    }`,
    { text: HOSTILE, id: HOSTILE },
  );
  const page = await openConsole(t, server, "admin");
  const texts = (selector) => page.locator(`${selector} bdi`).allTextContents();
  assert.deepEqual(await texts("#screen"), [HOSTILE, HOSTILE, HOSTILE]);

  await page.locator(".boards a").click();
  const dialog = await openDialog(page, "Set tier…", { Tier: HOSTILE, Reason: HOSTILE });
  assert.deepEqual(await texts("dialog"), [HOSTILE]);
  await confirm(dialog);
  assert.deepEqual(await texts("#profile"), [HOSTILE, HOSTILE, HOSTILE]);
  assert.deepEqual(await texts("#ledger li:first-child"), [HOSTILE, "sam", HOSTILE]);
  assert.equal(await page.locator("img").count(), 0);
  await assertAccessible(page);
  assert.deepEqual(page.faults, []);
});
