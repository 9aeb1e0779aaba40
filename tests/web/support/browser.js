// Headless Chromium, shared by a file's tests, with a fresh profile for each page.

import assert from "node:assert/strict";
import { after } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { findProgram } from "./programs.js";
import { NOON_ZONE } from "./server.js";

export const SCREENS = {
  phone: { width: 360, height: 740 },
  desktop: { width: 1280, height: 900 },
};

const executablePath = findProgram("CHROMIUM", ["chromium", "chromium-browser"]);
const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
after(() => browser.close());

/**
 * A page that can reach only loopback. `page.faults` collects its uncaught errors and its
 * violations of the content security policy.
 */
export async function newPage(t, options = {}) {
  const context = await browser.newContext({
    locale: "en-US",
    timezoneId: NOON_ZONE,
    viewport: SCREENS.desktop,
    ...options,
  });
  t.after(() => context.close());
  context.setDefaultTimeout(15_000);
  await context.route(
    (url) => url.hostname !== "127.0.0.1",
    (route) => route.abort(),
  );
  const page = await context.newPage();
  page.faults = [];
  page.on("pageerror", (error) => page.faults.push(error.message));
  await page.exposeFunction("reportFault", (fault) => page.faults.push(fault));
  await page.addInitScript(() => {
    addEventListener("securitypolicyviolation", (event) =>
      window.reportFault(`${event.violatedDirective}: ${event.blockedURI}`),
    );
  });
  return page;
}

/** Waits until the element's text is the string, or matches the pattern. */
export async function assertText(locator, expected) {
  const isPattern = expected instanceof RegExp;
  const hasText = isPattern ? expected : new RegExp(`^${expected.replace(/[^\w\s]/g, "\\$&")}$`);
  // On a timeout, the assertion below tells what the text was instead.
  await locator.filter({ hasText }).waitFor().catch(() => {});
  assert[isPattern ? "match" : "equal"](await locator.innerText(), expected);
}

/** Axe finds nothing, and nothing sticks out sideways. */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  // To preload, axe would copy style sheets into inline tags, which the page's policy forbids.
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`),
  );
  assert.deepEqual(found, []);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
}
