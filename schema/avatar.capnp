@0x93ed82507dd25ea1;
# What a player carries from room to room and between logins. It is stored with the account.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("troupe::wire");

struct Avatar {
  # Durations are in milliseconds, because rooms differ in tick length.

  room @0 :Text;  # The blueprint of the room that it left, and the cell where it stood.
  x @1 :Int32;
  y @2 :Int32;
  facing @3 :UInt8;
  hp @4 :Int32;   # 0 if it left dead.
  mana @5 :Float64;
  globalCooldownMs @6 :Int64;
  cooldowns @7 :List(Cooldown);
  buffs @8 :List(Buff);
  level @9 :Int32;        # The level of its experience. It is 0 in an avatar of release 0.1.0.
  extraMaxHp @10 :Int32;  # What an extension had added to its maximum hp.
  respawnMs @11 :Int64;  # If it left dead, how long it still had to wait.

  struct Cooldown {
    skill @0 :UInt32;
    remainingMs @1 :Int64;
  }

  struct Buff {
    buff @0 :UInt32;
    stacks @1 :UInt32;
    remainingMs @2 :Int64;
    source @3 :UInt32;
    shield @4 :Int64;  # The damage that it can still absorb.
    phaseUs @5 :Int64;  # How much of the current period has passed.
    overrunUs @6 :UInt32;  # The part of remainingMs that comes from rounding up to whole ticks.
  }
}
