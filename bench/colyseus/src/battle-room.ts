import { schema, type SchemaType, t } from "@colyseus/schema";
import { seen } from "./seen.ts";
import { Message, TickingRoom } from "./ticking-room.ts";

const Unit = schema({ x: t.uint8(), y: t.uint8(), hp: t.uint8(), state: t.uint8() }, "Unit");
const Battle = schema({ enemy: Unit, operator: Unit }, "Battle");

const PATH_CELLS = 32;

/** An enemy climbs a staircase for ever. The operator hits it once a second, within 4 cells. */
export class BattleRoom extends TickingRoom<{ state: SchemaType<typeof Battle> }> {
  override maxClients = 1;
  protected readonly tickMs = 200;
  private tick = 0;
  private progress = 0;

  override onCreate(): void {
    this.state = new Battle();
    this.stopBuiltInTimers();
    this.state.enemy = new Unit({ x: 0, y: 0, hp: 100, state: 1 });
    this.state.operator = new Unit({ x: 8, y: 2, hp: 100, state: 0 });
    this.onMessage(Message.start, () => this.keepTicking());
  }

  protected step(): void {
    const { enemy, operator } = this.state;
    if (++this.progress === PATH_CELLS || enemy.hp === 0) {
      this.progress = 0;
      enemy.hp = 100;
    }
    enemy.y = this.progress >> 2;
    enemy.x = this.progress - enemy.y;

    const hits =
      ++this.tick % 5 === 0 && Math.abs(enemy.x - operator.x) + Math.abs(enemy.y - operator.y) <= 4;
    operator.state = hits ? 2 : 0;
    if (!hits) return;
    enemy.hp = Math.max(0, enemy.hp - 40);
    seen.damage++;
  }
}
