import type { Pointer } from "capnp-es";
import * as wire from "../generated/script.js";
import { Terrain } from "../grid.js";
import { RoomBase, type RoomEvents } from "../room.js";
import { plain, readAs } from "../wire.js";
import type { Game, Untyped } from "./types.js";

/** A room whose rules are all in Lua. */
export class ScriptRoom<G extends Game = Untyped> extends RoomBase<RoomEvents<G>, G> {
  readonly kind = "script";
  /** Undefined if the room has no map. */
  terrain?: Terrain;

  protected applyScene(body: Pointer): void {
    const scene = readAs(wire.Scene, body);
    this.terrain = scene._hasTerrain() ? new Terrain(plain(scene.terrain)) : undefined;
  }

  protected applySnapshot(body: Pointer): void {
    this.script.applySnapshot(readAs(wire.Update, body));
  }

  protected applyFrame(body: Pointer): void {
    this.script.applyFrame(readAs(wire.Update, body));
  }
}
