// Loads the screen that the address names, and puts it on the page.

import { byId, element } from "../shared/dom.js";
import { renderLabels } from "../shared/language.js";
import { RequestError } from "../shared/request.js";
import { untilAnswered } from "../shared/retry.js";
import { currentPlace } from "./address.js";
import { overviewScreen } from "./overview/screen.js";
import { problemScreen } from "./problem.js";
import { editorScreen } from "./programmes/editor.js";
import { programmesScreen } from "./programmes/list.js";
import { userScreen } from "./user/screen.js";
import { words } from "./words.js";

/** @import { Place } from "./address.js" */
/** @import { Session } from "./session.js" */

let loading = new AbortController();
/** Whose screen is shown, and about what. It is null while a message stands in for one. */
let shown = /** @type {{session: Session, subject: string} | null} */ (null);

/** @param {Session} session */
export async function showScreen(session) {
  loading.abort();
  loading = new AbortController();
  const { signal } = loading;
  const place = currentPlace();
  const subject = JSON.stringify([place.view, place.id, place.key]);
  // One user's buttons must not stay on the page under another's address.
  if (shown?.session !== session || shown.subject !== subject) {
    showMessage(element("p", { id: "loading", class: "card message" }, words().loading));
  }
  renderHeader(session, place);
  byId("screen").ariaBusy = "true";
  try {
    const showOutage = (/** @type {RequestError} */ error) => showMessage(problemScreen(error));
    const parts = await untilAnswered(() => load(session, place), signal, showOutage);
    if (signal.aborted) return;
    replaceScreen(parts);
    shown = { session, subject };
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof RequestError)) throw error;
    showMessage(problemScreen(error));
  }
  renderHeader(session, place);
  byId("screen").ariaBusy = "false";
}

/**
 * @param {Session} session
 * @param {Place} place
 */
async function load(session, place) {
  session.role ??= await session.findRole();
  if (session.role === "plain") throw new RequestError("FORBIDDEN");
  if (place.view === "user") return userScreen(session, place);
  if (place.view !== "programmes") return overviewScreen(session);
  return place.key === undefined ? programmesScreen(session) : editorScreen(session, place);
}

/** @param {HTMLElement} message */
function showMessage(message) {
  shown = null;
  replaceScreen([message]);
}

/**
 * The focus stays on the control that had it, or else goes to the screen's heading.
 * @param {HTMLElement[]} parts
 */
function replaceScreen(parts) {
  const focused = document.activeElement?.id ?? "";
  byId("screen").replaceChildren(...parts);
  const target = document.getElementById(focused) ?? document.getElementById("screen-title");
  const urgent = /** @type {HTMLElement | null} */ (byId("screen").querySelector("[data-urgent]"));
  (urgent ?? target)?.focus({ preventScroll: !urgent && target?.id === focused });
}

/**
 * @param {Session} session
 * @param {Place} place
 */
function renderHeader({ role, hasToken }, { view = "overview" }) {
  renderLabels(words().labels);
  const roleName = role && role !== "plain" ? words().roles[role] : "";
  byId("role").textContent = roleName;
  byId("role").hidden = !roleName;
  byId("views").hidden = !roleName;
  byId("sign-out").hidden = !hasToken;
  for (const link of byId("views").querySelectorAll("a")) {
    link.ariaCurrent = link.hash === `#view=${view}` ? "page" : null;
  }
}
