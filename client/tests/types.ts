// Nothing runs this file. `tsc` checks that games can write these things, and cannot write the rest.
import { type Client, entries, type Room } from "troupe-client";
import { expectTypeOf } from "vitest";

declare const client: Client;
declare function draw(state: { steps: Record<string, number> }, view: object): void;
declare function show(name: string, message: unknown): void;

export async function withoutTypes(): Promise<number> {
  /* eslint-disable @typescript-eslint/no-unsafe-argument */
  const room = await client.join("race");
  room.on("change", () => draw(room.state, room.view));
  room.on("message", (name, message) => show(name, message));
  const steps = await room.send("step", {});
  room.listen("steps.*", { added: (count: number, name) => show(name, count) });
  const typed: Room<Race> = room;
  return steps === null ? typed.send("step", { size: 1 }) : 0;
  /* eslint-enable */
}

interface Race {
  state: { runners: Record<string, { x: number }> };
  view: { cards: string[] };
  handlers: { step(message: { size: number }): number; rest(): null };
  messages: { fell: { name: string }; lap: number };
}

export async function withTypes(): Promise<void> {
  const room = await client.join<Race>("race");
  expectTypeOf(room.state).toEqualTypeOf<Race["state"]>();
  expectTypeOf(room.view.cards).toEqualTypeOf<string[]>();
  expectTypeOf(await room.send("step", { size: 1 })).toEqualTypeOf<number>();
  expectTypeOf(await room.send("rest")).toEqualTypeOf<null>();
  expectTypeOf(room.predict("step", 0, (x, { size }) => x + size)).toEqualTypeOf<number>();
  expectTypeOf(entries(room.state.runners)).toEqualTypeOf<[string, { x: number }][]>();
  // @ts-expect-error There is no such handler.
  await room.send("fly");
  // @ts-expect-error The message is missing.
  await room.send("step");

  room.on("message", (name, message) => {
    if (name === "lap") expectTypeOf(message).toEqualTypeOf<number>();
  });
  room.listen("runners.*.x", { changed: (x) => expectTypeOf(x).toEqualTypeOf<number>() });
  room.listen(["runners", client.account], {
    added: (runner) => expectTypeOf(runner).toEqualTypeOf<{ x: number }>(),
  });
  room.listenToView("cards.*", { added: (card) => expectTypeOf(card).toEqualTypeOf<string>() });
  if (room.kind === "world") room.on("die", (who) => show(who.name, room.state.runners));
}
