// Runs the games that the README and the manual show, exactly as they are written there.
import { execFile } from "node:child_process";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { Cluster, troupe } from "./support/cluster.js";

/** Returns the first block of code in that language on the page that has the given text. */
async function blockOf(page: string, language: string, text = ""): Promise<string> {
  const markdown = await readFile(new URL(`../../${page}`, import.meta.url), "utf8");
  for (const [, block = ""] of markdown.matchAll(
    new RegExp(`\`{3}${language}\n(.*?)\`{3}`, "gs"),
  )) {
    if (block.includes(text)) return block;
  }
  throw new Error(`${page} has no ${language} block with "${text}"`);
}

/** Writes the files into a new folder, checks its content, and returns the folder. */
async function makeGame(files: Record<string, string>): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "troupe-manual-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
  await promisify(execFile)(troupe, ["check", "content"], { cwd: folder });
  return folder;
}

/** Returns what `troupe simulate` reports about the game's test. It rejects if the test fails. */
async function simulate(folder: string): Promise<string> {
  const words = ["simulate", "--quiet", "tests/game.jsonc"];
  return (await promisify(execFile)(troupe, words, { cwd: folder })).stderr;
}

const passed = "1 of 1 scenarios passed\n";

interface Guess {
  state: { low: number; high: number };
  handlers: { guess(number: unknown): null };
}

test("the README's game pays the player who finds the number", async () => {
  const folder = await makeGame({
    "content/rooms.csv": await blockOf("README.md", "csv"),
    "content/scripts/guess.lua": await blockOf("README.md", "lua"),
  });
  const cluster = await Cluster.start(1, "--content", join(folder, "content"));
  onTestFinished(() => cluster.stop());
  const [ann, bob] = [await cluster.connect("Ann"), await cluster.connect("Bob")];
  await bob.join("guess");
  const room = await ann.join<Guess>("guess");
  const [settlement, reward] = [bob.next("settlement"), ann.next("reward")];

  expect(room.state).toEqual({ low: 1, high: 100 });
  await expect(room.send("guess", "fifty")).rejects.toMatchObject({ reason: "notANumber" });
  // A wrong guess is no longer between `low` and `high`.
  for (let guess = 0; guess < room.state.low || guess > room.state.high;) {
    guess = Math.floor((room.state.low + room.state.high) / 2);
    await room.send("guess", guess);
  }

  expect(await settlement).toMatchObject([{ result: "Ann" }]);
  expect(await reward).toMatchObject([{ items: [{ name: "gold", amount: 10 }] }]);
});

test("the manual's race passes the manual's test", async () => {
  const folder = await makeGame({
    "content/rooms.csv": await blockOf("docs/game/scripts.md", "csv"),
    "content/scripts/race.lua": await blockOf("docs/game/scripts.md", "lua"),
    "tests/game.jsonc": await blockOf("docs/game/script-tools.md", "jsonc"),
  });
  expect(await simulate(folder)).toBe(passed);
});

test("the manual's handlers vote, time a turn and pay a claim once", async () => {
  const handlers = await Promise.all([
    blockOf("docs/game/scripts.md", "lua", "game.on.vote"),
    blockOf("docs/game/scripts.md", "lua", "game.timer"),
    blockOf("docs/game/script-services.md", "lua", "game.on.claim"),
  ]);
  const steps = [
    { join: "ann" },
    { player: "ann", send: "vote", message: 1.5, expect: { refusal: "noSuchPlayer" } },
    { player: "ann", send: "vote", message: "ann", expect: { views: { ann: { vote: "ann" } } } },
    { player: "ann", send: "begin_turn" },
    { wait_ms: 20_000 },
    { player: "ann", send: "begin_turn" },
    { wait_ms: 20_000, expect: { messages: [] } },
    { wait_ms: 11_000, expect: { messages: [{ name: "too_slow", message: "ann" }] } },
    { player: "ann", send: "claim", expect: { payments: { ann: { gold: 50 } } } },
    { player: "ann", send: "claim", expect: { refusal: "claimed" } },
  ];
  const folder = await makeGame({
    "content/rooms.csv": "name,kind,script\ngame,script,game.lua\n",
    "content/scripts/game.lua": `local game = { on = {} }\n${handlers.join("")}return game\n`,
    "tests/game.jsonc": JSON.stringify({ room: { blueprint: "game" }, steps }),
  });
  expect(await simulate(folder)).toBe(passed);
});

test("only the leader of the manual's guild changes its motto", async () => {
  const steps = [
    { player: "ann", send: "motto", message: "Onward", expect: { answer: "Onward" } },
    { player: "bob", send: "motto", message: "Back", expect: { answer: "Onward" } },
    { player: "ann", send: "motto", message: "Hush", muted: true, expect: { refusal: "muted" } },
  ];
  const page = "docs/game/script-services.md";
  const folder = await makeGame({
    "content/rooms.csv": await blockOf(page, "csv"),
    "content/scripts/guild.lua": await blockOf(page, "lua", "guild.on.motto"),
    "tests/game.jsonc": JSON.stringify({ room: { blueprint: "guild", key: "17" }, steps }),
  });
  expect(await simulate(folder)).toBe(passed);
});
