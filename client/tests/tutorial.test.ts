import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { Tabs } from "./support/browser.js";
import { kill, randomPort, troupe } from "./support/cluster.js";

/** Does what the tutorial says. A block that is not a command belongs to the last file named. */
class Reader {
  readonly port = randomPort();
  readonly #env = {
    ...process.env,
    PATH: `${dirname(troupe)}:${process.env.PATH ?? ""}`,
    TROUPE_PORT: String(this.port),
    TROUPE_BUSY_PERCENT: "100",
  };

  constructor(private folder: string) {}

  async follow(section: string): Promise<void> {
    for (const [, prose = "", language, block = ""] of section.matchAll(
      /(.*?)```(\w+)\n(.*?)```/gs,
    )) {
      const path = join(this.folder, /`([^`]+)`:\s*$/.exec(prose)?.[1] ?? "");
      if (language === "sh") await this.run(block);
      else if (language === "diff")
        await writeFile(path, patched(await readFile(path, "utf8"), block));
      else await writeFile(path, block);
    }
  }

  async run(commands: string): Promise<void> {
    const options = { cwd: this.folder, env: this.#env };
    if (commands.startsWith("troupe serve")) {
      const node = spawn("sh", ["-c", `exec ${commands}`], {
        ...options,
        stdio: ["ignore", "pipe", "ignore"],
      });
      onTestFinished(() => kill(node));
      await Promise.race([once(node.stdout, "data"), once(node, "close")]);
      expect(node.exitCode).toBeNull();
    } else {
      const { stdout } = await promisify(execFile)("sh", ["-ec", `${commands}\npwd`], options);
      this.folder = stdout.trim().split("\n").at(-1) ?? "";
    }
  }
}

function patched(text: string, diff: string): string {
  const [, old = "", fresh = ""] = /^-(.*)\n\+(.*)\n$/.exec(diff) ?? [];
  expect(text).toContain(old);
  return text.replace(old, fresh);
}

/** Presses Step until the script takes it. Returns how far it went. */
async function step(page: Page, name: string): Promise<number> {
  const distance = async () =>
    Number((await page.getByText(`${name}: `).textContent())?.split(": ")[1]);
  const before = await distance();
  await expect
    .poll(async () => {
      if ((await distance()) === before) await page.getByRole("button", { name: "Step" }).click();
      return distance();
    })
    .toBeGreaterThan(before);
  return (await distance()) - before;
}

test("the tutorial works as it is written", async () => {
  const folder = await mkdtemp(join(tmpdir(), "troupe-tutorial-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const tabs = await Tabs.launch();
  onTestFinished(() => tabs.close());
  const tutorial = await readFile(new URL("../../docs/start/tutorial.md", import.meta.url), "utf8");
  const [untilPlay = "", changeOfRule = "", testing = ""] = tutorial.split(/^## [56]\. /m);
  const reader = new Reader(folder);

  await reader.follow(untilPlay);
  const pages = [];
  for (const [, url = ""] of untilPlay.matchAll(/<(http:.*?)>/g)) {
    pages.push(await tabs.open(url.replace("7701", String(reader.port + 1))));
  }
  const [ann, bob] = pages as [Page, Page];
  await step(bob, "Bob");
  await ann.getByText(/Bob: [1-4]$/).waitFor();
  const bobsRow = await ann.getByText("Bob: ").textContent();

  await reader.follow(changeOfRule);
  await expect.poll(() => step(ann, "Ann"), { interval: 250 }).toBeGreaterThanOrEqual(5);
  expect(await ann.getByText("Bob: ").textContent()).toBe(bobsRow);
  while (!(await ann.getByText(/Ann: 2\d$/).isVisible())) await step(ann, "Ann");
  for (const page of [ann, bob]) await page.getByText("Ann wins!").waitFor();
  expect(tabs.faults).toEqual([]);

  await reader.follow(testing);
  await reader.run("sed -i 's/STRIDE = 5/STRIDE = 1/' content/scripts/race.lua");
  await expect(reader.follow(testing)).rejects.toThrow("answer");
});
