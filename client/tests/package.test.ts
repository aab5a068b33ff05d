import { execFile } from "node:child_process";
import { copyFile, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { Cluster } from "./support/cluster.js";
import { startLab } from "./support/scripted.js";

const inRepository = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
let project = "";

async function run(program: string, ...words: string[]): Promise<string[]> {
  const { stdout } = await promisify(execFile)(program, words, { cwd: project });
  return stdout.trim().split("\n");
}

/** The first block in that language after the heading. */
async function exampleOf(page: string, heading: string, language = "ts"): Promise<string> {
  const text = await readFile(inRepository(`docs/${page}`), "utf8");
  const block = new RegExp(`${heading}.*?\`\`\`${language}\n(.*?)\`\`\``, "s").exec(text)?.[1];
  if (!block) throw new Error(`${page} has no example under ${heading}`);
  return block;
}

/** Runs a compiled example against the cluster, and returns what it prints. */
async function play(example: string, starting: Promise<Cluster>): Promise<string[]> {
  const cluster = await starting;
  onTestFinished(() => cluster.stop());
  const path = join(project, `${example}.js`);
  await writeFile(
    path,
    (await readFile(path, "utf8")).replace("ws://127.0.0.1:7701", cluster.node(0).url),
  );
  return run(process.execPath, path);
}

// Another project installs the packed SDK, and compiles the manual's examples as they are written.
beforeAll(async () => {
  project = await mkdtemp(join(tmpdir(), "troupe-game-"));
  await writeFile(join(project, "package.json"), JSON.stringify({ type: "module" }));
  const tarball =
    (await run("npm", "pack", "--silent", "--ignore-scripts", inRepository("client"))).at(-1) ?? "";
  await run("npm", "install", "--prefer-offline", "--no-audit", `./${tarball}`);

  const schemas = "## A game's own schema";
  await copyFile(inRepository("examples/loot/loot.capnp"), join(project, "loot.capnp"));
  await run("sh", "-c", await exampleOf("client/sdk.md", schemas, "sh"));
  await writeFile(join(project, "world.ts"), await exampleOf("client/sdk.md", "# "));
  await writeFile(join(project, "loot.ts"), await exampleOf("client/sdk.md", schemas));
  await writeFile(join(project, "script.ts"), await exampleOf("client/sdk-scripts.md", "# "));
  const tsc = inRepository("client/node_modules/.bin/tsc");
  await run(tsc, "--strict", "--module", "nodenext", "world.ts", "loot.ts", "script.ts");
}, 120_000);

afterAll(() => rm(project, { recursive: true }));

test("the manual's example of a world runs on the packed SDK", async () => {
  expect(await play("world", Cluster.start(1))).toEqual([
    "Ada: Hello",
    "at 21, -9",
    "refused: noTarget",
  ]);
});

test("the manual's example of a scripted room runs", async () => {
  const lines = await play("script", startLab(1));
  const states = [0, 1].map((Ada) => JSON.stringify([{ steps: { Ada } }, []]));
  expect(lines).toEqual([states[0], "welcome Ada", states[1], "stepped Ada", "1"]);
});

test("the manual's example plays a C++ extension, with classes from its schema", async () => {
  const [program, content] = [
    inRepository("build/bin/loot_example"),
    inRepository("examples/loot/content"),
  ];
  const lines = await play("loot", Cluster.startProgram(program, 1, "--content", content));
  expect(lines).toEqual(["0 drops lie here", "picked up gem"]);
});

test("classes for a page without a bundler work with the bundle alone", async () => {
  await copyFile(inRepository("build/pages/sdk/troupe.js"), join(project, "bundle.js"));
  await run(
    "npx",
    "troupe-schema",
    "--out",
    "plain",
    "--js",
    "--sdk",
    "../bundle.js",
    "loot.capnp",
  );
  const program = `import { Drop } from "./plain/loot.js"; import { capnp } from "./bundle.js";
    console.log(Drop.prototype instanceof capnp.Struct)`;
  expect(await run(process.execPath, "--input-type=module", "-e", program)).toEqual(["true"]);
  await expect(run("npx", "troupe-schema", "absent.capnp")).rejects.toThrow("capnp refused");
});
