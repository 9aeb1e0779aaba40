import assert from "node:assert/strict";
import { test } from "node:test";
import { startFirefox, startWebKit } from "./support/other-browsers.js";
import { startServer } from "./support/server.js";

for (const [name, start] of Object.entries({ Firefox: startFirefox, WebKit: startWebKit })) {
  test(`a check-in and a make-up work in ${name}`, async (t) => {
    const server = await startServer(t, { at: "2026-06-15T12:00:00Z" });
    server.importHistory("ada", { "2026-06-13": "SIGNED" });
    await server.adjustWallet("ada", { makeUpCards: 1 });
    const browser = await start(t);
    await browser.open(`${server.origin}/#token=${server.token("ada")}`);
    await browser.waitFor("#user", /^ada$/);

    await browser.click("#check-in");
    await browser.waitFor('[aria-busy="false"] #streak', /^1$/);
    await browser.click('[data-date="2026-06-14"]');
    await browser.click('#make-up:not(.opening) [value="yes"]');

    await browser.waitFor("#streak", /^3$/);
    assert.deepEqual(await server.read("ada", "wallet { points makeUpCards }"), {
      wallet: { points: 1, makeUpCards: 0 },
    });
  });
}
