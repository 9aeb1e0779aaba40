/* exported currentToken, keepToken, watchToken */
// The token that both pages share. It arrives in the fragment, which no server or log ever sees.

function currentToken() {
  return recall("token");
}

/** @param {string | null} token Null forgets it. */
function keepToken(token) {
  remember("token", token);
}

/** Moves a token from the address bar into storage, and tells whether there was one. */
function takeTokenFromAddress() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return false;
  keepToken(token);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}

/** @param {() => void} onChange Called when an open page is given another token. */
function watchToken(onChange) {
  takeTokenFromAddress();
  addEventListener("hashchange", () => {
    if (takeTokenFromAddress()) onChange();
  });
  // Otherwise this tab would show one user and write as another.
  addEventListener("storage", (event) => {
    if (event.key === `${STORAGE_PREFIX}token`) onChange();
  });
}
