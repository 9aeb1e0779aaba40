// Apollo's gateway in front of daybit and a small accounts subgraph.

import assert from "node:assert/strict";
import { composeServices } from "@apollo/composition";
import { ApolloGateway, RemoteGraphQLDataSource } from "@apollo/gateway";
import { ApolloServer } from "@apollo/server";
import {
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from "@apollo/server/plugin/disabled";
import { startStandaloneServer } from "@apollo/server/standalone";
import { buildSubgraphSchema } from "@apollo/subgraph";
import { parse } from "graphql";

// Otherwise the gateway sends anonymous metrics to its makers.
process.env.APOLLO_TELEMETRY_DISABLED = "true";

const ACCOUNTS = parse(`
  extend schema @link(url: "https://specs.apollo.dev/federation/v2.3", import: ["@key"])
  type Query { me: User, people: [User]! }
  type User @key(fields: "id") { id: ID!, name: String! }
`);
const PEOPLE = [
  { id: "ada", name: "Ada" },
  { id: "bob", name: "Bob" },
];

async function serve(t, options) {
  const plugins = [
    ApolloServerPluginInlineTraceDisabled(),
    ApolloServerPluginSchemaReportingDisabled(),
    ApolloServerPluginUsageReportingDisabled(),
  ];
  const server = new ApolloServer({ ...options, plugins });
  const { url } = await startStandaloneServer(server, {
    listen: { host: "127.0.0.1", port: 0 },
    context: async ({ req }) => ({ authorization: req.headers.authorization }),
  });
  t.after(() => server.stop());
  return url;
}

/** Gives the gateway's address. */
export async function startGateway(t, daybit) {
  const resolvers = {
    Query: { me: () => PEOPLE[0], people: () => PEOPLE },
    User: { __resolveReference: ({ id }) => PEOPLE.find((person) => person.id === id) },
  };
  const accounts = await serve(t, { schema: buildSubgraphSchema([{ typeDefs: ACCOUNTS, resolvers }]) });
  const { supergraphSdl, errors } = composeServices([
    { name: "accounts", url: accounts, typeDefs: ACCOUNTS },
    { name: "daybit", url: daybit.endpoint, typeDefs: parse(daybit.run(["schema"])) },
  ]);
  assert.equal(errors, undefined);
  const buildService = ({ url }) =>
    new RemoteGraphQLDataSource({
      url,
      willSendRequest({ request, context }) {
        request.http.headers.set("authorization", context.authorization);
      },
    });
  return serve(t, { gateway: new ApolloGateway({ supergraphSdl, buildService }) });
}
