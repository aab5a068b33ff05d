import type { Update } from "../generated/script.js";
import { bytesOf } from "../wire.js";
import { applyPatch, decodeValue } from "./decode.js";
import { reuse } from "./tables.js";

/** A copy of a script's `room.state` and `player.view`. A table that changes is a new object. */
export class ScriptMirror {
  state: unknown = [];
  view: unknown = [];
  #names: string[] = [];

  /** `update` is undefined in a room without a script. */
  applySnapshot(update: Update | undefined): void {
    this.#names = update ? [...update.names] : [];
    const read = (part: "state" | "view") =>
      reuse(this[part], (update && decodeValue(bytesOf(update[part]), this.#names)) ?? []);
    this.state = read("state");
    this.view = read("view");
  }

  applyFrame(update: Update): void {
    if (update._hasNames()) for (const name of update.names) this.#names.push(name);
    if (update._hasState()) this.state = applyPatch(this.state, bytesOf(update.state), this.#names);
    if (update._hasView()) this.view = applyPatch(this.view, bytesOf(update.view), this.#names);
  }
}
