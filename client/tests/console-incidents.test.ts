import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { button, confirm, phone, region } from "./support/browser.js";
import { kill } from "./support/cluster.js";
import { consoleTabs, expectNotices, expectRows, openTab } from "./support/console.js";
import { expectFreshFigures, expectOldFigures } from "./support/console.js";
import { cluster, setUpEachTest, tabs } from "./support/set-up.js";

setUpEachTest(2);

async function openTownOnSecondNode(): Promise<void> {
  const town = await (await cluster.connect("Ada")).join("town");
  await cluster.move(town.id, cluster.node(1));
}

test("a killed node shows on every screen of a phone, with its rooms, until it is dismissed", async () => {
  await openTownOnSecondNode();
  const page = await tabs.open(`${cluster.node(0).consolePage}#token=${cluster.token}`, phone);
  await region(page, "node-1").getByRole("link", { name: "town" }).waitFor();
  await kill(cluster.node(1).process);

  const notice = /node-1 died at \d+:\d\d:\d\d.*Its rooms went to node-0 \(1\)/;
  await expectNotices(page).toMatch(notice);
  await page.reload();
  for (const tab of Object.keys(consoleTabs)) {
    await openTab(page, tab);
    await page.getByText("Loading…").waitFor({ state: "hidden" });
    await expectNotices(page).toMatch(notice);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), tab).toBe(phone.width);
  }
  await region(page, "node-1").getByText("dead", { exact: true }).waitFor();
  await page.getByText("Sent to clients").scrollIntoViewIfNeeded();
  expect(await page.evaluate(() => scrollY)).toBeGreaterThan(phone.height / 2);
  expect((await region(page, "Notices").boundingBox())?.y).toBe(0);

  await button(page, "Dismiss").click();
  await confirm(page, "Dismiss");
  await expectNotices(page).toBe("");
  await openTab(page, "Log");
  await expectRows(page).toEqual(
    expect.arrayContaining([
      "Dismissed the death of node node-1",
      "Node node-0 took 1 room of node-1: town",
      "Node node-1 died: its lease stopped",
      "Node node-1 joined",
    ]),
  );
});

test("a drained node is called safe to stop, and stopping it is no death", async () => {
  await openTownOnSecondNode();
  const page = await tabs.openConsole(cluster);
  await page.getByText("Served by node-0").waitFor();
  await region(page, "node-1").getByRole("link", { name: "Console" }).click();
  await page.getByText("Served by node-1").waitFor();
  expect(page.url()).toBe(cluster.node(1).consolePage);
  await page.goBack();

  await region(page, "node-1").getByRole("button", { name: "Drain" }).click();
  await confirm(page, "Drain");
  await region(page, "node-1").getByText("safe to stop").waitFor();
  await region(page, "node-1").getByText("No rooms").waitFor();
  cluster.node(1).process.kill("SIGTERM");
  await once(cluster.node(1).process, "exit");
  await region(page, "node-1").waitFor({ state: "detached" });
  await expectNotices(page).toBe("");
  await openTab(page, "Log");
  await expectRows(page).toContain("Node node-1 drained and stopped");
});

test("a SQLite file that takes no writes makes the stats old", async () => {
  const page = await tabs.openConsole(cluster);
  await expectFreshFigures(page);
  const sqlite = spawn("sqlite3", [join(cluster.data, "troupe.db")]);
  onTestFinished(() => kill(sqlite));
  sqlite.stdin.write(".timeout 10000\nBEGIN IMMEDIATE;\n");
  await expectOldFigures(page, /The database has taken no node's writes for \d+ s/);
  sqlite.stdin.end();
  await expectFreshFigures(page);
});
