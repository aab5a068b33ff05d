import { KeptScenes } from "./kept-scenes.js";
import { makeRoom, type Room } from "./kinds.js";
import type { RoomInfo } from "./messages.js";
import { refusedLocally } from "./outbox.js";
import { Refusal } from "./refusal.js";
import { roomParts } from "./room.js";
import { Decoder } from "./wire.js";

/** Mirrors a room without playing in it, from the admin API's view or from a recorded stream. */
export class Spectator {
  readonly room: Room;
  readonly #decoder = new Decoder();
  readonly #scenes = new KeptScenes();

  constructor(info: RoomInfo) {
    const submit = () => refusedLocally(new Refusal("notInRoom"));
    const send = () => submit().accepted;
    this.room = makeRoom(info, {
      submit,
      send,
      pending: () => [],
      unansweredMs: () => 0,
      latencyMs: () => 0,
    });
  }

  /** Applies the scenes, snapshots and frames among these framed messages. */
  feed(bytes: Uint8Array): void {
    for (const sent of this.#decoder.feed(bytes)) {
      const message = this.#scenes.expand(sent);
      const part = roomParts[message.which()];
      if (!part) continue;
      const data = message[part];
      this.room.receive(part, Number(data.tick), data.body);
    }
    this.room.events.flush();
  }
}
