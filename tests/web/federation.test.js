import assert from "node:assert/strict";
import { test } from "node:test";
import { startGateway } from "./support/gateway.js";
import { post, startServer } from "./support/server.js";

const SUBGRAPH = { config: "[graphql]\nfederation = true" };
const EVERYONE = "{ people { name streak { length } } }";

const codesOf = (errors) => errors.map((error) => error.extensions.code);

test("a gateway joins accounts and check-ins, in queries and mutations", async (t) => {
  const server = await startServer(t, SUBGRAPH);
  server.importHistory("ada", { 1: "SIGNED" });
  const gateway = await startGateway(t, server);

  assert.deepEqual(
    await post(gateway, server.token("ada"), "mutation { checkIn { status user { name } } }"),
    { data: { checkIn: { status: "CHECKED_IN", user: { name: "Ada" } } } },
  );
  assert.deepEqual(await post(gateway, server.token("ada"), "{ me { name signed } }"), {
    data: { me: { name: "Ada", signed: true } },
  });
  const people = [
    { name: "Ada", streak: { length: 2 } },
    { name: "Bob", streak: { length: 0 } },
  ];
  assert.deepEqual(await post(gateway, server.run(["token", "--read"]), EVERYONE), {
    data: { people },
  });
});

test("a plain token gets null and FORBIDDEN for another user's entity", async (t) => {
  const server = await startServer(t, SUBGRAPH);
  const token = server.token("ada");

  const direct = await post(
    server.endpoint,
    token,
    "query($users: [_Any!]!) { _entities(representations: $users) { ... on User { id } } }",
    { users: ["ada", "bob"].map((id) => ({ __typename: "User", id })) },
  );
  assert.deepEqual(direct.data, { _entities: [{ id: "ada" }, null] });
  assert.deepEqual(codesOf(direct.errors), ["FORBIDDEN"]);
  assert.deepEqual(direct.errors[0].path, ["_entities", 1]);

  const joined = await post(await startGateway(t, server), token, EVERYONE);
  assert.deepEqual(joined.data, { people: [{ name: "Ada", streak: { length: 0 } }, null] });
  assert.deepEqual(codesOf(joined.errors), ["FORBIDDEN"]);
});

test("_service gives the printed SDL, and only to a token", async (t) => {
  const server = await startServer(t, SUBGRAPH);
  const ask = (token) => post(server.endpoint, token, "{ _service { sdl } }");
  assert.equal((await ask(server.token("ada"))).data._service.sdl.trim(), server.run(["schema"]));
  assert.deepEqual(codesOf((await ask("")).errors), ["UNAUTHENTICATED"]);
});
