import { ApolloClient, HttpLink, InMemoryCache } from "@apollo/client";
import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";

async function sha256(text: string) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function createClient(token: string) {
  const http = new HttpLink({ uri: "/graphql", headers: { authorization: `Bearer ${token}` } });
  return new ApolloClient({
    // Browsers offer SHA-256 only on HTTPS and localhost.
    link: isSecureContext
      ? new PersistedQueryLink({ sha256, useGETForHashedQueries: true }).concat(http)
      : http,
    // daybit's ids are unique and stable, so the cache needs no type policies.
    cache: new InMemoryCache(),
  });
}
