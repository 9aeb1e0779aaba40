import { test } from "node:test";
import { assertText } from "./support/browser.js";
import { checkIn, openConsole, saveProgramme, visit } from "./support/console.js";
import { startServer } from "./support/server.js";

// The 1st is a Monday.
const june = (...days) => days.map((day) => `2026-06-${String(day).padStart(2, "0")}`);

async function assertExplained(page, id, programme, expected) {
  await visit(page, { view: "user", id, programme });
  await assertText(page.locator("#last-break p"), expected);
}

function revoke(server, id, programme, date) {
  return server.asService(`mutation {
    revokeCheckIns(userId: "${id}", programme: "${programme}", from: "${date}", to: "${date}", reason: "a bot") { dates }
  }`);
}

test("it says why a daily streak ended", async (t) => {
  const server = await startServer(t, { at: "2026-06-03T12:00:00Z", config: "[programmes.bare]\nfreezes.max = 0" });
  await checkIn(server, "frozen", june(1, 2, 3));
  await server.adjustWallet("frozen", { freezes: 2 });
  await server.restartAt("2026-06-10T12:00:00Z");
  await checkIn(server, "missed", june(5, 6, 8, 9));
  await checkIn(server, "missed", june(5, 9), "bare");
  await checkIn(server, "late-freeze", june(7, 9));
  await server.adjustWallet("late-freeze", { freezes: 1 });
  await checkIn(server, "revoked", june(6, 7, 8, 9));
  await revoke(server, "revoked", "default", "2026-06-08");
  await checkIn(server, "unbroken", june(9));
  const page = await openConsole(t, server, "support");

  const missed = "They did not check in that day, and no freeze covered it.";
  for (const [id, programme, ...sentences] of [
    ["missed", "default", "A streak of 2 days ended on Sunday, June 7, 2026.", missed, "They have no freeze left.",
      "It was the only day lost before their next check-in, on Monday, June 8, 2026."],
    ["missed", "bare", "A streak of 1 day ended on Saturday, June 6, 2026.", missed, "This programme has no freezes.",
      "They lost 2 more days before their next check-in, on Tuesday, June 9, 2026."],
    ["frozen", "default", "A streak of 3 days ended on Saturday, June 6, 2026.", missed,
      "Freezes had covered 2 days since their last check-in. They have no freeze left. They have not checked in since."],
    ["unbroken", "default", "No streak of theirs has ended in the last 12 months."],
  ]) {
    await assertExplained(page, id, programme, sentences.join(" "));
  }
  await assertExplained(page, "late-freeze", "default", /covered it. A freeze is used only as a day ends, so those they hold/);
  await assertExplained(page, "revoked", "default", /2 days ended on Monday, June 8, 2026. That day's check-in was revoked/);
  await assertExplained(page, "nobody", "default", /no check-in under this id/);
  await page.getByRole("button", { name: "中文" }).click();
  await assertExplained(page, "revoked", "default", /2 天的连签在2026年6月8日星期一中断。当天的签到被撤销了/);
});

test("it says why a weekly streak ended", async (t) => {
  const server = await startServer(t, { at: "2026-06-24T12:00:00Z" });
  const streak = { days_a_week: 3, week_starts: "sun" };
  await saveProgramme(server, "gym", { streak });
  await checkIn(server, "short", june(1, 2, 3, 7, 8, 13, 14, 20), "gym");
  await checkIn(server, "revoked", june(7, 8, 9, 14, 15, 16), "gym");
  await revoke(server, "revoked", "gym", "2026-06-15");
  await checkIn(server, "paused", june(7, 8, 9, 14), "gym");
  await server.asService('mutation { pause(userId: "paused", programme: "gym", from: "2026-06-19", to: "2026-06-20") { status } }');
  const page = await openConsole(t, server, "support");

  const ended = "A streak of 2 weeks ended when the week of Jun 14, 2026 – Jun 20, 2026 fell short.";
  await assertExplained(page, "short", "gym", `${ended} It has 2 check-ins, and the programme asks for 3 a week.`);
  await assertExplained(page, "revoked", "gym", /It has 2 check-ins, .* That leaves out 1 revoked check-in\.$/);
  await assertExplained(page, "paused", "gym", /It has 1 check-in, .* after allowing for 2 excused days\.$/);

  // That week is still judged by the old target, so the new one would be a false reason.
  await saveProgramme(server, "gym", { streak: { ...streak, days_a_week: 2 } }, 1);
  await assertExplained(page, "short", "gym", `${ended} It has 2 check-ins, fewer than the programme asked for at the time.`);
});
