import type { Client } from "@colyseus/core";
import { schema, type SchemaType, StateView, t } from "@colyseus/schema";
import { type Body, Entity } from "./body.ts";
import { Grid } from "./grid.ts";
import { Interest } from "./interest.ts";
import { Message, TickingRoom } from "./ticking-room.ts";
import { type Layout, World } from "./world.ts";

const OpenState = schema({ entities: t.map(Entity) }, "OpenState");
type State = SchemaType<typeof OpenState>;
type Player = Client & { userData: Body };

abstract class WorldRoom extends TickingRoom<{ state: State; client: Player }> {
  protected readonly tickMs = 50;
  protected world!: World;

  protected open(state: State, layout: Layout): void {
    this.state = state;
    this.stopBuiltInTimers();
    this.world = new World(state.entities, layout, this.index + 1);
    this.onMessage(Message.move, (player: Player, way: number) => this.move(player, way));
    this.onMessage(Message.probe, (player: Player, way: number) => {
      this.move(player, way);
      this.answerAfterTick(player);
    });
    this.onMessage(
      Message.cast,
      (player: Player, skill: number) => (player.userData.nextCast = skill & 1),
    );
  }

  private move(player: Player, way: number): void {
    player.userData.nextMove = way & 3;
    this.keepTicking();
  }

  protected step(): void {
    this.world.step();
  }

  override onJoin(player: Player): void {
    player.userData = this.world.enter(player.view ?? null);
  }

  override onLeave(player: Player): void {
    this.world.leave(player.userData);
  }
}

const smallGrid = new Grid(64);

export class SmallRoom extends WorldRoom {
  override maxClients = 50;

  override onCreate(): void {
    this.open(new OpenState(), { grid: smallGrid, monsters: 50, interest: null });
  }
}

export class CrowdRoom extends WorldRoom {
  override onCreate(): void {
    // Defined only when used, so that it cannot affect how the other rooms are encoded.
    const ViewedState = schema({ entities: t.map(Entity).view() }, "ViewedState");
    const layout = { grid: new Grid(256), monsters: 1000, interest: new Interest(256) };
    this.open(new ViewedState(), layout);
  }

  override onJoin(player: Player): void {
    player.view = new StateView();
    super.onJoin(player);
  }
}
