// The Headers editor holds the only token that is sent, and is the same in every tab of the editor.

/** @import { Editor, Libraries } from "./libraries.js" */

export class HeadersEditor {
  #initial;
  /** @type {Editor | null} */
  #editor = null;

  /** @param {string | null} token */
  constructor(token) {
    this.#initial = { Authorization: `Bearer ${token ?? "PASTE_A_TOKEN_HERE"}` };
  }

  get initialText() {
    return JSON.stringify(this.#initial, null, 2);
  }

  /** @param {Libraries["GraphiQL"]} GraphiQL */
  createFetcher(GraphiQL) {
    const send = GraphiQL.createFetcher({ url: "graphql", enableIncrementalDelivery: false });
    /** @type {typeof send} GraphiQL asks for the schema before it has made the editor. */
    const fetcher = (query, options) => send(query, this.#editor ? options : { headers: this.#initial });
    return fetcher;
  }

  /**
   * A component that draws nothing. Inside GraphiQL, it can reach the editor.
   * @param {Libraries} libraries
   */
  createKeeper({ React, GraphiQL }) {
    return () => {
      const { headerEditor } = GraphiQL.React.useEditorContext();
      React.useEffect(() => {
        if (headerEditor) this.#keep(headerEditor);
      }, [headerEditor]);

      // A page that started with no good token has no schema, until one has been pasted.
      const { schema, introspect } = GraphiQL.React.useSchemaStore();
      React.useEffect(() => {
        if (schema) return;
        headerEditor?.on("blur", introspect);
        return () => headerEditor?.off("blur", introspect);
      }, [headerEditor, schema, introspect]);
      return null;
    };
  }

  /** @param {Editor} editor */
  #keep(editor) {
    this.#editor = editor;
    editor.on("beforeChange", (_, change) => {
      // That is how GraphiQL swaps in the headers of another tab, or of a query in the history.
      if (change.origin === "setValue") change.cancel();
    });
  }
}
