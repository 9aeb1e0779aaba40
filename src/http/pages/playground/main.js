// Starts GraphiQL, or says how to get its files.

import { byId } from "../shared/dom.js";
import { userToken } from "../shared/token.js";
import { editorStorage } from "./editor-storage.js";
import { EXAMPLES } from "./examples.js";
import { loadLibraries } from "./libraries.js";

/** @import { Libraries } from "./libraries.js" */

/** After this the page offers help. GraphiQL still starts if its files come later. */
const PATIENCE_MS = 10_000;

/** @param {boolean} isShown */
function showHelp(isShown) {
  byId("graphiql").hidden = isShown;
  byId("cannot-load").hidden = !isShown;
}

/** @param {Libraries} libraries */
function start({ React, ReactDOM, GraphiQL }) {
  showHelp(false);
  const headers = { Authorization: `Bearer ${userToken.current() ?? "PASTE_A_TOKEN_HERE"}` };
  const calendarLink = React.createElement("a", { href: "./", className: "graphiql-logo-link" }, "daybit");
  ReactDOM.createRoot(byId("graphiql")).render(
    React.createElement(
      GraphiQL,
      {
        // These headers serve a query from the history, which has none. The editor's beat them.
        fetcher: GraphiQL.createFetcher({ url: "graphql", headers, enableIncrementalDelivery: false }),
        defaultTabs: EXAMPLES.map((query) => ({ query })),
        defaultHeaders: JSON.stringify(headers, null, 2),
        defaultEditorToolsVisibility: "headers",
        shouldPersistHeaders: false,
        storage: editorStorage,
      },
      React.createElement(GraphiQL.Logo, null, calendarLink),
    ),
  );
}

userToken.watch(() => location.reload());
const patience = setTimeout(() => showHelp(true), PATIENCE_MS);
loadLibraries()
  .finally(() => clearTimeout(patience))
  .then(start, () => showHelp(true));
