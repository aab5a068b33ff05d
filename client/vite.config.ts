import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/**
 * `--mode game` and `--mode console` each build that page, and `--mode sdk` the SDK as one module.
 * The tests share the rest.
 */
export default defineConfig(({ mode }) => ({
  resolve: { alias: { "troupe-client": here("src/index.ts") } },
  ...(["game", "console"].includes(mode) && {
    root: here(`pages/${mode}`),
    base: "./",
    logLevel: "warn",
    build: {
      outDir: here(`../build/pages/${mode}`),
      emptyOutDir: true,
      assetsDir: ".",
      target: "es2022",
      modulePreload: false,
    },
  }),
  ...(mode === "sdk" && {
    logLevel: "warn",
    build: {
      outDir: here("../build/pages/sdk"),
      emptyOutDir: true,
      target: "es2022",
      lib: { entry: here("src/index.ts"), formats: ["es"], fileName: "troupe" },
      // Only a Node without a WebSocket of its own imports it.
      rollupOptions: { external: ["ws"] },
    },
  }),
  test: {
    include: ["tests/**/*.test.ts"],
    minWorkers: 2,
    maxWorkers: 2,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000, interval: 25 } },
  },
}));
