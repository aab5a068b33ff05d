import { Client } from "troupe-client";
import { expect, onTestFinished, test } from "vitest";
import { as } from "./support/cluster.js";
import { MockGateway } from "./support/mock-gateway.js";

async function enterWorld(busyLogins = 0) {
  const gateway = await MockGateway.start();
  onTestFinished(() => gateway.stop());
  gateway.busyLogins = busyLogins;
  const client = await Client.connect({ url: gateway.url, guest: "Ann" });
  onTestFinished(() => client.close());
  const refusals: string[] = [];
  client.on("refused", ({ reason }) => refusals.push(reason));
  const world = as("world", await client.join("town"));
  const expectInputs = (...numbers: number[]) => expect.poll(() => gateway.inputs).toEqual(numbers);
  return { gateway, client, world, refusals, expectInputs };
}

test("what a crash undid is sent again, except for chat, and has one result", async () => {
  const { gateway, world, refusals, expectInputs } = await enterWorld();
  const taken = [world.cast(1), world.cast(1), world.say("once"), world.cast(1)];
  const pending = world.cast(1);
  await expectInputs(1, 2, 3, 4, 5);
  gateway.refuse(2, "onCooldown");
  gateway.acknowledge(4);
  await Promise.allSettled(taken);

  gateway.crash({ ack: 1 });
  await expectInputs(2, 4, 5);
  gateway.refuse(2, "onCooldown");
  gateway.refuse(5, "noMana");
  await expect(pending).rejects.toMatchObject({ reason: "noMana" });
  expect(refusals).toEqual(["onCooldown", "noMana"]);
});

test("a chat line that was refused is not sent again", async () => {
  const { gateway, world, expectInputs } = await enterWorld();
  const line = world.say("too fast");
  void world.cast(1);
  await expectInputs(1, 2);
  gateway.refuse(1, "tooManyChats");
  await expect(line).rejects.toMatchObject({ reason: "tooManyChats" });

  gateway.crash({ ack: 0 });
  await expectInputs(2);
});

test("the prediction stays where it was while undone moves are made again", async () => {
  const { gateway, world, expectInputs } = await enterWorld();
  for (const number of [1, 2, 3]) {
    const move = world.move("right");
    await expect.poll(() => gateway.inputs).toContain(number);
    gateway.stepRight();
    gateway.acknowledge(number);
    await move;
  }

  gateway.crash({ ack: 1, x: 1 });
  await expectInputs(2, 3);
  expect([world.self?.x, world.predicted.x]).toEqual([1, 3]);
  for (const number of [2, 3]) {
    gateway.stepRight();
    gateway.acknowledge(number);
    await world.next("step");
    expect([world.self?.x, world.predicted.x]).toEqual([number, 3]);
  }
});

test("messages that a crash undid are pending again, and keep their first answers", async () => {
  const { gateway, world, refusals, expectInputs } = await enterWorld();
  const message = { size: 1 };
  const answers = [1, 2, 3, 4].map((size) => world.send("step", Object.assign(message, { size })));
  await expectInputs(1, 2, 3, 4);
  gateway.refuse(3, "tired");
  gateway.acknowledge(4);
  await Promise.allSettled(answers);
  expect(world.pending("step")).toEqual([]);

  gateway.crash({ ack: 1 });
  await expectInputs(2, 3, 4);
  expect(world.pending("step")).toEqual([{ size: 2 }, { size: 4 }]);
  const unanswered = world.send("step", message);
  await expectInputs(2, 3, 4, 5);
  gateway.crash({ ack: 5 });
  await expect(unanswered).rejects.toMatchObject({ reason: "answerLost" });
  expect([world.pending("step"), await answers[1], refusals]).toEqual([[], null, ["tired"]]);
});

test.each([0, 1])("a waiting move has no known result after a crash to input %i", async (ack) => {
  const { gateway, world, expectInputs } = await enterWorld();
  const [move, cast] = [world.move("right"), world.cast(1)];
  await expectInputs(1, 2);
  gateway.acknowledge(2);
  await cast;

  gateway.crash({ ack });
  await expect(move).rejects.toMatchObject({ reason: "answerLost" });
});

test("a room that fell back to a checkpoint gets no old input, and waiting ones are refused", async () => {
  const { gateway, client, world, refusals, expectInputs } = await enterWorld();
  const [taken, pending] = [world.cast(1), world.move("right")];
  await expectInputs(1, 2);
  gateway.acknowledge(1);
  await taken;

  gateway.crash({ rewoundEpoch: 2 });
  await client.next("disconnect");
  void world.cast(1);
  await expect(pending).rejects.toMatchObject({ reason: "rewound" });
  await expectInputs(3);
  expect(refusals).toEqual(["rewound"]);
  expect(world.predicted.x).toBe(0);
});

test("a new visit to the same room gets no input of the old one", async () => {
  const { gateway, world, expectInputs } = await enterWorld();
  const [taken, pending] = [world.cast(1), world.move("right")];
  await expectInputs(1, 2);
  gateway.acknowledge(1);
  await taken;

  gateway.crash({ stay: 2n });
  await expect(pending).rejects.toMatchObject({ reason: "seatLost" });
  void world.cast(1);
  await expectInputs(3);
});

test("the history of acknowledged inputs is bounded", async () => {
  const { gateway, world } = await enterWorld();
  const casts = Array.from({ length: 260 }, () => world.cast(1));
  const timer = setInterval(() => gateway.acknowledge(gateway.inputs.length), 20);
  await Promise.all(casts).finally(() => clearInterval(timer));

  gateway.crash({});
  await expect.poll(() => gateway.inputs[0]).toBe(5);
});

test("a login that is told `busy` tries again after growing pauses", async () => {
  const { gateway } = await enterWorld(2);
  const [first = 0, second = 0, third = 0] = gateway.loginTimes;
  expect(second - first).toBeGreaterThanOrEqual(250);
  expect(third - second).toBeGreaterThanOrEqual(500);
});
