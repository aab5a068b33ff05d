import { fileURLToPath } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { as, Cluster } from "./support/cluster.js";

const content = fileURLToPath(new URL("../../tests/safety/content", import.meta.url));

let cluster: Cluster;
beforeAll(async () => {
  cluster = await Cluster.start(1, "--content", content);
  return () => cluster.stop();
});

test("a ticket from the backend opens a room once", async () => {
  const client = await cluster.connect("Tina");
  await expect(client.join("vault")).rejects.toMatchObject({ reason: "ticketRequired" });

  const answer = await cluster.backend("POST", "tickets", { player: "Tina", blueprint: "vault" });
  const { ticket } = (await answer.json()) as { ticket: string };
  expect(await client.join("vault", { ticket })).toMatchObject({ name: "vault" });
  await client.leave();
  await expect(client.join("vault", { ticket })).rejects.toMatchObject({
    reason: "ticketRequired",
  });
});

test("a loadout from the backend reaches the profile and the room", async () => {
  const client = await cluster.connect("Lou");
  const world = as("world", await client.join("yard"));
  expect(world.skills.map(({ id }) => id)).toEqual([1, 2, 3]);

  await cluster.backend("PUT", "players/Lou/loadout", { skills: [4] });
  await expect.poll(() => client.profile.loadout.skills).toEqual([4]);
  await expect.poll(() => world.skills.map(({ id }) => id)).toEqual([4]);
});
