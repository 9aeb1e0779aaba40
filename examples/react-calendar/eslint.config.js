import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["dist", "src/gql"]),
  js.configs.recommended,
  typescript.configs.strict,
  reactHooks.configs.flat.recommended,
);
