import { Message } from "capnp-es";
import { expect, test } from "vitest";
import { Event_Which, Frame } from "../src/generated/world.js";
import { forEachHandle, EventCursor } from "../src/world/event-cursor.js";

test("events read in place are those that the generated code wrote", () => {
  const events = new Message().initRoot(Frame)._initEvents(4);
  events.forEach((event, index) => (event.who = 60_000 + index));
  Object.assign(events.get(0)._initHit(), { by: 7, amount: 65_535 });
  Object.assign(events.get(1)._initRespawn(), { column: 3, row: 4 });
  events.get(2).cast = 4_000_000_000;
  events.get(3).aim = 9;

  const records = new EventCursor(events);
  const next = () => records.next() && records;
  expect(next()).toMatchObject({ who: 60_000, which: Event_Which.HIT, first: 7, second: 65_535 });
  expect(records.nextIf(Event_Which.AIM)).toBe(false);
  expect(next()).toMatchObject({ who: 60_001, which: Event_Which.RESPAWN, first: 3, second: 4 });
  expect(next()).toMatchObject({ who: 60_002, which: Event_Which.CAST, value: 4_000_000_000 });
  expect(records.nextIf(Event_Which.AIM) && records.first).toBe(9);
  expect(next()).toBe(false);
});

test("handles read in place are those that the generated code wrote", () => {
  const who = new Message().initRoot(Frame)._initDrains(1).get(0)._initWho(3);
  [5, 65_535, 1].forEach((handle, index) => who.set(index, handle));
  const read: number[] = [];
  forEachHandle(who, (handle) => read.push(handle));
  expect(read).toEqual([5, 65_535, 1]);
});
