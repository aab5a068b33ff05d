// Steps, and how players pass each other. A player changes places with an ally who is in the way,
// so that nobody can block a corridor.

#include <algorithm>
#include <utility>

#include "troupe/combat.hpp"
#include "world/monsters.hpp"

namespace troupe::world {
namespace {

constexpr Duration walking_timeout = Duration::of_ms(1000);
constexpr Duration max_queue_wait = Duration::of_ms(1000);

void check_portals(WorldImpl& world, const CreatureImpl& player, grid::Cell from) {
  const auto& portals = world.layout().portals;
  const auto entered = std::ranges::find_if(portals, [&](const content::Portal& portal) {
    return portal.area.contains(player.cell) && !portal.area.contains(from);
  });
  if (entered == portals.end()) return;
  world.emit(
      {.kind = Event::Kind::portal, .who = player.handle, .amount = entered - portals.begin()});
}

// A player who waits behind a walking one counts as walking too. Otherwise others could take turns
// to push it back.
bool is_walking(const WorldImpl& world, const CreatureImpl& player, grid::Direction direction) {
  const Tick last = std::max(player.step_timer.due, player.queued_at);
  return last != 0 && world.tick < last + world.ticks_in(walking_timeout) &&
         player.heading == direction;
}

// Whoever has waited longest goes first, so that players who only pretend to walk cannot block
// anyone.
bool has_right_of_way(const WorldImpl& world, const CreatureImpl& player,
                      const CreatureImpl& other) {
  return player.queued_since != 0 &&
         world.tick >= player.queued_since + world.ticks_in(max_queue_wait) &&
         (other.queued_since == 0 || player.queued_since < other.queued_since);
}

enum class Passing : std::uint8_t { allowed, refused, must_wait };

// A player does not pass one who is walking in the same direction. Otherwise two players could keep
// undoing each other's steps.
Passing check_passing(const WorldImpl& world, const CreatureImpl& player, const CreatureImpl* other,
                      grid::Direction direction) {
  if (other == nullptr || !other->is_player()) return Passing::refused;
  if (are_enemies(world, player, *other) && !other->is_protected()) return Passing::refused;
  // If two players head for one cell, the first keeps it. The refusal turns the second toward that
  // cell, so its next try passes.
  if (!other->step_timer.is_due(world.tick) && player.facing != direction) return Passing::refused;
  const bool waits =
      is_walking(world, *other, direction) && !has_right_of_way(world, player, *other);
  return waits ? Passing::must_wait : Passing::allowed;
}

void take_move(WorldImpl& world, CreatureImpl& player, Move move) {
  if (player.buffs.stuns()) return refuse(world, player, move.input, combat::refusal::stunned);
  const grid::Cell from = player.cell;
  const std::int64_t per_tick = distance_per_tick(world, player);
  const grid::Cell next = grid::neighbour(from, move.direction);
  const bool is_free = world.occupancy.is_free(next);
  if (is_free || !is_walking(world, player, move.direction)) player.queued_since = 0;
  const Passing verdict =
      is_free ? Passing::allowed
              : check_passing(world, player, world.standing_on(next), move.direction);
  if (per_tick > 0 && verdict == Passing::must_wait) {
    if (player.queued_since == 0) player.queued_since = world.tick;
    player.queued_at = world.tick;
    player.heading = move.direction;
  }
  if (per_tick == 0 || verdict != Passing::allowed) {
    turn(world, player, move.direction);
    return refuse(world, player, move.input, refusal::blocked);
  }
  player.step_timer.step(world.tick, per_tick);
  player.heading = move.direction;
  is_free ? step(world, player, move.direction) : swap_places(world, player, move.direction);
  check_portals(world, player, from);
}

}  // namespace

void request_move(WorldImpl& world, CreatureImpl& player, Move move) {
  if (!player.is_alive()) return refuse(world, player, move.input, combat::refusal::dead);
  if (player.waiting_moves.empty() && player.step_timer.is_due(world.tick)) {
    return take_move(world, player, move);
  }
  // The queue never gets shorter while the player walks on at normal speed, so a move behind a late
  // one counts as late too.
  if (!player.waiting_moves.empty() && player.waiting_moves.back().is_late) move.is_late = true;
  if (player.waiting_moves.size() >= (move.is_late ? max_late_moves : max_waiting_moves)) {
    return refuse(world, player, move.input, refusal::too_fast);
  }
  player.waiting_moves.push_back(move);
}

void take_waiting_moves(WorldImpl& world) {
  for (const Handle handle : world.players) {
    CreatureImpl& player = world.creatures[handle];
    while (!player.waiting_moves.empty() && player.step_timer.is_due(world.tick)) {
      const Move move = player.waiting_moves.front();
      player.waiting_moves.erase(player.waiting_moves.begin());
      take_move(world, player, move);
    }
  }
}

void turn(WorldImpl& world, CreatureImpl& creature, grid::Direction facing) {
  if (creature.facing == facing) return;
  creature.facing = facing;
  world.emit({.kind = Event::Kind::turn, .who = creature.handle, .facing = facing});
}

void step(WorldImpl& world, CreatureImpl& creature, grid::Direction direction) {
  world.occupancy.vacate(creature.cell);
  creature.cell = grid::neighbour(creature.cell, direction);
  creature.facing = direction;
  world.occupancy.occupy(creature.cell, creature.handle);
  world.emit({.kind = Event::Kind::step,
              .who = creature.handle,
              .facing = direction,
              .cell = creature.cell});
}

bool try_step(WorldImpl& world, CreatureImpl& creature, grid::Direction direction) {
  const std::int64_t per_tick = distance_per_tick(world, creature);
  if (!creature.is_alive() || creature.buffs.stuns() || per_tick == 0 ||
      !creature.step_timer.is_due(world.tick) ||
      !world.occupancy.is_free(grid::neighbour(creature.cell, direction))) {
    return false;
  }
  creature.step_timer.step(world.tick, per_tick);
  creature.heading = direction;
  step(world, creature, direction);
  if (!creature.is_player()) record_displacement(creature, 1);
  return true;
}

void place(WorldImpl& world, CreatureImpl& creature, grid::Cell cell) {
  if (!creature.is_player()) record_displacement(creature, grid::manhattan(creature.cell, cell));
  world.occupancy.vacate(creature.cell);
  creature.cell = cell;
  world.occupancy.occupy(cell, creature.handle);
  world.emit({.kind = Event::Kind::placed, .who = creature.handle, .cell = cell});
}

void swap_places(WorldImpl& world, CreatureImpl& creature, grid::Direction direction) {
  CreatureImpl& other = *world.standing_on(grid::neighbour(creature.cell, direction));
  const grid::Cell left = creature.cell;
  world.occupancy.vacate(other.cell);
  step(world, creature, direction);
  other.cell = left;
  world.occupancy.occupy(left, other.handle);
  // Clients turn a creature in the direction of its step, so a second event turns it back.
  const grid::Direction back = grid::opposite(direction);
  world.emit({.kind = Event::Kind::step, .who = other.handle, .facing = back, .cell = left});
  turn(world, other, std::exchange(other.facing, back));
}

std::int64_t distance_per_tick(const WorldImpl& world, const CreatureImpl& creature) {
  return StepTimer::distance_per_tick(creature.figures.speed, world.tick_length,
                                      creature.buffs.speed_percent());
}

void refuse(WorldImpl& world, const CreatureImpl& creature, std::uint32_t input,
            const char* reason) {
  world.emit(
      {.kind = Event::Kind::refused, .who = creature.handle, .amount = input, .reason = reason});
}

}  // namespace troupe::world
