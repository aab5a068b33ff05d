#include <algorithm>
#include <utility>

#include "troupe/combat.hpp"
#include "world/monsters.hpp"

namespace troupe::world {
namespace {

constexpr Duration still_walking = Duration::of_ms(1000);
constexpr Duration longest_wait = Duration::of_ms(1000);

void pass_portals(World& world, const Creature& player, grid::Cell from) {
  const auto& portals = world.layout().portals;
  const auto entered = std::ranges::find_if(portals, [&](const content::Portal& portal) {
    return portal.area.contains(player.cell) && !portal.area.contains(from);
  });
  if (entered == portals.end()) return;
  world.announce(
      {.kind = Event::Kind::passage, .who = player.handle, .amount = entered - portals.begin()});
}

// Waiting behind a walker counts as walking, or others could take turns to push the waiter back.
bool is_walking(const World& world, const Creature& player, grid::Direction direction) {
  const Tick last = std::max(player.pace.due, player.queued_at);
  return last != 0 && world.tick < last + world.ticks_in(still_walking) &&
         player.heading == direction;
}

// Whoever has waited longest goes first, so that players who only pretend to walk close nothing.
bool has_right_of_way(const World& world, const Creature& player, const Creature& other) {
  return player.queued_since != 0 &&
         world.tick >= player.queued_since + world.ticks_in(longest_wait) &&
         (other.queued_since == 0 || player.queued_since < other.queued_since);
}

enum class Passing : std::uint8_t { allowed, refused, must_wait };

// Nobody simply overtakes a player who is walking the same way, or two could undo each other's
// steps.
Passing passing(const World& world, const Creature& player, const Creature* other,
                grid::Direction direction) {
  if (other == nullptr || !other->is_player()) return Passing::refused;
  if (are_enemies(world, player, *other) && !other->is_protected()) return Passing::refused;
  // Of two who make for one cell, the first keeps it. The refusal turns the other for a second try.
  if (!other->pace.is_due(world.tick) && player.facing != direction) return Passing::refused;
  const bool waits =
      is_walking(world, *other, direction) && !has_right_of_way(world, player, *other);
  return waits ? Passing::must_wait : Passing::allowed;
}

void take_move(World& world, Creature& player, Move move) {
  if (player.buffs.stuns()) return refuse(world, player, move.input, combat::refusal::stunned);
  const grid::Cell from = player.cell;
  const std::int64_t stride = stride_of(world, player);
  const grid::Cell next = grid::neighbour(from, move.direction);
  const bool is_free = world.occupancy.is_free(next);
  if (is_free || !is_walking(world, player, move.direction)) player.queued_since = 0;
  const Passing verdict =
      is_free ? Passing::allowed : passing(world, player, world.standing_on(next), move.direction);
  if (stride > 0 && verdict == Passing::must_wait) {
    if (player.queued_since == 0) player.queued_since = world.tick;
    player.queued_at = world.tick;
    player.heading = move.direction;
  }
  if (stride == 0 || verdict != Passing::allowed) {
    turn(world, player, move.direction);
    return refuse(world, player, move.input, refusal::blocked);
  }
  player.pace.step(world.tick, stride);
  player.heading = move.direction;
  is_free ? step(world, player, move.direction) : swap_places(world, player, move.direction);
  pass_portals(world, player, from);
}

}  // namespace

void request_move(World& world, Creature& player, Move move) {
  if (!player.is_alive()) return refuse(world, player, move.input, combat::refusal::dead);
  if (player.waiting.empty() && player.pace.is_due(world.tick)) {
    return take_move(world, player, move);
  }
  // A player who walks on at normal speed never catches up, so the moves behind late ones are late.
  if (!player.waiting.empty() && player.waiting.back().is_late) move.is_late = true;
  if (player.waiting.size() >= (move.is_late ? max_late_moves : max_waiting_moves)) {
    return refuse(world, player, move.input, refusal::too_fast);
  }
  player.waiting.push_back(move);
}

void take_waiting_moves(World& world) {
  for (const Handle handle : world.players) {
    Creature& player = world.creatures[handle];
    while (!player.waiting.empty() && player.pace.is_due(world.tick)) {
      const Move move = player.waiting.front();
      player.waiting.erase(player.waiting.begin());
      take_move(world, player, move);
    }
  }
}

void turn(World& world, Creature& creature, grid::Direction facing) {
  if (creature.facing == facing) return;
  creature.facing = facing;
  world.announce({.kind = Event::Kind::turn, .who = creature.handle, .facing = facing});
}

void step(World& world, Creature& creature, grid::Direction direction) {
  world.occupancy.vacate(creature.cell);
  creature.cell = grid::neighbour(creature.cell, direction);
  creature.facing = direction;
  world.occupancy.occupy(creature.cell, creature.handle);
  world.announce({.kind = Event::Kind::step,
                  .who = creature.handle,
                  .facing = direction,
                  .cell = creature.cell});
}

bool try_step(World& world, Creature& creature, grid::Direction direction) {
  const std::int64_t stride = stride_of(world, creature);
  if (!creature.is_alive() || creature.buffs.stuns() || stride == 0 ||
      !creature.pace.is_due(world.tick) ||
      !world.occupancy.is_free(grid::neighbour(creature.cell, direction))) {
    return false;
  }
  creature.pace.step(world.tick, stride);
  creature.heading = direction;
  step(world, creature, direction);
  if (!creature.is_player()) note_displacement(creature, 1);
  return true;
}

void place(World& world, Creature& creature, grid::Cell cell) {
  if (!creature.is_player()) note_displacement(creature, grid::manhattan(creature.cell, cell));
  world.occupancy.vacate(creature.cell);
  creature.cell = cell;
  world.occupancy.occupy(cell, creature.handle);
  world.announce({.kind = Event::Kind::placed, .who = creature.handle, .cell = cell});
}

void swap_places(World& world, Creature& creature, grid::Direction direction) {
  Creature& other = *world.standing_on(grid::neighbour(creature.cell, direction));
  const grid::Cell left = creature.cell;
  world.occupancy.vacate(other.cell);
  step(world, creature, direction);
  other.cell = left;
  world.occupancy.occupy(left, other.handle);
  // A step turns a creature on the clients' side, so it is then turned back.
  const grid::Direction back = grid::opposite(direction);
  world.announce({.kind = Event::Kind::step, .who = other.handle, .facing = back, .cell = left});
  turn(world, other, std::exchange(other.facing, back));
}

std::int64_t stride_of(const World& world, const Creature& creature) {
  return Pace::stride(creature.figures.speed, world.tick_length, creature.buffs.speed_percent());
}

void refuse(World& world, const Creature& creature, std::uint32_t input, const char* reason) {
  world.announce(
      {.kind = Event::Kind::refused, .who = creature.handle, .amount = input, .reason = reason});
}

}  // namespace troupe::world
