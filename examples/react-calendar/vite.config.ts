import react from "@vitejs/plugin-react";
import { defineConfig, loadEnv } from "vite";

export default defineConfig(({ mode }) => ({
  plugins: [react()],
  // Through this proxy the API has the page's own origin, so daybit needs no CORS setting.
  server: {
    proxy: { "/graphql": loadEnv(mode, ".", "DAYBIT_URL").DAYBIT_URL ?? "http://127.0.0.1:4000" },
  },
}));
