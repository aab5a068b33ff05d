import type { Creature, Direction, Point, World } from "troupe-client";
import type { Stage } from "../common/art/stage.js";
import { cellAt, distance, isSameCell } from "./geometry.js";
import { heldDirection, heldPointer } from "./held-input.js";
import { directionKeys, onKey } from "./keys.js";
import { firstStep } from "./route.js";

const maxPendingKeySteps = 2;
/** If a pointer is down for longer than this, the player follows it until it is released. */
const longestTapMs = 350;

/** Turns keys, taps and a held pointer into steps. */
export class Walking {
  /** Where the player is heading. It may be a creature, which moves. */
  goal?: Point | Creature;
  #isFollowingPointer = false;
  /** Where the route's last step began, until that step has been sent. */
  #stepFrom?: Point;
  #pendingKeySteps = 0;

  constructor(
    private readonly world: World,
    private readonly stage: Stage,
    closed: AbortSignal,
  ) {
    const followKeys = () => world.walk(heldDirection());
    onKey(closed, (event) => {
      const direction = directionKeys[event.code];
      if (!direction) return;
      event.preventDefault();
      if (!event.repeat) this.#stepByKey(direction);
      followKeys();
    });
    window.addEventListener("keyup", followKeys, { signal: closed });
    window.addEventListener("blur", followKeys, { signal: closed });
    followKeys();
  }

  get isWalking(): boolean {
    return this.goal !== undefined || heldDirection() !== undefined;
  }

  /** Takes the next step towards the goal. Call it for each frame, once the camera is placed. */
  steer(): void {
    const { world } = this;
    this.#followPointer();
    if (world.self?.state === "dead") this.goal = undefined;
    const from = world.predicted;
    if (!this.goal || (this.#stepFrom && isSameCell(this.#stepFrom, from))) return;

    // A step onto an ally swaps places with it, and the two would keep swapping for ever.
    const isBesideCreature = "id" in this.goal && distance(from, this.goal) <= 1;
    const direction = isBesideCreature ? undefined : firstStep(world, this.goal);
    if (!direction) {
      this.goal = undefined;
      return;
    }
    this.#stepFrom = from;
    const done = () => {
      if (this.#stepFrom === from) this.#stepFrom = undefined;
    };
    world.move(direction).then(done, done);
  }

  #followPointer(): void {
    const pointer = heldPointer();
    const isFollowing = !!pointer && performance.now() - pointer.since > longestTapMs;
    if (isFollowing) this.goal = cellAt(this.stage.toRoom(pointer));
    else if (this.#isFollowingPointer && !pointer) this.goal = undefined;
    this.#isFollowingPointer = isFollowing;
  }

  /** Each key press makes a step, even if the key is released before the step is due. */
  #stepByKey(direction: Direction): void {
    this.goal = undefined;
    if (this.#pendingKeySteps >= maxPendingKeySteps) return;
    const done = () => --this.#pendingKeySteps;
    ++this.#pendingKeySteps;
    this.world.move(direction).then(done, done);
  }
}
