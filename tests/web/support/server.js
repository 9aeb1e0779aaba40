// A real daybit for one test, with a store of its own.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

const BINARY = resolve(
  process.env.DAYBIT_BIN ?? join(import.meta.dirname, "../../../target/debug/daybit"),
);
const HOUR_MS = 3_600_000;

// Servers run in a zone where it is about noon, so that no test ever meets midnight.
const hoursAhead = 12 - new Date().getUTCHours();
export const NOON_ZONE = `Etc/GMT${hoursAhead > 0 ? "-" : "+"}${Math.abs(hoursAhead)}`;

export function daysAgo(days) {
  return new Date(Date.now() + (hoursAhead - 24 * days) * HOUR_MS).toISOString().slice(0, 10);
}

export async function post(url, token, query, variables) {
  const response = await fetch(url, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: JSON.stringify({ query, variables }),
  });
  return response.json();
}

/**
 * `config` is TOML, and `flags` go to `daybit serve`. With `at`, an instant, the server is in UTC and
 * its clock starts there. `env` adds to its environment. The server stops when the test ends.
 */
export async function startServer(t, { config = "", flags = [], at, env } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "daybit-web-"));
  const server = new Server(folder, flags, env);
  t.after(async () => {
    await server.stop();
    rmSync(folder, { recursive: true });
  });
  writeFileSync(join(folder, "daybit.toml"), `time_zone = "${at ? "UTC" : NOON_ZONE}"\n${config}`);
  if (at) server.setClock(at);
  await server.start();
  return server;
}

class Server {
  #folder;
  #flags;
  #process;
  #env;

  constructor(folder, flags, env) {
    this.#folder = folder;
    this.#flags = flags;
    this.#env = {
      DAYBIT_CONFIG: join(folder, "daybit.toml"),
      DAYBIT_JWT_SECRET: "a secret for tests, of 32 bytes or more",
      ...env,
    };
  }

  get endpoint() {
    return `${this.origin}/graphql`;
  }

  /** From the next start or command on. The faketime package's library shifts what daybit reads. */
  setClock(instant) {
    const seconds = Math.round((Date.parse(instant) - Date.now()) / 1000);
    const library = execFileSync("faketime", ["-m", "-f", "+0", "printenv", "LD_PRELOAD"]);
    Object.assign(this.#env, {
      LD_PRELOAD: String(library).trim(),
      FAKETIME: seconds < 0 ? `${seconds}` : `+${seconds}`,
      FAKETIME_DONT_FAKE_MONOTONIC: "1",
    });
  }

  /** A second start takes the first one's port, so that an open page finds the server again. */
  async start() {
    const listen = this.origin ? new URL(this.origin).host : "127.0.0.1:0";
    this.#process = spawn(BINARY, this.#withStore(["serve", "--listen", listen, ...this.#flags]), {
      env: this.#env,
    });
    let log = "";
    this.#process.stderr.on("data", (chunk) => (log += chunk));
    await once(this.#process, "spawn");
    for await (const line of createInterface(this.#process.stdout)) {
      const [, origin] = line.match(/(http:\S+)\/graphql$/) ?? [];
      if (!origin) continue;
      this.origin = origin;
      return;
    }
    assert.fail(`daybit did not start: ${log}`);
  }

  async restartAt(instant) {
    await this.stop();
    this.setClock(instant);
    await this.start();
  }

  async stop() {
    if (this.#process?.kill("SIGKILL")) await once(this.#process, "exit");
  }

  #withStore(args) {
    return [...args, "--store", join(this.#folder, "store")];
  }

  run(args, input) {
    const options = { env: this.#env, input, encoding: "utf8", stdio: "pipe" };
    return execFileSync(BINARY, this.#withStore(args), options).trim();
  }

  token(user, ...flags) {
    return this.run(["token", "--user", user, ...flags]);
  }

  /** `days` maps a date, or a number of days ago, to a status. */
  importHistory(user, days) {
    const rows = Object.entries(days).map(
      ([day, status]) => `${user},${isNaN(day) ? day : daysAgo(day)},${status}`,
    );
    this.run(["import", "-"], ["user_id,date,status", ...rows].join("\n"));
  }

  /** Runs an operation with a service token, and fails on any error. */
  async asService(query, variables) {
    const token = this.run(["token", "--service"]);
    const { data, errors } = await post(this.endpoint, token, query, variables);
    assert.equal(errors, undefined);
    return data;
  }

  async read(id, fields) {
    return (await this.asService(`query($id: ID!) { user(id: $id) { ${fields} } }`, { id })).user;
  }

  async adjustWallet(id, change) {
    const { adjustWallet } = await this.asService(
      `mutation($id: ID!, $change: WalletChangeInput!, $key: String!) {
        adjustWallet(userId: $id, change: $change, idempotencyKey: $key) { status }
      }`,
      { id, change, key: crypto.randomUUID() },
    );
    assert.equal(adjustWallet.status, "ADJUSTED");
  }
}
