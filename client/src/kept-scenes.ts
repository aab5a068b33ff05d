import { keptSceneCount } from "./generated/constants.js";
import { ServerMessage } from "./generated/protocol.js";
import { readServerMessage } from "./wire.js";

/**
 * The node has named a scene that the client does not have. The client has emptied its list, so a
 * resume brings the whole scene.
 */
export class UnknownScene extends Error {}

/**
 * A cache of large scenes, which a node then sends only once. The node keeps the same list of ids.
 */
export class KeptScenes {
  /** Whole `scene` messages, oldest first. Reading a message can change it, so these are copies. */
  readonly #scenes = new Map<bigint, ArrayBuffer>();
  #nextId?: bigint;

  /** Returns the ids to send in a new connection's login. */
  startConnection(): bigint[] {
    this.#nextId = undefined;
    return [...this.#scenes.keys()];
  }

  /**
   * Call it with every message. It returns the message, or for a `keptScene` the cached `scene`.
   */
  expand(message: ServerMessage): ServerMessage {
    const which = message.which();
    if (which === ServerMessage.KEEP_SCENE) this.#nextId = message.keepScene;
    else if (which === ServerMessage.SCENE) this.#keep(message);
    else if (which === ServerMessage.KEPT_SCENE) return this.#recall(message);
    return message;
  }

  #keep(message: ServerMessage): void {
    if (this.#nextId === undefined) return;
    this.#scenes.set(this.#nextId, message.segment.message.toArrayBuffer());
    this.#nextId = undefined;
    for (const id of [...this.#scenes.keys()].slice(0, -keptSceneCount)) this.#scenes.delete(id);
  }

  #recall({ keptScene: { id, room, epoch, tick } }: ServerMessage): ServerMessage {
    const kept = this.#scenes.get(id);
    if (!kept) {
      this.#scenes.clear();
      throw new UnknownScene(`the scene ${id} is not kept`);
    }
    const message = readServerMessage(kept.slice(0), { packed: false });
    Object.assign(message.scene, { room, epoch, tick });
    return message;
  }
}
