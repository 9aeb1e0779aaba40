import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The path in the environment variable, or else the first of these names on the PATH. */
export function findProgram(variable, names) {
  const onPath = process.env.PATH.split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);
  return process.env[variable] ?? onPath ?? assert.fail(`put ${names[0]} on PATH, or set ${variable}`);
}
