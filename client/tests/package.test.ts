import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { Cluster } from "./support/cluster.js";

const client = fileURLToPath(new URL("..", import.meta.url));

test("the manual's first example compiles and runs on the packed SDK, in another project", async () => {
  const project = await mkdtemp(join(tmpdir(), "troupe-game-"));
  onTestFinished(() => rm(project, { recursive: true }));
  const cluster = await Cluster.start(1);
  onTestFinished(() => cluster.stop());
  const run = async (program: string, ...words: string[]) =>
    (await promisify(execFile)(program, words, { cwd: project })).stdout.trim();

  const manual = await readFile(join(client, "../docs/sdk.md"), "utf8");
  const example = /```ts\n(.*?)```/s.exec(manual)?.[1] ?? "";
  await writeFile(
    join(project, "game.ts"),
    example.replace("ws://127.0.0.1:7701", cluster.node(0).url),
  );
  await writeFile(join(project, "package.json"), JSON.stringify({ type: "module" }));

  const tarball =
    (await run("npm", "pack", "--silent", "--ignore-scripts", client)).split("\n").at(-1) ?? "";
  await run("npm", "install", "--prefer-offline", "--no-audit", `./${tarball}`);
  await run(join(client, "node_modules/.bin/tsc"), "--strict", "--module", "nodenext", "game.ts");

  expect((await run(process.execPath, "game.js")).split("\n")).toEqual([
    "Ada: Hello",
    "at 21, -9",
    "refused: noTarget",
  ]);
});
