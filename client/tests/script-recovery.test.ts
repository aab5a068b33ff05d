import { expect, onTestFinished, test } from "vitest";
import { kill } from "./support/cluster.js";
import { Relay } from "./support/relay.js";
import { type Lab, startLab } from "./support/scripted.js";

async function enterThroughRelay(nodes: number, delayMs: number) {
  const cluster = await startLab(nodes);
  onTestFinished(() => cluster.stop());
  const relay = await Relay.start(cluster.node(0).port + 1, delayMs);
  onTestFinished(() => relay.stop());
  const client = await cluster.connect("Ann", relay.url, false);
  return { cluster, relay, client, room: await client.join<Lab>("lab") };
}

test("a prediction is right at every change, through a move, a resume and a crash", async () => {
  const { cluster, relay, client, room } = await enterThroughRelay(2, 40);
  let sent = 0;
  const timer = setInterval(() => {
    void room.send("step", 1);
    ++sent;
  }, 30);
  onTestFinished(() => clearInterval(timer));
  const confirmed = () => room.state.steps.Ann ?? 0;
  const errors = new Set<number>();
  room.on("change", () =>
    errors.add(room.predict("step", confirmed(), (sum, n) => sum + n) - sent),
  );
  const playOn = () => expect.poll(confirmed).toBeGreaterThan(sent + 3);

  for (const node of [0, 1]) {
    await cluster.move(room.id, cluster.node(node));
    await expect.poll(() => room.node).toBe(`node-${node}`);
    await playOn();
  }
  relay.cut();
  await client.next("resume");
  await playOn();
  await kill(cluster.node(1).process);
  await expect.poll(() => room.node).toBe("node-0");
  await playOn();

  clearInterval(timer);
  expect(await room.send("step", 0)).toBe(sent);
  expect([...errors]).toEqual([0]);
});

test("after a resume, listeners get what was missed, and a lost answer says so", async () => {
  const { cluster, relay, room } = await enterThroughRelay(1, 200);
  const [stays, leaves] = [await cluster.connect("Bob"), await cluster.connect("Cy")];
  const direct = await stays.join<Lab>("lab");
  await leaves.join("lab");
  await room.send("echo");
  const events: string[] = [];
  room.listen("steps.*", {
    changed: (steps, previous, name) => events.push(`${name} from ${previous} to ${steps}`),
    removed: (_, name) => events.push(`${name} is gone`),
  });

  const taken = room.send("step", 2);
  await expect.poll(() => direct.state.steps.Ann).toBe(2);
  relay.cut();
  const unsent = room.send("echo", "later");
  await leaves.leave();
  await expect(taken).rejects.toMatchObject({ reason: "answerLost" });
  expect(await unsent).toBe("later");
  expect(events.sort()).toEqual(["Ann from 0 to 2", "Cy is gone"]);
});
