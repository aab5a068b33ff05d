import { decode, encode } from "@msgpack/msgpack";
import { entries, entry, Refusal } from "troupe-client";
import { expect, test } from "vitest";
import { applyPatch, decodeValue } from "../src/script/decode.js";
import { encodeMessage } from "../src/script/encode.js";
import { Timeline } from "../src/script/interpolation.js";
import { reuse } from "../src/script/tables.js";
import { pack } from "./support/pack.js";

test("values of every size read as another implementation wrote them", () => {
  const edges = [7, 8, 15, 16, 31, 32, 52].flatMap((bits) => [
    2 ** bits - 1,
    2 ** bits,
    2 ** bits + 1,
  ]);
  const sizes = [0, 15, 16, 31, 32, 255, 256, 65_535, 65_536];
  const value = [
    [null, true, false, 0.1, -1, -32, -33, "\ufeffé😀", ...edges, ...edges.map((n) => -n)],
    sizes.map((size) => "x".repeat(size)),
    sizes.map((size) => Array<number>(size).fill(1)),
    sizes.map((size) => Object.fromEntries(Array.from({ length: size }, (_, n) => [`k${n}`, n]))),
  ];
  expect(JSON.stringify(decodeValue(encode(value)))).toBe(JSON.stringify(value));
  expect(decodeValue(encode(1.5, { forceFloat32: true }))).toBe(1.5);
  expect(() => decodeValue(encode(["abc"]).subarray(0, 3))).toThrow("cut short");
});

test("columns set one field of many entries, and leave the old state alone", () => {
  const old = [{ hp: 1, x: 1 }, { hp: 2 }, { hp: 3 }];
  const cells = (...pairs: [number, number][]) => new Map(pairs);
  const columns = new Map<unknown, unknown>([
    [-1, cells([1, 90], [3, 40])],
    ["x", cells([1, 5])],
  ]);
  const state = applyPatch(old, pack([new Map([[4, 7]]), columns]), ["hp"]) as typeof old;
  expect(state).toEqual([{ hp: 90, x: 5 }, { hp: 2 }, { hp: 40 }, 7]);
  expect(state[1]).toBe(old[1]);
  expect(old).toEqual([{ hp: 1, x: 1 }, { hp: 2 }, { hp: 3 }]);
});

test("the protocol's example of a patch gives a new state, and leaves the old one alone", () => {
  const old = { players: { ann: { x: 1 }, bob: { x: 2 }, di: { x: 3 } } };
  const x = (value: number) => new Map([[-2, value]]);
  const patch = new Map([[-1, { ann: x(7), bob: null, cy: [x(0)] }]]);
  const state = applyPatch(old, pack(patch), ["players", "x"]) as typeof old;
  expect(state).toEqual({ players: { ann: { x: 7 }, cy: { x: 0 }, di: { x: 3 } } });
  expect(state.players.di).toBe(old.players.di);
  expect(old).toEqual({ players: { ann: { x: 1 }, bob: { x: 2 }, di: { x: 3 } } });
});

test("a patch appends to a list, cuts it, and tells the key -1 from a short name", () => {
  const patched = (table: unknown, ...changes: [number | string, unknown][]) =>
    applyPatch(table, pack(new Map(changes)), ["name"]);
  expect(patched(["a"], [1, "b"], [2, "c"], [3, [[]]])).toEqual(["b", "c", []]);
  expect(patched(["a", "b", "c"], [2, null], [3, null])).toEqual(["a"]);
  expect(patched({}, [-1, 1], ["-1", 2], [0, 3])).toEqual({ name: 1, "-1": 2, 0: 3 });
});

test("a table has the same keys as a list and as a map", () => {
  expect(entries(["a", "b"])).toEqual(entries({ 1: "a", 2: "b" }));
  for (const key of ["length", "constructor", "__proto__", "01", "0"]) {
    expect([entry(["a"], key), entry({}, key)]).toEqual([undefined, undefined]);
  }
  const old = { same: [1], list: ["a"] };
  const fresh = reuse(old, { same: [1], list: { 1: "a" } }) as typeof old;
  expect([fresh.same === old.same, Array.isArray(fresh.list)]).toEqual([true, false]);
});

test("what a node would not take is refused, with its path", () => {
  const problemOf = (message: unknown) => {
    const result = encodeMessage("name", message, 4096);
    return result instanceof Refusal ? result.message : decode(result.value);
  };
  const nested = (depth: number): unknown => (depth === 0 ? 1 : [nested(depth - 1)]);
  const doubled = (depth: number): unknown => (depth === 0 ? 1 : Array(2).fill(doubled(depth - 1)));
  expect(problemOf({ at: [1, NaN] })).toBe("badValue: message.at[1] is NaN, which cannot be sent");
  expect(problemOf({ big: 1n })).toMatch("message.big is a bigint");
  expect(problemOf([new Map()])).toMatch("message[0] is a Map");
  expect(problemOf({ "\ud800": 1 })).toMatch("a key of message has half of a surrogate pair");
  expect(problemOf(nested(16))).toEqual(nested(16));
  expect(problemOf(nested(17))).toMatch("more than 16 deep");
  expect(problemOf(doubled(15))).toMatch("tooLarge");
  expect(problemOf({ kept: "😀", left: undefined })).toStrictEqual({ kept: "😀" });
});

test("interpolation places values by their ticks, whatever the jitter", () => {
  const timeline = new Timeline<{ x: number; hp: number }>({ delayMs: 100 });
  for (let tick = 0; tick < 6; ++tick) {
    timeline.add(tick, 50, { x: 10 * tick, hp: tick }, 1000 + 50 * tick + (tick % 2) * 30);
  }
  expect(timeline.at(1275)?.x).toBeCloseTo(35, 0);
  expect(timeline.at(1275)?.hp).toBe(3);
  expect(timeline.at(9000)).toEqual({ x: 50, hp: 5 });

  // After a quiet time, the move takes its one tick.
  timeline.add(100, 50, { x: 60, hp: 5 }, 6000);
  expect([6040, 6075].map((now) => timeline.at(now)?.x)).toEqual([50, 55]);

  // A crash sets the room back.
  timeline.add(90, 50, { x: 1, hp: 5 }, 9000);
  timeline.add(91, 50, { x: 3, hp: 5 }, 9050);
  expect([9050, 9125].map((now) => timeline.at(now)?.x)).toEqual([1, 2]);
});

test("interpolation turns the short way, and does not glide through a jump", () => {
  const timeline = new Timeline<unknown>({ delayMs: 0, angles: ["aim"], maxStep: 20 });
  timeline.add(1, 50, [{ aim: 3, x: 0 }, { x: 0 }, { x: 7 }], 50);
  timeline.add(2, 50, { 1: { aim: -3, x: 10 }, 2: { x: 500 }, 4: { x: 1 } }, 100);
  expect(timeline.at(75)).toEqual([
    { aim: expect.closeTo(Math.PI) as number, x: 5 },
    { x: 0 },
    { x: 7 },
  ]);
});
