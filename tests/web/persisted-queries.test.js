import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { ApolloClient, gql, HttpLink, InMemoryCache } from "@apollo/client";
import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";
import { startServer } from "./support/server.js";

/** `sent` tells, for each request, its method and whether it carried the query's text. */
function apolloClient(server, user, useGETForHashedQueries) {
  const sent = [];
  const persisted = new PersistedQueryLink({
    sha256: (query) => createHash("sha256").update(query).digest("hex"),
    useGETForHashedQueries,
  });
  const http = new HttpLink({
    uri: server.endpoint,
    headers: { authorization: `Bearer ${server.token(user)}` },
    fetch(url, init) {
      const text = init.body ? JSON.parse(init.body).query : new URL(url).searchParams.get("query");
      sent.push(`${init.method} ${text ? "text" : "hash"}`);
      return fetch(url, init);
    },
  });
  const client = new ApolloClient({ link: persisted.concat(http), cache: new InMemoryCache() });
  return { client, sent };
}

for (const method of ["POST", "GET"]) {
  test(`over ${method}, a query's text is sent once, and each user gets their own answer`, async (t) => {
    const server = await startServer(t);
    const query = gql`query Month($month: YearMonth) { me { id signMonth(month: $month) { id month } } }`;
    for (const [user, month, requests] of [
      ["ada", "2024-02", [`${method} hash`, "POST text"]],
      ["bob", "2024-03", [`${method} hash`]],
    ]) {
      const { client, sent } = apolloClient(server, user, method === "GET");
      const { data } = await client.query({ query, variables: { month } });
      assert.deepEqual([data.me.id, data.me.signMonth.month], [user, month]);
      assert.deepEqual(sent, requests);
    }
  });
}

test("a persisted mutation goes over POST, and runs once for each call", async (t) => {
  const { client, sent } = apolloClient(await startServer(t), "ada", true);
  const mutation = gql`mutation { checkIn { status } }`;
  for (const status of ["CHECKED_IN", "ALREADY_CHECKED_IN"]) {
    assert.equal((await client.mutate({ mutation })).data.checkIn.status, status);
  }
  assert.deepEqual(sent, ["POST hash", "POST text", "POST hash"]);
});
