// Firefox and WebKit, each as the same three steps: open(url), click(selector) and waitFor(selector,
// pattern), which waits for an element's text.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { findProgram } from "./programs.js";
import { NOON_ZONE } from "./server.js";

const PATIENCE_MS = 60_000;
const env = { ...process.env, TZ: NOON_ZONE, LANG: "en_US.UTF-8" };

/** Puppeteer drives an ordinary Firefox, through WebDriver BiDi. Playwright needs its own build. */
export async function startFirefox(t) {
  const executablePath = findProgram("FIREFOX", ["firefox-esr", "firefox"]);
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, env, timeout: PATIENCE_MS });
  t.after(() => browser.close());
  const page = await browser.newPage();
  return {
    open: (url) => page.goto(url),
    click: (selector) => page.locator(selector).setTimeout(PATIENCE_MS).click(),
    waitFor: (selector, pattern) =>
      eventually(async () => assert.match(await page.$eval(selector, (found) => found.innerText), pattern)),
  };
}

/** WebKitGTK has no headless mode, and speaks only the older WebDriver protocol. */
export async function startWebKit(t) {
  const port = await freePort();
  const program = findProgram("WEBKIT_DRIVER", ["WebKitWebDriver"]);
  const options = { env, stdio: "ignore", detached: true };
  const driver = spawn("xvfb-run", ["--auto-servernum", program, `--port=${port}`], options);
  // The whole group: the screen, the driver and the browser.
  t.after(() => process.kill(-driver.pid));
  const send = async (path, body) => {
    const init = body && { method: "POST", body: JSON.stringify(body) };
    const response = await fetch(`http://127.0.0.1:${port}${path}`, init);
    const { value } = await response.json();
    assert.ok(response.ok, JSON.stringify(value));
    return value;
  };
  await eventually(() => send("/status"));
  const session = `/session/${(await send("/session", { capabilities: {} })).sessionId}`;
  const find = async (value) => {
    const [id] = Object.values(await send(`${session}/element`, { using: "css selector", value }));
    return `${session}/element/${id}`;
  };
  return {
    open: (url) => send(`${session}/url`, { url }),
    click: (selector) => eventually(async () => send(`${await find(selector)}/click`, {})),
    waitFor: (selector, pattern) =>
      eventually(async () => assert.match(await send(`${await find(selector)}/text`), pattern)),
  };
}

async function eventually(attempt) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(100);
    }
  }
}

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}
