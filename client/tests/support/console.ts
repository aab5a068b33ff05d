import type { Page } from "playwright-core";
import { expect } from "vitest";
import { region } from "./browser.js";

/** The heading of each tab's screen. */
export const consoleTabs = {
  Rooms: "Rooms",
  Services: "Services",
  Mail: "Waiting mail",
  Players: "Players",
  Log: "Log",
  Cluster: "Cluster",
};

export async function openTab(page: Page, name: string): Promise<void> {
  const title = consoleTabs[name as keyof typeof consoleTabs];
  const heading = page.getByRole("heading", { name: title, exact: true });
  const address = () => page.evaluate(() => location.hash);
  const [oldAddress, [oldHeading]] = [await address(), await heading.elementHandles()];
  await page.getByRole("navigation").getByRole("link", { name }).click();
  // If this tab was showing with a filter, its old screen stays for a moment.
  if ((await address()) !== oldAddress) await oldHeading?.waitForElementState("hidden");
  await heading.waitFor();
}

export function expectNotices(page: Page) {
  return expect.poll(() => page.locator(".notices").textContent());
}

/** The first cell of each row of the list that shows. */
export function expectRows(page: Page) {
  return expect.poll(() => page.locator("tbody td:first-child").allTextContents());
}

/** Nothing says "live", and the stats are both called old and dimmed. */
export async function expectOldFigures(page: Page, why: RegExp): Promise<void> {
  await expectNotices(page).toMatch(why);
  await expectNotices(page).toMatch(/These stats are old. They are from \d/);
  expect(await page.getByText("live", { exact: true }).count()).toBe(0);
  expect(await page.locator(".old .nodes").count()).toBe(1);
}

export async function expectFreshFigures(page: Page): Promise<void> {
  await expectNotices(page).not.toContain("These stats are old");
  await region(page, "node-0").getByText("live", { exact: true }).waitFor();
  await expect.poll(() => page.locator(".old").count()).toBe(0);
}
