import type { Pointer } from "capnp-es";
import { RoomBase, type RoomEvents } from "./room.js";
import type { Game, Untyped } from "./script/types.js";

/** A room of a kind that the SDK does not know. Read its bodies with `readAs` and your schema. */
export class CustomRoom<G extends Game = Untyped> extends RoomBase<RoomEvents<G>, G> {
  readonly kind = "custom";
  /** The body of the latest scene. `snapshot` and `frame` hold the latest of their kind. */
  scene?: Pointer;
  snapshot?: Pointer;
  frame?: Pointer;

  /** Sends an input. `fill` writes the Input struct of the room's kind, with `initAs`. */
  play(fill: (body: Pointer) => void): Promise<void> {
    return this.submitInput(fill).accepted;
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
