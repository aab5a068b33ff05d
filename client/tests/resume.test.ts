import { type Client, directions, type World } from "troupe-client";
import { expect, onTestFinished, test } from "vitest";
import { as, Cluster, kill } from "./support/cluster.js";
import { Relay } from "./support/relay.js";

async function startCluster(size: number): Promise<Cluster> {
  const cluster = await Cluster.start(size);
  onTestFinished(() => cluster.stop());
  return cluster;
}

async function startRelay(cluster: Cluster, node: number, delayMs: number): Promise<Relay> {
  const relay = await Relay.start(cluster.node(node).port + 1, delayMs);
  onTestFinished(() => relay.stop());
  return relay;
}

/** Holds one key after another, as a restless player does. Returns a function that lets go. */
function roam(world: World): () => void {
  let turns = 0;
  const timer = setInterval(() => world.walk(directions[[0, 2, 1, 3][turns++ % 4] ?? 0]), 300);
  onTestFinished(() => clearInterval(timer));
  return () => {
    clearInterval(timer);
    world.walk();
  };
}

async function expectSteps(world: World, steps: number): Promise<void> {
  for (let step = 0; step < steps; ++step) await world.next("step");
}

async function expectAgreement(cluster: Cluster, client: Client, world: World): Promise<void> {
  await world.move("down").catch(() => undefined);
  const stances = async () => {
    const onServer = (await cluster.view(world)).creatures.find(({ id }) => id === client.player);
    const all = [onServer, world.self, world.predicted];
    return [...new Set(all.map((stance) => [stance?.x, stance?.y, stance?.facing].join()))];
  };
  await expect.poll(stances).toHaveLength(1);
  expect(client.state).toBe("online");
}

test("through delay, stalls and a takeover, a walker ends where the server says", async () => {
  const cluster = await startCluster(2);
  const relay = await startRelay(cluster, 0, 150);
  const client = await cluster.connect("Far away", relay.url, false);
  const world = as("world", await client.join("town"));
  await cluster.move(world.id, cluster.node(1));
  await expect.poll(() => world.node).toBe("node-1");
  const goodbyes: string[] = [];
  client.on("disconnect", ({ reason }) => goodbyes.push(reason));
  client.on("end", ({ reason }) => goodbyes.push(reason));

  const stalls = setInterval(() => relay.stall(500), 1300);
  onTestFinished(() => clearInterval(stalls));
  let letGo = roam(world);
  await expectSteps(world, 20);
  letGo();
  await expectAgreement(cluster, client, world);
  expect(client.latencyMs).toBeGreaterThanOrEqual(300);

  letGo = roam(world);
  await expectSteps(world, 3);
  await kill(cluster.node(1).process);
  await expect.poll(() => world.node).toBe("node-0");
  await expectSteps(world, 10);
  letGo();
  await expectAgreement(cluster, client, world);
  expect(goodbyes).not.toContain("flooding");
});

test("when its gateway dies with its room, a client resumes on one that it was told of", async () => {
  const cluster = await startCluster(2);
  const client = await cluster.connect("Orphan");
  const world = as("world", await client.join("town"));
  await cluster.move(world.id, cluster.node(0));
  const letGo = roam(world);
  await expectSteps(world, 3);

  await Promise.all([client.next("resume"), kill(cluster.node(0).process)]);
  await expect.poll(() => world.node).toBe("node-1");
  await expectSteps(world, 3);
  letGo();
  expect(client.gateway).toBe("node-1");
  expect(client.room).toBe(world);
  await expectAgreement(cluster, client, world);
});

test("steps that were made just before the gateway and the room died are not undone", async () => {
  const cluster = await startCluster(2);
  const client = await cluster.connect("Walker");
  const world = as("world", await client.join("town"));
  await cluster.move(world.id, cluster.node(0));
  await expect.poll(() => world.node).toBe("node-0");
  await world.move("up");
  await world.move("right");
  const { x, y } = world.predicted;

  await kill(cluster.node(0).process);
  await expect.poll(() => world.node).toBe("node-1");
  const onServer = async () =>
    (await cluster.view(world)).creatures.find(({ id }) => id === client.player);
  await expect.poll(onServer).toMatchObject({ x, y });
  await expect.poll(() => world.predicted).toMatchObject({ x, y });
});

test("inputs that a broken connection lost are sent again, and none is taken twice", async () => {
  const cluster = await startCluster(1);
  const relay = await startRelay(cluster, 0, 150);
  const [speaker, listener] = [
    await cluster.connect("Speaker", relay.url, false),
    await cluster.connect("Listener"),
  ];
  const room = await speaker.join("town");
  await listener.join("town");
  const heard: string[] = [];
  listener.on("chat", ({ text }) => heard.push(text));

  const unacknowledged = room.say("taken");
  await listener.next("chat");
  const lost = room.say("lost");
  relay.cut();
  await Promise.all([lost, speaker.next("resume"), room.say("later")]);
  await expect(unacknowledged).rejects.toMatchObject({ reason: "answerLost" });
  await expect.poll(() => heard).toEqual(["taken", "lost", "later"]);
});

test.each(["stays", "moves", "dies"])(
  "inputs whose refusals were lost are not reported as accepted, if the room %s",
  async (fate) => {
    const cluster = await startCluster(2);
    const relay = await startRelay(cluster, 0, 0);
    const client = await cluster.connect("Unlucky", relay.url, false);
    const world = as("world", await client.join("town"));
    const witness = await cluster.connect("Witness");
    const witnessed = await witness.join("town");
    const moveTo = async (index: number) => {
      await cluster.move(world.id, cluster.node(index));
      await expect.poll(() => witnessed.node).toBe(`node-${index}`);
    };
    await moveTo(1);
    await expect.poll(() => world.node).toBe("node-1");
    await expect(world.cast(999)).rejects.toMatchObject({ reason: "unknownSkill" });
    const refusals: string[] = [];
    client.on("refused", ({ reason }) => refusals.push(reason));

    // The room refuses the cast, and the gateway the empty line.
    relay.losesReplies = true;
    const inputs = [world.cast(999), world.say(""), world.move("up"), world.say("all taken")];
    await witness.next("chat");
    if (fate !== "stays") await moveTo(0);
    if (fate === "dies") {
      // The moves have stored the inputs, so the takeover does not undo them.
      await moveTo(1);
      await kill(cluster.node(1).process);
    }
    relay.cut();

    for (const input of inputs) await expect(input).rejects.toMatchObject({ reason: "answerLost" });
    expect(refusals).toEqual([]);
    await expectAgreement(cluster, client, world);
  },
);

test("a gateway that falls silent is left for another", async () => {
  const cluster = await startCluster(1);
  const relay = await startRelay(cluster, 0, 0);
  const client = await cluster.connect("Patient", relay.url);
  const world = as("world", await client.join("town"));

  relay.stall(60_000);
  const [[cause]] = await Promise.all([client.next("disconnect"), world.move("up")]);
  expect(cause.detail).toContain("no answer to a ping");
  await expectAgreement(cluster, client, world);
});
