import type { Page } from "playwright-core";
import { Client } from "troupe-client";
import { expect, onTestFinished, test } from "vitest";
import {
  button,
  enter,
  logged,
  phone,
  push,
  region,
  say,
  shown,
  toast,
} from "./support/browser.js";
import { fight, headForPortal } from "./support/hero.js";
import { backendToken } from "./support/issuer.js";
import { layoutFaults, middleOf, watchDevices } from "./support/screen.js";
import { cluster, setUpEachTest, tabs } from "./support/set-up.js";

setUpEachTest(2, "--login-name-claim", "nick");

const press = (page: Page, name: string) => push(button(page, name));

/** Into the chat box, which has the focus once a channel is chosen. */
async function type({ keyboard }: Page, text: string) {
  await keyboard.insertText(text);
  await keyboard.press("Enter");
}

/** Makes moves until a part of the page has this text. */
async function playUntil(page: Page, name: string, text: string, move: () => Promise<void>) {
  const isShown = async () => {
    const [count] = await Promise.all([
      page.locator(`[aria-label="${name}"]`, { hasText: text }).count(),
      move(),
    ]);
    return count > 0;
  };
  await expect
    .poll(isShown, { timeout: 120_000, interval: 40, message: `${name}: ${text}` })
    .toBe(true);
}

test("a new player wins the boss's crown by touch alone", { timeout: 240_000 }, async () => {
  const quest = "Clear the road of slimes";
  const token = backendToken(cluster.data, { sub: "u17", nick: "Ada" });
  const ada = await tabs.open(`${cluster.node(0).gamePage}#token=${token}`, phone);
  const devices = await watchDevices(ada);
  await ada.getByLabel("Play town").waitFor();
  expect(await ada.locator(".cards h2").allTextContents()).toEqual([
    "town",
    "field",
    "training",
    "waves",
  ]);
  await enter(ada, "town");
  await press(ada, "Choose Warrior");
  await button(ada, "Cleave").waitFor();
  await press(ada, "Merchant");
  await press(ada, "Buy Iron sword");
  await toast(ada, "You cannot afford that");
  await press(ada, "Quests");
  await press(ada, `Accept ${quest}`);
  await press(ada, "Close");
  await shown(ada, "Quest progress", "0 / 3");

  await playUntil(ada, "Room", "field", () => headForPortal(ada, "town"));
  await playUntil(ada, "Quest progress", "3 / 3", () => fight(ada, "field", "Slime"));
  await playUntil(ada, "Room", "town", () => headForPortal(ada, "field"));
  await press(ada, `Claim ${quest}`);
  await logged(ada, "+1 Slime hunter's badge");

  await press(ada, "Merchant");
  for (const item of ["Iron sword", "Potion", "Potion"]) await press(ada, `Buy ${item}`);
  await press(ada, "Bag");
  await shown(ada, "Bag", /Potion ×\d/);
  const attack = async () =>
    Number(
      await region(ada, "Bag").locator(".stat", { hasText: "Attack" }).locator("b").textContent(),
    );
  const unarmed = await attack();
  await press(ada, "Wear Iron sword");
  await expect.poll(attack).toBe(unarmed + 10);
  await press(ada, "Close");
  await press(ada, "Potion");
  await logged(ada, "-1 Potion");

  await press(ada, "Dungeon");
  await press(ada, "Join the queue");
  await shown(ada, "Queue", /In the queue for \d+ s/);
  await shown(ada, "Boss", "Phase 1");
  await expect.poll(() => layoutFaults(ada)).toEqual([]);
  const attackBoss = () => fight(ada, "dungeon", "Warden");
  await playUntil(ada, "Boss", "Phase 2", attackBoss);
  await playUntil(ada, "Result", "Victory", attackBoss);
  await shown(ada, "Result", "1 Warden's crown");
  await expect.poll(() => layoutFaults(ada)).toEqual([]);

  await shown(ada, "Room", "town");
  await press(ada, "Bag");
  await press(ada, "Wear Warden's crown");
  await button(ada, "Take off Warden's crown").waitFor();
  await press(ada, "Ranks");
  await region(ada, "Ranks").getByRole("row", { name: "1 Ada 1,025" }).waitFor();
  expect(await devices()).toEqual(["touch"]);
});

test("two players trade, form a party and whisper, and their text stays text", async () => {
  const name = "<marquee>Bob";
  const line = "<img src=x onerror=alert(1)>";
  const ada = await tabs.logIn(cluster.node(0), "Ada");
  const bob = await tabs.logIn(cluster.node(1), name);
  await Promise.all([enter(ada, "town"), enter(bob, "town")]);
  const grant = (account: string, key: string) =>
    cluster.backend("POST", `players/${encodeURIComponent(account)}/transfers`, {
      key,
      items: [key],
    });
  await Promise.all([grant("Ada", "sword:1"), grant(name, "gold:7")]);

  const offer = async (gold: number) => {
    await ada.getByLabel("Get Gold").fill(`${gold}`);
    await press(ada, "Offer");
    await shown(bob, "Offer", `Ada offers 1 Iron sword for ${gold} gold`);
  };
  await press(ada, "Trade");
  await ada.getByLabel("Trade with").fill(name);
  await ada.getByLabel("Give Iron sword").fill("1");
  await offer(9);
  await press(bob, "Decline the offer");
  await toast(ada, `${name} declined your offer`);
  await offer(8);
  await press(bob, "Accept the offer");
  await toast(bob, "one of you lacks the goods");
  await offer(7);
  await press(bob, "Accept the offer");
  await shown(ada, "You", "7 gold");
  await bob.keyboard.press("b");
  await shown(bob, "Bag", "Iron sword");
  await bob.keyboard.press("r");
  await toast(bob, "You have no potion");

  await bob.keyboard.press("p");
  await press(bob, "Invite Ada");
  await shown(ada, "Invitation", `${name} invites you`);
  await press(ada, "Join the party");
  await press(ada, "Party");
  await Promise.all([ada, bob].map((page) => shown(page, "Party", "Your party")));
  await press(bob, "Leave the party");
  await shown(ada, "Party", "You are in no party");

  await press(bob, "Whisper to Ada");
  await type(bob, line);
  await logged(ada, `From ${name} ${line}`);
  await logged(bob, `To Ada ${line}`);
  await ada.getByLabel("Channel").selectOption("World");
  await type(ada, "Hello all");
  await logged(bob, "[World] Ada Hello all");
  for (const page of [ada, bob]) expect(await page.locator("marquee, img[src=x]").count()).toBe(0);
});

test("a distant player shows by its display name, and no click lands on what it was not for", async () => {
  const token = backendToken(cluster.data, { sub: "u18", nick: "Bob" });
  const bob = await Client.connect({ url: cluster.node(0).url, token });
  onTestFinished(() => bob.close());
  const ada = await tabs.logIn(cluster.node(0), "Ada");
  await enter(ada, "town");
  await press(ada, "Later");
  await bob.call("party", "invite", "Ada");
  await shown(ada, "Invitation", "Bob invites you");
  await press(ada, "Ignore");
  await bob.call("chat", "world", "Anyone?");
  await logged(ada, "[World] Bob Anyone?");
  await ada.getByRole("log").getByText("Bob").click();
  const [heard] = await Promise.all([bob.next("message"), type(ada, "Yes")]);
  expect(heard).toMatchObject(["whisper", { from: "Ada", text: "Yes" }]);
  await logged(ada, "To Bob Yes");

  // Once the first item is sold, the second has its place in the list.
  const items = ["potion:1", "sword:1"];
  await cluster.backend("POST", "players/Ada/transfers", { key: "gift", items });
  await press(ada, "Merchant");
  await press(ada, "Sell Potion");
  await button(ada, "Sell Potion").waitFor({ state: "detached" });
  await button(ada, "Sell Iron sword").scrollIntoViewIfNeeded();
  const { x, y } = await middleOf(button(ada, "Sell Iron sword"));
  await ada.mouse.move(x, y);
  await ada.mouse.down({ clickCount: 2 });
  await ada.mouse.up({ clickCount: 2 });

  const town = await bob.join("town");
  const [isDisabled] = await Promise.all([
    ada.waitForFunction(() => {
      const accept = document.querySelector<HTMLButtonElement>('[aria-label="Accept the offer"]');
      return accept && { atFirst: accept.disabled };
    }),
    town.send("offer", { to: "Ada", give: {}, take: { sword: 1 } }),
  ]);
  expect(await isDisabled.jsonValue()).toEqual({ atFirst: true });
  await press(ada, "Accept the offer");
  await toast(ada, "The trade is made");
});

test("a world without the sample's scripts has none of its panels", async () => {
  const ada = await tabs.logIn(cluster.node(0), "Ada");
  await press(ada, "bench-rooms");
  await button(ada, "Bench spell").waitFor();
  await ada.keyboard.press("b");
  await say(ada, "Anyone?");
  await logged(ada, "Ada Anyone?");
  expect(await ada.locator(".menu, .sheet, .notice, .toast, select:visible").count()).toBe(0);
});
