// Starts GraphiQL, or says how to get its files. Their deferred scripts have run, or failed, by now.

/**
 * The little that is used of the three libraries' globals.
 * @typedef {object} Libraries
 * @property {{createElement(type: unknown, props: object | null, ...children: unknown[]): unknown}} [React]
 * @property {{createRoot(container: Element): {render(tree: unknown): void}}} [ReactDOM]
 * @property {{Logo: unknown, createFetcher(options: object): unknown}} [GraphiQL]
 */

const HISTORY_KEYS = ["graphiql:queries", "graphiql:favorites"];

/** Keeps tabs and history but never headers, so that no stale token comes back with them. */
const storageWithoutHeaders = {
  getItem: recall,
  /** @type {(key: string, value: string) => void} */
  setItem(key, value) {
    /** @type {(field: string, kept: unknown) => unknown} */
    const dropHeaders = (field, kept) => (field === "headers" ? undefined : kept);
    if (key === "graphiql:headers") return;
    storedKeys.add(key);
    remember(key, HISTORY_KEYS.includes(key) ? JSON.stringify(JSON.parse(value), dropHeaders) : value);
  },
  /** @param {string} key */
  removeItem: (key) => remember(key, null),
  clear() {
    for (const key of storedKeys) remember(key, null);
  },
};

/** What GraphiQL's "Clear data" removes. The token is not among it. */
const storedKeys = new Set([...HISTORY_KEYS, "graphiql:tabState", "graphiql:query"]);

function startPlayground() {
  const { React, ReactDOM, GraphiQL } = /** @type {Libraries} */ (window);
  // A style sheet that failed to load has no rules to give.
  const isStyled = () => {
    try {
      const link = /** @type {HTMLLinkElement} */ (document.querySelector("link[rel=stylesheet]"));
      return Boolean(link.sheet?.cssRules.length);
    } catch {
      return false;
    }
  };
  if (!React || !ReactDOM || !GraphiQL || !isStyled()) {
    byId("graphiql").hidden = true;
    byId("cannot-load").hidden = false;
    return;
  }
  const headers = { Authorization: `Bearer ${currentToken() ?? "PASTE_A_TOKEN_HERE"}` };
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
        storage: storageWithoutHeaders,
      },
      React.createElement(GraphiQL.Logo, null, calendarLink),
    ),
  );
}

watchToken(() => location.reload());
startPlayground();
