import type { Pointer } from "capnp-es";
import { RoomBase, type RoomEvents } from "./room.js";
import type { Game, Untyped } from "./script/types.js";

/** A room of a kind that the SDK does not know. Read its bodies with `readAs` and your schema. */
export class CustomRoom<G extends Game = Untyped> extends RoomBase<RoomEvents<G>, G> {
  readonly kind = "custom";
  /** The last of each. */
  scene?: Pointer;
  snapshot?: Pointer;
  frame?: Pointer;

  /** `fill` writes the kind's Input, with `initAs`. */
  play(fill: (body: Pointer) => void): Promise<void> {
    return this.submitPlay(fill).taken;
  }

  protected applyScene(body: Pointer): void {
    this.scene = body;
  }

  protected applySnapshot(body: Pointer): void {
    this.snapshot = body;
  }

  protected applyFrame(body: Pointer): void {
    this.frame = body;
  }
}
