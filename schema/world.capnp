@0xa3741833f7d162fc;
# What a client and a world say to each other. docs/reference/frames.md explains how to read it.
#
# Frames name a creature by its handle. That is a small number from 1, which no other creature has
# while this one is in the room. Projectiles have handles of their own. A snapshot may renumber both.
#
# Each field `extension` holds a struct of the game's own, if it extends its worlds.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("troupe::wire::world");

using Grid = import "grid.capnp";
using Script = import "script.capnp";

struct Input {
  union {
    move @0 :Grid.Direction;
    cast :group {
      skill @1 :UInt32;
      target @2 :UInt32;  # An object id, or 0.
    }
    extension @3 :AnyPointer;
    castAt :group {     # For a skill that aims at a cell.
      skill @4 :UInt32;
      x @5 :Int16;
      y @6 :Int16;
    }
  }
}

struct Scene {
  terrain @0 :Grid.Terrain;
  portals @1 :List(Portal);
  skills @2 :List(Skill);
  buffs @3 :List(Buff);
  monsters @4 :List(Monster);
  pvp @5 :Bool;
  view @6 :UInt32;  # The side of an interest cell, of which a player sees 3 x 3. 0 shows all.
  extension @7 :AnyPointer;
  teams @8 :UInt8;  # The number of teams among which the room divides its players.

  struct Portal {
    minX @0 :Int32;
    minY @1 :Int32;
    maxX @2 :Int32;
    maxY @3 :Int32;
    destination @4 :Text;
  }

  struct Skill {
    id @0 :UInt32;
    name @1 :Text;
    kind @2 :Kind;
    range @3 :Float64;
    radius @4 :Float64;
    speed @5 :Float64;
    castTicks @6 :UInt32;
    cooldownTicks @7 :UInt32;
    gcdTicks @8 :UInt32;
    damage @9 :Int32;
    heal @10 :Int32;
    buff @11 :UInt32;
    mana @12 :Int32;
    hitsEnemies @13 :Bool;
    hitsAllies @14 :Bool;
    hitsSelf @15 :Bool;
    lineOfSight @16 :Bool;
    aimsAtCell @17 :Bool;
    tauntTicks @18 :UInt32;

    enum Kind {
      target @0;
      melee @1;
      projectile @2;
      area @3;
    }
  }

  struct Buff {
    id @0 :UInt32;
    name @1 :Text;
    durationTicks @2 :UInt32;
    periodTicks @3 :UInt32;  # Rounded up. periodMs is exact.
    maxStacks @4 :UInt16;  # 1 for a buff that is refreshed.
    stun @5 :Bool;
    dot @6 :Int32;  # This and the rest count once per stack.
    hot @7 :Int32;
    slow @8 :Int32;  # The percentage of speed that is lost.
    shield @9 :Int32;
    attack @10 :Int32;
    periodMs @11 :Float64;
  }

  struct Monster {
    id @0 :UInt32;
    name @1 :Text;
    attack @2 :Int32;
    speed @3 :Float64;
    skill @4 :UInt32;
  }
}

enum State {
  idle @0;
  moving @1;
  skill @2;
  dead @3;
}

struct Creature {
  id @0 :UInt32;
  handle @1 :UInt16;
  monster @2 :UInt32;  # Its row in the scene, or 0 for a player.
  x @3 :Int32;
  y @4 :Int32;
  facing @5 :Grid.Direction;
  state @6 :State;
  level @7 :Int32;
  hp @8 :Int32;
  maxHp @9 :Int32;
  name @10 :Text;        # A monster has its row's instead.
  buffs @11 :List(Buff); # Oldest first.
  team @12 :UInt8;       # Players of one team are allies. 0 is none.
  isProtected @13 :Bool; # Nobody can harm this player.
  windUps @14 :List(WindUp);
  values @15 :Data;      # The game's own, as a MessagePack map with string keys. Empty if none.
  displayName @16 :Text; # To show in place of a player's `name`. Empty if none.

  struct WindUp {
    # A cast that is going to land on this cell.

    skill @0 :UInt32;
    ticksLeft @1 :UInt32;
    x @2 :Int32;
    y @3 :Int32;
  }

  struct Buff {
    buff @0 :UInt32;
    stacks @1 :UInt16;
    ticksLeft @2 :UInt32;
  }
}

struct Projectile {
  handle @0 :UInt16;
  skill @1 :UInt32;
  facing @2 :Grid.Direction;
  x @3 :Int32;
  y @4 :Int32;
}

struct Own {
  # What only the player itself is told.

  handle @0 :UInt16;
  attack @1 :Int32;    # Before buffs.
  speed @2 :Float64;   # Cells per second, before buffs.
  skills @3 :List(KnownSkill);
  gcdUntil @4 :UInt64; # Skills that have a gcd are refused before this tick.

  # At tick t the player has min(maxMana, mana + manaPerTick * (t - manaTick)).
  mana @5 :Float64;
  manaTick @6 :UInt64;
  manaPerTick @7 :Float64;
  maxMana @8 :Int32;

  struct KnownSkill {
    skill @0 :UInt32;
    readyAt @1 :UInt64;  # It is refused before this tick.
  }
}

struct Snapshot {
  own @0 :Own;
  creatures @1 :List(Creature);
  projectiles @2 :List(Projectile);
  extension @3 :AnyPointer;
  script @4 :Script.Update;  # Absent if the world has no script.
}

struct Frame {
  # Apply the fields in this order. Most frames have only the first two.

  drains @0 :List(Drain);
  events @1 :List(Event);
  creatures @2 :List(Creature);  # Came into view, or replace the one with the same handle.
  projectiles @3 :List(Projectile);
  own @4 :Own;                   # If present, it replaces the last.
  extension @5 :AnyPointer;
  script @6 :Script.Update;
  values @7 :List(Values);
}

struct Values {
  # Replaces all of a creature's `values`. `who` is in view.

  who @0 :UInt16;
  values @1 :Data;
}

struct Drain {
  # Each of these creatures lost `amount` hp to its buffs. Hp stops at 0.

  amount @0 :UInt32;
  who @1 :List(UInt16);
}

struct Event {
  # An event takes one word. `who` is in view. Any other handle may be out of view, or 0 for nobody.

  who @0 :UInt16;

  union {
    damage @1 :UInt32;  # Lost this much hp, which stops at 0. For amounts too large for `hit`.
    hit :group {        # The same, and `by` gets the credit for it.
      by @2 :UInt16;
      amount @3 :UInt16;
    }
    heal @4 :UInt32;
    absorb @5 :UInt32;  # Its shields absorbed this much damage.

    stepUp @6 :Void;    # Moved one cell, and faces that way.
    stepDown @7 :Void;
    stepLeft @8 :Void;
    stepRight @9 :Void;
    turn @10 :Grid.Direction;
    state @11 :State;

    cast @12 :UInt32;   # A skill. Starts its cooldown and gcd, and lands after its castTicks.
    aim @13 :UInt16;    # Follows a cast that names a target.
    miss @14 :UInt32;   # A skill.
    buff @15 :UInt32;   # Gains a stack of it, up to its maxStacks, for its durationTicks from now.
    buffEnd @16 :UInt32;

    die @17 :UInt16;    # The killer. The creature is dead, holds no cell and has no buffs.
    respawn :group {    # Full hp, idle and facing down, at this offset from (minX, minY).
      column @18 :UInt16;
      row @19 :UInt16;
    }
    leave @20 :Void;    # Left the view or the room. Never drop the player's own creature for it.

    launch @21 :UInt16; # This projectile starts in who's cell, with who's facing.

    # In the next three, `who` is a projectile.
    carry @22 :UInt32;  # Follows its launch, with its skill.
    fly @23 :Void;      # Advanced one cell.
    vanish @24 :Void;   # Ended or left the view.

    # In these, `who` is a creature again.
    aimCell :group {    # Follows a cast, which will land at this offset from (minX, minY).
      column @25 :UInt16;
      row @26 :UInt16;
    }
    evade @27 :UInt16;  # It evaded an attack by the creature with this handle.
    protect @28 :Void;  # Nobody can harm it, until `unprotect` or its death.
    unprotect @29 :Void;
  }
}
