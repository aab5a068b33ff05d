import { entries, type Room } from "troupe-client";
import { afterAll, beforeAll, expect, test } from "vitest";
import { as, type Cluster } from "./support/cluster.js";
import { type Lab, startLab } from "./support/scripted.js";

let cluster: Cluster;
beforeAll(async () => void (cluster = await startLab(1, "--message-bytes", "2048")));
afterAll(() => cluster.stop());

async function openLab(name: string, blueprint = "lab") {
  const client = await cluster.connect(name);
  return { client, room: await client.create<Lab>(name, { blueprint }) };
}

function record(room: Room<Lab>): string[] {
  const events: string[] = [];
  room.on("change", () => events.push(`change ${JSON.stringify(room.state.steps)}`));
  room.on("message", (name, message) => events.push(`${name} ${String(message)}`));
  return events;
}

test.for([
  ["lab", "script"],
  ["yard", "world"],
  ["siege", "battle"],
] as const)(
  "in the %s a tick brings state, then messages, then answers",
  async ([blueprint, kind]) => {
    const { room } = await openLab(kind, blueprint);
    const events = record(room);
    expect(room.kind).toBe(kind);
    events.push(`answer ${await room.send("step", 3)}`);
    expect(events).toEqual([
      `change {"${kind}":0}`,
      `welcome ${kind}`,
      `change {"${kind}":3}`,
      `stepped ${kind}`,
      "answer 3",
    ]);
    expect(await room.send("whisper", [1, 2])).toBeNull();
    expect(room.view).toEqual({ secret: [1, 2] });
  },
);

test("a scripted room has its map, and a view is one player's", async () => {
  const { room } = await openLab("Keeper");
  const { terrain } = as("script", room);
  expect([terrain?.width, terrain?.height]).toEqual([4, 3]);
  const other = await (await cluster.connect("Other")).join<Lab>(room.id);
  await room.send("whisper", "mine");
  await other.send("step", 1);
  expect([room.view, other.view]).toEqual([{ secret: "mine" }, []]);
});

test("a rate of 30 Hz gives the exact tick", async () => {
  expect((await openLab("Timer", "yard")).room.tickMs).toBe(1000 / 30);
});

test("a refusal has the game's reason, and one that nobody awaits is only an event", async () => {
  const { client, room } = await openLab("Refused");
  const reasons: string[] = [];
  client.on("refused", ({ reason }) => reasons.push(reason));
  void room.send("refuse", "ignored");
  void room.send("echo", NaN);
  await expect(room.send("refuse", "notNow")).rejects.toMatchObject({ reason: "notNow" });
  await expect(room.send("fail")).rejects.toMatchObject({ reason: "scriptError" });
  expect(reasons).toEqual(["badValue", "ignored", "notNow", "scriptError"]);
});

test("a room's last tick is seen before its settlement", async () => {
  const { client, room } = await openLab("Winner");
  await room.send("echo");
  const events = record(room);
  client.on("settlement", () => events.push(`settled ${String(room.state.winner)}`));
  const [answer] = await Promise.all([room.send("finish"), client.next("left")]);
  expect([answer, ...events.slice(1)]).toEqual(["bye", "over null", "settled Winner"]);
  await expect(room.send("echo")).rejects.toMatchObject({ reason: "notInRoom" });
});

test("names such as __proto__ are plain data", async () => {
  const { room } = await openLab("constructor");
  const added: string[] = [];
  room.listen("steps.*", { added: (_, name) => added.push(name) });
  const other = await (await cluster.connect("__proto__")).join<Lab>(room.id);
  await other.send("step", 2);
  await room.send("step", 1);
  const steps = [
    ["__proto__", 2],
    ["constructor", 1],
  ];
  expect(entries(room.state.steps).sort()).toEqual(steps);
  expect(added).toEqual(["constructor", "__proto__"]);
  expect("toString" in room.state.steps).toBe(false);

  const text = '{"__proto__":{"isAdmin":true}}';
  expect(JSON.stringify(await room.send("echo", JSON.parse(text)))).toBe(text);
  expect("isAdmin" in {}).toBe(false);
});

test("what cannot be sent is refused at the node's own limit, and the connection stays", async () => {
  const { client, room } = await openLab("Clumsy");
  const refusalOf = (promise: Promise<unknown>) => promise.then(() => "", String);
  const cycle: unknown[] = [];
  cycle.push(cycle);
  for (const value of [Infinity, cycle, "\ud800", () => 0]) {
    expect(await refusalOf(room.send("echo", value))).toMatch("badValue");
    expect(await refusalOf(client.call("tally", "add", value))).toMatch("badValue");
  }
  for (const name of ["", "x".repeat(300), "a\0b", "\ud800"]) {
    expect(await refusalOf(room.send(name as "echo"))).toMatch("Refusal");
  }
  expect(await refusalOf(client.call("tally", "add", "x".repeat(2000)))).toMatch("tooLarge");

  // Together these are past a gateway's burst, so they must be paced by their size.
  const sizes = Array.from({ length: 14 }, (_, n) => 1950 + n - 11);
  const results = await Promise.all(sizes.map((n) => refusalOf(room.send("echo", "x".repeat(n)))));
  expect(new Set(results)).toEqual(
    new Set(["", "Refusal: tooLarge: a message may have 2048 bytes"]),
  );
  const deepest: unknown = JSON.parse(`${"[".repeat(16)}1${"]".repeat(16)}`);
  for (const value of [deepest, 2 ** 53, -(2 ** 53), 0.1, 1e300]) {
    expect(await room.send("echo", value)).toEqual(value);
  }
  expect(client.state).toBe("online");
});

test("through random changes, the mirror equals the script's state and old states stay", async () => {
  const { client, room } = await openLab("Random");
  let seed = 7;
  const pick = <Item>(items: Item[]) =>
    items[(seed = (seed * 48_271) % 2_147_483_647) % items.length] as Item;
  const keys = [1, 1, 2, 2, 3, -1, "a", "__proto__", "length"];
  const values = [null, null, 1, 2.5, "é", false, [], [1, 2], [[1], { a: 1 }], { a: [3] }];
  await room.send("set", { path: ["root"], value: [] });
  const kept: [unknown, string][] = [];
  for (let round = 0; round < 25; ++round) {
    for (let change = 0; change < 4; ++change) {
      const path = ["root", pick(keys), pick(keys)].slice(0, pick([2, 3]));
      void room.send("set", { path, value: pick(values) });
    }
    const truth = await room.send("state");
    expect(room.state).toStrictEqual(truth);
    kept.push([room.state, JSON.stringify(room.state)]);
  }
  expect(kept.filter(([state, text]) => JSON.stringify(state) !== text)).toEqual([]);
  const { state } = room;
  await client.resync();
  expect(room.state).toBe(state);
});

test("listeners on a path follow entries, also when a list becomes a map", async () => {
  const { room } = await openLab("Listener");
  const set = (value: unknown, ...path: (string | number)[]) => room.send("set", { path, value });
  await set([{ hp: 1 }, { hp: 2 }], "rats");
  const events: string[] = [];
  const stop = room.listen("rats.*.hp", {
    added: (hp, id) => events.push(`${id} has ${String(hp)}`),
    changed: (hp, previous, id) => events.push(`${id} from ${String(previous)} to ${String(hp)}`),
    removed: (_, id) => events.push(`${id} is gone`),
  });
  room.listenToView("secret", { added: (value) => events.push(`secret ${JSON.stringify(value)}`) });
  await set(null, "rats", 1);
  await set("Ben", "rats", 2, "name");
  await set(5, "rats", 2, "hp");
  await room.send("whisper", false);
  stop();
  await set(null, "rats");
  expect(events).toEqual(["1 has 1", "2 has 2", "1 is gone", "2 from 2 to 5", "secret false"]);
});

test("interpolation passes through the values between two ticks", async () => {
  const { room } = await openLab("Glider");
  const steps = room.interpolate(() => room.state.steps.Glider ?? 0, { delayMs: 200 });
  await room.send("step", 100);
  const seen = new Set<number>();
  while (!seen.has(100)) {
    seen.add(steps.value);
    await new Promise(setImmediate);
  }
  expect([...seen]).toEqual([...seen].sort((a, b) => a - b));
  expect([...seen].some((value) => value > 0 && value < 100)).toBe(true);
});

test("a creature's values reach those who see it", async () => {
  const { room } = await openLab("Hatter", "yard");
  await room.send("wear", { color: "red" });
  const other = as("world", await (await cluster.connect("Onlooker")).join(room.id));
  const hatter = other.creatures.find(({ name }) => name === "Hatter");
  expect([hatter?.values, other.self?.values]).toEqual([{ hat: { color: "red" } }, {}]);
  const [[changed]] = await Promise.all([other.next("values"), room.send("wear", null)]);
  expect(changed).toBe(hatter);
  expect(changed.values).toEqual({});
});

test("a join that the script refuses rejects with its reason", async () => {
  const client = await cluster.connect("Stranger");
  await expect(client.join("club")).rejects.toMatchObject({ reason: "membersOnly" });
  const { id } = await client.join("lab");
  await expect(client.join("club")).rejects.toMatchObject({ reason: "membersOnly" });
  await expect.poll(() => client.room?.id).toBe(id);
  expect(await client.room?.send("step", 1)).toBe(1);
});

test("a new login finds the room that its account is in", async () => {
  const { client, room } = await openLab("Reloader");
  await room.send("step", 4);
  client.close();
  const again = await (await cluster.connect("Reloader")).rejoin<Lab>();
  expect(await again?.send("step", 1)).toBe(5);
  expect(await (await cluster.connect("Newcomer")).rejoin()).toBeUndefined();
});

test("calls are answered in order, and a service can tell a player anywhere", async () => {
  const [caller, friend] = [await cluster.connect("Caller"), await cluster.connect("Friend")];
  const counts = Array.from({ length: 50 }, (_, n) => n + 1);
  expect(await Promise.all(counts.map(() => caller.call<number>("tally/7", "add", 1)))).toEqual(
    counts,
  );
  await expect(caller.call("tally/7", "add", -1)).rejects.toMatchObject({ reason: "negative" });
  await expect(caller.call("nothing", "add")).rejects.toMatchObject({ reason: "noSuchService" });
  const told = Promise.all([friend.next("message"), caller.call("tally", "tell", "Friend")]);
  expect(await told).toEqual([["hello", { from: "Caller" }], null]);
});

test("a script takes players from the lobby and from a room into one that it opens", async () => {
  const [idle, { client: busy, room: old }] = [
    await cluster.connect("Idle"),
    await openLab("Busy"),
  ];
  const arrivals = [idle, busy].map(async (client) =>
    (await client.next("room"))[0].next("message"),
  );
  const left = busy.next("left");
  await idle.call("tally", "gather", ["Idle", "Busy"]);
  expect(await Promise.all(arrivals)).toEqual(Array(2).fill(["welcome", ["Idle", "Busy"]]));
  expect((await left)[0]).toBe(old);
  expect([idle.room?.blueprint, idle.room?.id]).toEqual(["club", busy.room?.id]);
});
