import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, assertText } from "./support/browser.js";
import {
  checkIn,
  confirm,
  confirmButton,
  drawn,
  figure,
  fill,
  HOSTILE,
  loseNextReply,
  openConsole,
  openDialog,
  readProgramme,
  saveProgramme,
  visit,
} from "./support/console.js";
import { startServer } from "./support/server.js";

const LIST = { view: "programmes" };
const SHOP = { view: "programmes", key: "shop" };
const LADDER = "Points for each step";

async function open(t, place, shop = { name: "Shop", rewards: { ladder: [10] } }) {
  const server = await startServer(t, { at: "2026-06-01T09:00:00Z" });
  await saveProgramme(server, "shop", shop);
  return { server, page: await openConsole(t, server, "admin", place, { timezoneId: "UTC" }) };
}

const save = async (page) => confirm(await openDialog(page, "Review and save…"));
const definitionOf = async (server, key) => (await readProgramme(server, key, "definition")).definition;

async function addRow(page, name, values) {
  await page.getByRole("button", { name }).click();
  await fill(page.locator(".rows li:focus-within"), values);
}

test("a new programme can be given every setting", async (t) => {
  const { server, page } = await open(t, LIST);
  await page.getByRole("button", { name: "New programme" }).click();
  await fill(page, {
    Name: HOSTILE, Key: "spring", "First day": "2026-07-01", "Last day": "2026-08-31", "Make up a day": false, Pause: true,
    "Daily goal": 20, Archived: true, "Weeks start on": { option: "Sun" }, Sun: true, Sat: true,
    [LADDER]: "5, 10 20，1000", "After the last step": { option: "Start again" },
    "Users move up a step": { option: "With every check-in" }, "Back to the first step each month": { option: "No" },
    "Most freezes a user can hold": 4, "Days back that can be made up": 7, "Make-ups a month": 1,
    "Price of a make-up, in points": 0, "Days a user can pause a year": 14,
    "Points this month": true, Streak: true, "Let users see each other's ids": true,
    "Hours of warning for a streak at risk": 4, "Tell your system when a streak ends": true,
  });
  await addRow(page, "Add a milestone", {
    "Milestone name": "week", Points: 50, Freezes: 1, "Make-up cards": 2, "Pay again at every multiple": true,
  });
  await addRow(page, "Add a milestone", { "Milestone name": "dropped" });
  await addRow(page, "Add a milestone", { "Milestone name": HOSTILE, "Reached by": { option: "Every day of a month" } });
  await page.getByRole("button", { name: "Remove" }).nth(1).click();
  await addRow(page, "Add a boost", {
    "Boost name": "vip", Percent: 150, "Only for the tier": "vip", From: "2026-07-02", Until: "2026-07-03",
  });
  await save(page);

  await assertText(page.locator("#notice"), "Saved as version 1.");
  const milestones = [
    { key: "week", kind: "streak", days: 7, repeat: true, points: 50, freezes: 1, make_up_cards: 2 },
    { key: HOSTILE, kind: "full_month", repeat: false, points: 0, freezes: 0, make_up_cards: 0 },
  ];
  const boosts = [{ key: "vip", percent: 150, tier: "vip", from: "2026-07-02", to: "2026-07-03" }];
  const definition = {
    name: HOSTILE, from: "2026-07-01", to: "2026-08-31", archived: true, user_may: ["check_in", "pause"], goal: 20,
    pause_days: 14, boards: ["streak", "month_points"], boards_show_ids: true,
    streak: { rest_weekdays: ["sat", "sun"], week_starts: "sun" },
    rewards: { ladder: [5, 10, 20, 1000], after_ladder: "repeat", reset: "never", count: "total", milestones, boosts },
    freezes: { max: 4 },
    make_up: { window_days: 7, per_month: 1, price: 0 },
    notices: { at_risk_hours: 4, streak_ended: true },
  };
  assert.deepEqual(await definitionOf(server, "spring"), definition);

  // One more edit leaves all the others as they are.
  await fill(page, { Archived: false });
  await save(page);
  assert.deepEqual(await definitionOf(server, "spring"), { ...definition, archived: false });
  assert.equal(await page.locator("img").count(), 0);
  assert.deepEqual(page.faults, []);
});

test("a new programme starts from the server's defaults, daily or weekly, under a free key", async (t) => {
  const { server, page } = await open(t, LIST);
  for (const [key, option, streak] of [["daily", "Every day", {}], ["weekly", "3 days a week", { days_a_week: 3 }]]) {
    await visit(page, { ...LIST, key: "" });
    await fill(page, { Name: "New", Key: "default", "How often to check in": { option } });
    assert.match(await page.getByLabel("Key").evaluate((input) => input.validationMessage), /exists already/);
    await fill(page, { Key: key });
    await save(page);
    await saveProgramme(server, `${key}-2`, { name: "New", streak });
    assert.deepEqual(await definitionOf(server, key), await definitionOf(server, `${key}-2`));
  }
  assert.equal(await page.getByLabel("Most freezes a user can hold").count(), 0);
  assert.equal(await page.getByLabel("Weeks start on").isDisabled(), true);
  assert.equal(await page.getByRole("option", { name: "Every day", exact: true }).count(), 0);
});

test("the chart follows the form before anything is saved, and a fault names its field", async (t) => {
  const { server, page } = await open(t, SHOP);
  const preview = page.locator("#preview");
  await assertText(figure(preview, "Points in 31 days"), "310");
  await addRow(page, "Add a milestone", { "Milestone name": "week", Points: 90 });
  await assertText(figure(preview, "Points in 31 days"), "400");
  await assertText(figure(preview, "Before your changes"), "310");
  assert.equal(await preview.locator(".stands-out").getAttribute("title"), "Jun 7, 2026: 100 ★ week");

  await fill(page, { [LADDER]: "1,000" });
  await assertText(preview, /once every field is filled in correctly/);
  await fill(page, { [LADDER]: "10", "Last day": "2026-05-01" });
  const fault = "Last day: Days that have begun anywhere cannot be opened or closed. The first that has not is Jun 2, 2026.";
  await assertText(preview.getByRole("alert"), fault);
  const dialog = await openDialog(page, "Review and save…");
  await confirmButton(dialog).click();
  await assertText(dialog.locator(".outcome"), fault);
  assert.deepEqual(await readProgramme(server, "shop", "version"), { version: 1 });
});

test("each of the server's faults that the form can cause is put in the reader's words", async (t) => {
  const { page } = await open(t, SHOP);
  const weekdays = Object.fromEntries(["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"].map((day) => [day, true]));
  await fill(page, {
    ...weekdays, Archived: true,
    "Users move up a step": { option: "With every check-in" }, "Back to the first step each month": { option: "No" },
  });
  await addRow(page, "Add a milestone", { "Milestone name": "一", "Reached by": { option: "Days in total" } });
  await addRow(page, "Add a milestone", { "Milestone name": "二", "How many": 32, "Reached by": { option: "Days in a month" } });
  await addRow(page, "Add a boost", { "Boost name": "三", From: "2026-07-02", Until: "2026-07-01" });
  await addRow(page, "Add a boost", { "Boost name": "三" });
  await page.getByRole("button", { name: "中文" }).click();
  await assertText(page.locator("#preview [role=alert]"), /^休息日：[^a-z]+升档方式：[^a-z]+不可能达到[^a-z]+名称相同。归档：[^a-z]+$/);
});

test("when someone else has saved first, it says so and loses neither's edits", async (t) => {
  const { server, page } = await open(t, SHOP);
  await fill(page, { Name: "Mine", "Make-ups a month": 9 });
  await saveProgramme(server, "shop", { name: "Theirs", rewards: { ladder: [20] } }, 1);
  await save(page);

  const conflict = page.locator("#conflict:focus");
  await assertText(conflict, /Someone else saved this programme first.*Version 2 .* lee.*Shop → Theirs.*10 → 20/s);
  await assertText(conflict, /saving will replace theirs with yours: Name\.$/);
  assert.deepEqual(await readProgramme(server, "shop", "name version"), { name: "Theirs", version: 2 });
  await assertAccessible(page);

  await save(page);
  const { name, make_up, rewards } = await definitionOf(server, "shop");
  assert.deepEqual([name, make_up.per_month, rewards.ladder], ["Mine", 9, [20]]);
  assert.equal(await page.locator("#conflict").count(), 0);
});

test("edits outlast a reload and another screen, until they are discarded", async (t) => {
  const { page } = await open(t, SHOP);
  await fill(page, { [LADDER]: "7, 8" });
  await visit(page, LIST);
  await page.getByText("Unsaved changes").waitFor();
  await page.goBack();
  await page.reload();
  await drawn(page);
  assert.equal(await page.getByLabel(LADDER).inputValue(), "7, 8");
  await confirm(await openDialog(page, "Discard…"));
  assert.equal(await page.getByLabel(LADDER).inputValue(), "10");
});

test("a save whose reply is lost makes one version, and an old version can be brought back", async (t) => {
  const { server, page } = await open(t, SHOP);
  await fill(page, { [LADDER]: "7, 8" });
  await loseNextReply(page, "mutation Save");
  await save(page);
  await assertText(page.locator("#notice"), "Saved as version 2.");
  await assertText(page.locator("#versions"), /^Version 2 .* sam\s+Points for each step\s*10 → 7, 8\s+Version 1 .* lee/);

  await page.getByRole("button", { name: "Put in the form" }).click();
  await page.getByText("Unsaved changes").waitFor();
  await save(page);
  const { version, definition } = await readProgramme(server, "shop", "version definition");
  assert.deepEqual([version, definition.rewards.ladder], [3, [10]]);
});

test("one dialog excuses a day for everyone, and days to come can be taken back", async (t) => {
  const { server, page } = await open(t, LIST);
  await checkIn(server, "ada", ["2026-05-29", "2026-05-31"]);
  const excuse = (values) => openDialog(page, "Excuse a day for everyone…", values);
  const dialog = await excuse({ "First day": "2026-05-30", "Last day": "2026-05-30", Reason: HOSTILE });
  await assertText(dialog.locator(".plan"), /Every user will be excused for 1 day: May 30, 2026/);
  await loseNextReply(page, "mutation Excuse");
  await confirm(dialog);
  assert.deepEqual(await server.read("ada", "streak { length }"), { streak: { length: 2 } });
  assert.deepEqual(await page.locator(".note bdi").allTextContents(), [HOSTILE, HOSTILE]);

  await confirm(await excuse({ Programme: { option: "Shop" }, "Last day": "2026-06-05", Reason: "Closed" }));
  await confirm(await openDialog(page, "Take back…"));
  const outage = { from: "2026-05-30", to: "2026-05-30" };
  const excusesOf = async (key) => (await readProgramme(server, key, "excuses { from to }")).excuses;
  assert.deepEqual(await excusesOf("shop"), [outage, { from: "2026-06-01", to: "2026-06-01" }]);
  assert.deepEqual(await excusesOf("default"), [outage]);
});
