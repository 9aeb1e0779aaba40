import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, assertText, newPage, SCREENS } from "./support/browser.js";
import { daysAgo, startServer } from "./support/server.js";

async function openReport(t, server, ...flags) {
  const page = await newPage(t, { viewport: SCREENS.phone });
  await page.setContent(server.run(["report", "--format", "html", ...flags]));
  return page;
}

test("retention bars show on a phone, and a month that has ended has no caveats", async (t) => {
  const server = await startServer(t);
  const rows = Array.from({ length: 1200 }, (_, user) =>
    ["01", "02", "08"].map((day) => `${user},2024-02-${day}`),
  );
  server.run(["import", "-"], ["user_id,date", ...rows.flat()].join("\n"));

  const page = await openReport(t, server, "--month", "2024-02");

  const row = page.getByRole("row", { name: "Day 7 100.0% (1,200 of 1,200)" });
  assert.ok((await row.locator(".bar div").boundingBox()).width > 80);
  assert.doesNotMatch(await page.locator("main").innerText(), /so far|leaves out|--month/);
  await assertAccessible(page);
});

test("an unfinished month is marked, and day 7 says whom it leaves out", async (t) => {
  const server = await startServer(t);
  server.importHistory("ada", { 0: "SIGNED" });
  const month = daysAgo(0).slice(0, 7);

  const page = await openReport(t, server);

  await assertText(page.locator("h1"), `Check-ins in ${month} so far`);
  await page.getByRole("row", { name: `${month} so far 1` }).waitFor();
  const note = /Day 7 leaves out 1 new user whose day 7 has not ended\./;
  await assertText(page.locator("main"), note);
  assert.match(server.run(["report"]), note);
  await assertAccessible(page);
});

test("an empty month names the latest one that has check-ins", async (t) => {
  const server = await startServer(t);
  server.run(["import", "-"], "user_id,date\nada,2024-02-01");
  const advised = async (month) => (await openReport(t, server, "--month", month)).locator("main");

  await assertText(await advised("2024-05"), /Nobody checked in\..* pass --month 2024-02/);
  await assertText(await advised("2024-01"), /Nobody checked in\..* pass --month YYYY-MM/);
});
