// The console: which screen is shown, and to whom.

import { dismissDialogs } from "../shared/dialog.js";
import { byId } from "../shared/dom.js";
import { watchLanguage } from "../shared/language.js";
import { clearNotice } from "../shared/notice.js";
import { showScreen } from "./frame.js";
import { Draft } from "./programmes/draft.js";
import { consoleToken, Session } from "./session.js";

/** @type {Session} */
let session;

function startSession() {
  session = new Session(consoleToken.current(), () => showScreen(session));
  startAfresh();
}

function startAfresh() {
  dismissDialogs();
  clearNotice();
  session.refresh();
}

byId("sign-out").addEventListener("click", () => {
  consoleToken.forget();
  Draft.discardAll();
  history.replaceState(null, "", location.pathname);
  startSession();
});
byId("screen").addEventListener("tokengiven", startSession);
watchLanguage(startAfresh);
consoleToken.watch(startSession);
addEventListener("hashchange", startAfresh);
startSession();
