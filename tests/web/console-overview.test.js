import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { assertAccessible, assertText, SCREENS } from "./support/browser.js";
import { checkIn, figure, openConsole } from "./support/console.js";
import { daysAgo, startServer } from "./support/server.js";

const cardOf = (page, name) => page.locator("section", { has: page.getByRole("heading", { name }) });
const cellsOf = (rows) => rows.evaluateAll((all) => all.map((row) => [...row.children].map((cell) => cell.textContent)));

test("it shows each programme's check-ins and boards", async (t) => {
  const config = '[programmes.default]\nboards = ["streak"]\n[programmes.gym]\nname = "Gym"';
  const server = await startServer(t, { config });
  await checkIn(server, "ada", [90, 89, 1, 0].map(daysAgo));
  await checkIn(server, "bo", [daysAgo(0)]);
  await server.asService('mutation { updateUser(userId: "bo", boardName: "Bo B.") { __typename } }');
  const page = await openConsole(t, server, "support");

  const daily = cardOf(page, "Daily check-in");
  assert.deepEqual(await daily.locator("dd").allInnerTexts(), ["2", "1", "4"]);
  const heights = await daily.locator(".bars span").evaluateAll((bars) => bars.map((bar) => bar.style.getPropertyValue("--height")));
  assert.deepEqual(heights, ["50%", ...Array(87).fill("0%"), "50%", "100%"]);
  await daily.getByText("Show the figures").click();
  await assertText(daily.getByRole("cell").last(), "2");
  await assertText(figure(cardOf(page, "Gym"), "Last 90 days"), "0");

  assert.deepEqual(await cellsOf(daily.getByRole("listitem")), [["1", "ada", "2"], ["2", "Bo B.", "1"]]);
  await page.getByRole("link", { name: "Bo B." }).click();
  await assertText(page.locator("#screen-title"), "bo");
});

/** A webhook's endpoint, which answers 500 at /broken and 204 elsewhere. */
async function startEndpoint(t) {
  const endpoint = createServer(({ url }, response) => response.writeHead(url === "/broken" ? 500 : 204).end());
  await once(endpoint.listen(0, "127.0.0.1"), "listening");
  t.after(() => endpoint.close().closeAllConnections());
  return `http://127.0.0.1:${endpoint.address().port}`;
}

test("an admin sees each consumer's backlog and each webhook's state", { timeout: 120_000 }, async (t) => {
  const origin = await startEndpoint(t);
  const webhook = (name) => `[[webhooks]]\nname = "${name}"\nurl = "${origin}/${name}"\nsecret_env = "HOOK_SECRET"\n`;
  const env = { HOOK_SECRET: `whsec_${randomBytes(32).toString("base64")}` };
  const server = await startServer(t, { config: webhook("broken") + webhook("coupons"), env });
  await server.asService('mutation { createEventConsumer(name: "warehouse") { __typename } }');
  await checkIn(server, "ada", [1, 0].map(daysAgo));
  for (;;) {
    const { eventConsumers } = await server.asService("{ eventConsumers { pending webhook { lastError } } }");
    const [broken, coupons] = eventConsumers;
    if (broken.webhook.lastError && coupons.pending === 0) break;
    await setTimeout(100, null, { signal: t.signal });
  }

  const page = await openConsole(t, server, "admin", {}, { viewport: SCREENS.phone });
  const [broken, ...others] = await cellsOf(cardOf(page, "Connected systems").locator("tbody tr"));
  assert.match(broken.join(" | "), /^broken \| 2 \| Webhook is failingSince .*500/);
  assert.deepEqual(others, [
    ["coupons", "0", "Webhook has no failures"],
    ["warehouse", "2", "Fetches its own"],
  ]);
  await assertAccessible(page);
});
