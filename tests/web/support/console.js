// Steps that the console's tests share.

import { newPage } from "./browser.js";
import { post } from "./server.js";

/** Markup, a direction override, and characters that mean something in an address. */
export const HOSTILE = `<img src=x onerror=alert(1)>&"'#?%/ \u202Eabc`;

/** `role` is a flag of `daybit token`, and `place` is where to go. The other options are the browser's. */
export async function openConsole(t, server, role, place = {}, options = {}) {
  const page = await newPage(t, options);
  await page.goto(`${server.origin}/console#token=${server.token("sam", `--${role}`)}`);
  await drawn(page);
  if (place.view) await visit(page, place);
  return page;
}

export async function visit(page, place) {
  // The console's own listener comes first, so the screen is busy by the time that this one is called.
  await page.evaluate(
    (hash) =>
      new Promise((resolve) => {
        addEventListener("hashchange", () => resolve(), { once: true });
        location.hash = hash;
      }),
    String(new URLSearchParams(place)),
  );
  await drawn(page);
}

export async function drawn(page) {
  await page.locator('#screen[aria-busy="false"]').waitFor();
}

/** Fills in fields by their labels. */
export async function fill(scope, values) {
  for (const [label, value] of Object.entries(values)) {
    const field = scope.getByLabel(label, { exact: true });
    if (typeof value === "boolean") await field.setChecked(value);
    else if (value.option) await field.selectOption({ label: value.option });
    else await field.fill(String(value));
  }
}

/** Presses the button that opens a dialog, fills the dialog in, and gives it. */
export async function openDialog(page, name, values = {}) {
  await page.getByRole("button", { name }).click();
  const dialog = page.getByRole("dialog");
  await fill(dialog, values);
  return dialog;
}

export function confirmButton(dialog) {
  return dialog.locator(".primary");
}

/** Says yes to the dialog, and waits until the screen shows what it did. */
export async function confirm(dialog) {
  await confirmButton(dialog).click();
  await dialog.page().locator("dialog").waitFor({ state: "detached" });
  await drawn(dialog.page());
}

/** A number or fact, by the label above it. */
export function figure(scope, label) {
  return scope.locator(`dt:text-is("${label}") + dd`);
}

/** Saves as an admin other than the page's. */
export async function saveProgramme(server, key, definition, version = 0) {
  const { data, errors } = await post(
    server.endpoint,
    server.token("lee", "--admin"),
    `mutation($key: String!, $definition: JSON!, $version: Int!) {
      saveProgramme(key: $key, definition: $definition, expectedVersion: $version) { status }
    }`,
    { key, definition, version },
  );
  if (data?.saveProgramme?.status !== "SAVED") throw new Error(JSON.stringify(errors ?? data));
}

export async function readProgramme(server, key, fields) {
  return (await server.asService(`query($key: String!) { programme(key: $key) { ${fields} } }`, { key })).programme;
}

/** Checks a user in on these dates, as a backend would, so that each day pays. */
export async function checkIn(server, id, dates, programme = "default") {
  const fields = dates.map(
    (date, index) => `day${index}: checkIn(userId: $id, programme: $programme, date: "${date}") { status }`,
  );
  await server.asService(`mutation($id: ID!, $programme: String!) { ${fields.join(" ")} }`, { id, programme });
}

/** The server stores the next request with this operation, and its reply is lost. */
export async function loseNextReply(page, operation) {
  let isLost = false;
  await page.route("**/graphql", async (route) => {
    if (isLost || !route.request().postData().includes(operation)) return route.fallback();
    isLost = true;
    await route.fetch();
    await route.abort();
  });
}
