// Steps that the tests of the calendar page and of the React example share.

import { newPage } from "./browser.js";
import { daysAgo } from "./server.js";

export const REWARDS = `
[rewards]
ladder = [1, 2, 5, 5, 5, 5, 20]
reset = "never"

[make_up]
price = 100
`;

/** `programme` goes into the address. The other options are the browser's. */
export async function openCalendar(t, server, user, { programme, ...options } = {}) {
  const page = await newPage(t, options);
  const search = programme ? `?programme=${programme}` : "";
  await page.goto(`${server.origin}/${search}#token=${server.token(user, "--expires-in", "2d")}`);
  await page.locator("#calendar").waitFor();
  return page;
}

/** Finds a day of this month or the last, turning to its month if need be. */
export async function findDay(page, ago) {
  const date = daysAgo(ago);
  const shown = await page.locator("[data-date]").first().getAttribute("data-date");
  if (shown.slice(0, 7) !== date.slice(0, 7)) {
    await page.getByRole("button", { name: date < shown ? /Previous month|上个月/ : /Next month|下个月/ }).click();
  }
  const day = page.locator(`[data-date="${date}"]`);
  await day.waitFor();
  return day;
}

export async function statusOf(page, ago) {
  return (await findDay(page, ago)).getAttribute("data-status");
}

/** Opens the make-up dialog for a day, and gives its button that says yes. */
export async function offerMakeUp(page, ago) {
  await (await findDay(page, ago)).click();
  return page.getByRole("dialog").getByRole("button", { name: "Make up" });
}

/** Waits until no write is under way, and the page shows what the last one changed. */
export async function settled(page) {
  await page.locator('#calendar[aria-busy="false"]').waitFor();
}

/** Holds the page's next request with this operation. `route` resolves once it has been sent. */
export async function holdNext(page, operation) {
  let isHeld = false;
  let hold;
  const route = new Promise((resolve) => (hold = resolve));
  await page.route("**/graphql", (next) => {
    if (isHeld || !next.request().postData()?.includes(operation)) return next.fallback();
    isHeld = true;
    hold(next);
  });
  return { route };
}
