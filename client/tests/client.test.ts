import { execFileSync } from "node:child_process";
import { Client, Refusal } from "troupe-client";
import { beforeAll, expect, test } from "vitest";
import { as, Cluster, troupe } from "./support/cluster.js";

let cluster: Cluster;
beforeAll(async () => {
  cluster = await Cluster.start(2);
  return () => cluster.stop();
});

test("a token logs in, and a wrong one is refused by name", async () => {
  const { url } = cluster.node(0);
  const token = execFileSync(troupe, ["token", "--data", cluster.data, "Tess"]).toString().trim();
  const client = await Client.connect({ url, token });
  expect(client).toMatchObject({ account: "Tess", gateway: "node-0", state: "online" });
  client.close();

  const refused = Client.connect({ url, token: `${token}x` });
  await expect(refused).rejects.toBeInstanceOf(Refusal);
  await expect(refused).rejects.toMatchObject({ reason: "badToken" });
});

test("a login passes over a gateway that is not one, and says so if none is", async () => {
  const notAGateway = cluster.node(0).consolePage.replace("http", "ws");
  const client = await Client.connect({ url: [notAGateway, cluster.node(1).url], guest: "Second" });
  expect(client.gateway).toBe("node-1");
  client.close();

  await expect(cluster.connect("Lost", notAGateway)).rejects.toMatchObject({
    reason: "unreachable",
  });
  await expect(cluster.connect("Lost", "127.0.0.1:7701")).rejects.toThrow("begins with ws://");
});

test("requests take turns, and each gets its own answer", async () => {
  const client = await cluster.connect("Rita");
  const answers = await Promise.allSettled([
    client.leave(),
    client.join(987_654),
    client.create("Rita's", { blueprint: "town" }),
    client.listRooms(),
    client.leave(),
  ]);
  expect(answers).toMatchObject([
    { reason: { reason: "notInRoom" } },
    { reason: { reason: "noSuchRoom" } },
    { value: { kind: "world", name: "Rita's" } },
    {
      value: {
        rooms: expect.arrayContaining([expect.objectContaining({ name: "Rita's" })]) as unknown,
      },
    },
    { status: "fulfilled" },
  ]);
  expect(client.room).toBeUndefined();
});

test("a burst far beyond the gateway's limit is paced, not cut off", async () => {
  const client = await cluster.connect("Eager");
  const world = as("world", await client.create("burst", { blueprint: "town" }));
  const answers = await Promise.allSettled(Array.from({ length: 400 }, () => world.cast(9999)));
  expect(answers).toMatchObject(Array(400).fill({ reason: { reason: "unknownSkill" } }));
  expect(client.state).toBe("online");
});

test("a newer login ends the older, and finds its room", async () => {
  const older = await cluster.connect("Twice");
  const world = await older.create("twice", { blueprint: "town" });
  const ended = older.next("end");
  const newer = await cluster.connect("Twice", cluster.node(1).url);

  expect(await ended).toMatchObject([{ reason: "replaced" }]);
  await expect.poll(() => newer.room?.id).toBe(world.id);
  await expect(world.say("anyone?")).rejects.toMatchObject({ reason: "notInRoom" });
  await expect(older.listRooms()).rejects.toMatchObject({ reason: "replaced" });
});

test("a room that moves is the same mirror, on its new node", async () => {
  const client = await cluster.connect("Mover");
  const world = as("world", await client.create("moving", { blueprint: "town" }));
  const { self } = world;
  const elsewhere = cluster.node(world.node === "node-0" ? 1 : 0);
  const [[moved]] = await Promise.all([client.next("moved"), cluster.move(world.id, elsewhere)]);
  await world.move("up");

  expect(moved).toBe(world);
  expect(world.node).toBe(elsewhere.name);
  expect(world.self).toBe(self);
});
