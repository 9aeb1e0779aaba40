import { ApolloProvider } from "@apollo/client/react";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./App";
import { createClient } from "./client";
import { takeToken } from "./token";
import "./style.css";

const token = takeToken();
addEventListener("hashchange", () => location.reload());

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <h1>Daily check-in</h1>
    {token ? (
      <ApolloProvider client={createClient(token)}>
        <App />
      </ApolloProvider>
    ) : (
      <p>
        Run <code>daybit token --user ada</code>, and add <code>#token=</code> and what it prints to
        this page’s address.
      </p>
    )}
  </StrictMode>,
);
