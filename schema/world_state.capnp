@0xf773261da912fe0b;
# A world between two ticks, as nodes store it. Clients never see it.
# src/world/world.hpp and objects.hpp explain the fields.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("troupe::stored::world");

struct World {
  random @0 :UInt64;
  lastMonsterSerial @1 :UInt32;
  lastProjectileSerial @2 :UInt32;
  lifeCount @3 :UInt64;
  creatures @4 :List(Creature);
  corpses @5 :List(Corpse);
  casts @6 :List(Cast);
  projectiles @7 :List(Projectile);
  resumeAt @8 :UInt32;
  extension @9 :AnyPointer;
  script @10 :import "script_state.capnp".State;
  values @11 :List(Values);
  baseFigures @12 :List(BaseFigures);
  accounts @13 :List(Account);
  areAreasWaiting @14 :Bool;
}

struct Account {
  # What a script would need of this player, if a reload added one.

  player @0 :UInt32;
  data @1 :Data;
  balances @2 :List(import "protocol.capnp".Amount);
  isDisconnected @3 :Bool;
}

struct Values {
  handle @0 :UInt16;
  values @1 :Data;
}

struct BaseFigures {
  # The stats that an extension gives this player in place of the content's.

  handle @0 :UInt16;
  figures @1 :Figures;
}

struct Creature {
  # Its stats are not stored if they follow from the content, by its experience or its row.

  id @0 :UInt32;
  handle @1 :UInt16;
  facing @2 :UInt8;
  state @3 :UInt8;
  x @4 :Int32;
  y @5 :Int32;
  hp @6 :Int32;
  castsPending @7 :UInt16;
  projectilesFlying @8 :UInt16;
  life @9 :UInt64;
  stepDue @10 :Int64;
  stepRemainder @11 :Int64;
  gcdUntil @12 :Int64;
  mana @13 :Float64;
  manaAt @14 :Int64;
  exp @15 :Int64;
  name @16 :Text;
  buffs @17 :List(Buff);
  cooldowns @18 :List(Cooldown);
  waitingMoves @19 :List(Move);
  monster @20 :Monster;  # Absent for a player.
  loadout @21 :import "protocol.capnp".Loadout;
  team @22 :UInt8;
  heading @23 :UInt8;
  gcdRemainderUs @24 :Int32;
  protectedUntil @25 :Int64;
  inCombatUntil @26 :Int64;
  figures @27 :Figures;  # Only if an extension has set them.
  queuedSince @28 :Int64;
  queuedAt @29 :Int64;
  displayName @30 :Text;
}

struct Figures {
  level @0 :Int32;
  hp @1 :Int32;
  attack @2 :Int32;
  mana @3 :Int32;
  speed @4 :Float64;
  manaRegen @5 :Float64;
  skills @6 :List(UInt32);
  exp @7 :Int64;
}

struct Buff {
  buff @0 :UInt32;
  stacks @1 :UInt16;
  source @2 :UInt32;
  since @3 :Int64;
  expiry @4 :Int64;
  shield @5 :Int64;
  phaseUs @6 :Int64;     # How much of a period had passed at `since`.
  overrunUs @7 :UInt32;  # How long before the tick `expiry` its exact duration ends.
}

struct Cooldown {
  skill @0 :UInt32;
  readyAt @1 :Int64;
  remainderUs @2 :Int32;
}

struct Move {
  direction @0 :UInt8;
  input @1 :UInt32;
  isLate @2 :Bool;
}

struct Monster {
  row @0 :UInt32;
  target @1 :UInt16;
  group @2 :UInt32;
  targetLife @3 :UInt64;
  homeX @4 :Int32;
  homeY @5 :Int32;
  nextSearchAt @6 :Int64;
  stepsFromHome @7 :Int32;
  isReturning @8 :Bool;
  blockedSteps @9 :UInt8;
  fight @10 :Fight;  # Left out if all of it is 0.
  threatTable @11 :List(ThreatEntry);
  isSummoned @12 :Bool;
}

struct Fight {
  since @0 :Int64;
  tauntedUntil @1 :Int64;
  restsUntil @2 :Int64;
  skillsCast @3 :UInt32;
  leash @4 :Int32;
  stepsLost @5 :Int32;
  stepsTaken @6 :Int32;
  distance @7 :Int32;
  isProvoked @8 :Bool;
  hasHit @9 :Bool;
  excusedDetourSteps @10 :Int32;
  excusedSlowSteps @11 :Int32;
  excusedUntil @12 :Int64;
  distanceLost @13 :Int64;
}

struct ThreatEntry {
  player @0 :UInt32;
  life @1 :UInt32;
  threat @2 :UInt32;
  damage @3 :UInt32;
}

struct Corpse {
  handle @0 :UInt16;
  respawnAt @1 :Int64;
}

struct Cast {
  skill @0 :UInt32;
  caster @1 :UInt16;
  target @2 :UInt16;
  casterLife @3 :UInt64;
  targetLife @4 :UInt64;
  landsAt @5 :Int64;
  hasCell @6 :Bool;
  x @7 :Int32;
  y @8 :Int32;
}

struct Projectile {
  id @0 :UInt32;
  owner @1 :UInt32;
  skill @2 :UInt32;
  facing @3 :UInt8;
  advancesLeft @4 :Int32;
  x @5 :Int32;
  y @6 :Int32;
  damage @7 :Int64;
  stepDue @8 :Int64;
  stepRemainder @9 :Int64;
}
