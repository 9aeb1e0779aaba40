// Starts GraphiQL, or says how to get its files.

import { byId } from "../shared/dom.js";
import { userToken } from "../shared/token.js";
import { editorStorage } from "./editor-storage.js";
import { examples } from "./examples.js";
import { HeadersEditor } from "./headers-editor.js";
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
function start(libraries) {
  const { React, ReactDOM, GraphiQL } = libraries;
  const headers = new HeadersEditor(userToken.current());
  const queries = examples(userToken.current(), document.body.dataset.subgraph === "true");
  const calendarLink = React.createElement("a", { href: "./", className: "graphiql-logo-link" }, "daybit");
  const keeper = React.createElement(headers.createKeeper(libraries), null);
  showHelp(false);
  ReactDOM.createRoot(byId("graphiql")).render(
    React.createElement(
      GraphiQL,
      {
        fetcher: headers.createFetcher(GraphiQL),
        defaultTabs: queries.map((query) => ({ query })),
        // GraphiQL's own is a comment, which swallows what is typed into a new tab.
        defaultQuery: "",
        defaultHeaders: headers.initialText,
        defaultEditorToolsVisibility: "headers",
        shouldPersistHeaders: false,
        storage: editorStorage,
      },
      React.createElement(GraphiQL.Logo, null, calendarLink, keeper),
    ),
  );
}

userToken.watch(() => location.reload());
const patience = setTimeout(() => showHelp(true), PATIENCE_MS);
loadLibraries()
  .finally(() => clearTimeout(patience))
  .then(start, () => showHelp(true));
