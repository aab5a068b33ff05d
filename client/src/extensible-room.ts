import { type Pointer, type Struct, utils } from "capnp-es";
import type { Update } from "./generated/script.js";
import { RoomBase, type RoomEvents, type RoomPart } from "./room.js";
import type { Game, Untyped } from "./script/types.js";

export interface ExtensibleEvents<G extends Game = Untyped> extends RoomEvents<G> {
  /** A struct from the game's C++ extension. Read it with `readAs`. */
  extension: [part: RoomPart, body: Pointer];
}

interface ScriptAndExtension {
  readonly extension: Pointer;
  readonly script: Update;
  _hasScript(): boolean;
}

/** A world or a battle, to which a game can add a script and a C++ extension. */
export abstract class ExtensibleRoom<
  Events extends Record<keyof Events, unknown[]> & ExtensibleEvents<G>,
  G extends Game,
> extends RoomBase<Events, G> {
  /**
   * Sends an input to the extension. `fill` writes its Input struct, with `initAs`. Resolves when
   * the room has accepted the input.
   */
  sendExtension(fill: (body: Pointer) => void): Promise<void> {
    return this.submitInput((body) => {
      const input = this.initInput(body);
      // Only the setter selects a member of the union, so it is called first with an empty pointer.
      input.extension = utils.getPointer(0, input);
      fill(input.extension);
    }).accepted;
  }

  protected abstract initInput(body: Pointer): Struct & { extension: Pointer };

  protected applyExtension(part: RoomPart, body: Pointer): void {
    if (utils.isNull(body)) return;
    const room = this as unknown as RoomBase<ExtensibleEvents>;
    this.events.add(() => room.emit("extension", part, body));
  }

  protected applyScriptAndExtension(part: "snapshot" | "frame", from: ScriptAndExtension): void {
    const update = from._hasScript() ? from.script : undefined;
    if (part === "snapshot") this.script.applySnapshot(update);
    else if (update) this.script.applyFrame(update);
    this.applyExtension(part, from.extension);
  }
}
