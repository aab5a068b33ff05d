// A room's own work: ticks, frames, snapshots and checkpoints.

#include <benchmark/benchmark.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "bench/micro/arena.hpp"
#include "room/encoding.hpp"

namespace troupe::bench {
namespace {

using Behaviour = Arena::Behaviour;
using MakeArena = Arena (*)(int size);

Arena rooms(int players) {
  return {sample_content(), "bench-rooms", players, Behaviour::play};
}

Arena crowd(int players) {
  return {sample_content(), "bench-crowd", players, Behaviour::play};
}

Arena scripted(int players) {
  return {scripted_content(), players > 50 ? "large-arena" : "arena", players, Behaviour::send};
}

Arena board(int players) {
  return {scripted_content(), "board", players, Behaviour::stand};
}

Arena battle(int players) {
  return {sample_content(), "bench-solo", players, Behaviour::stand};
}

/// The crowd enters and respawns within 50 x 50 cells.
Arena corner(int players) {
  content::Bundle content = sample_content();
  content.blueprints.at("bench-crowd").world.spawn.areas = {{{0, 0}, {49, 49}}};
  return {std::move(content), "bench-crowd", players, Behaviour::play};
}

/// A crowd that fills four cells in five, whose spell hits all within 8 cells of its target.
Arena areas(int players) {
  content::Bundle content = sample_content();
  const int side = static_cast<int>(std::sqrt(players * 1.25));
  content.blueprints.at("bench-crowd").world.spawn.areas = {{{0, 0}, {side, side}}};
  content.skills.at(102).kind = combat::SkillKind::area;
  content.skills.at(102).radius = 8;
  return {std::move(content), "bench-crowd", players, Behaviour::play};
}

/// Open ground, with the players on `player_area` and the monsters on `monster_area`.
content::Bundle ground(grid::Map map, grid::Area player_area, grid::Area monster_area,
                       int monsters) {
  content::Bundle content = sample_content();
  content::Blueprint& blueprint = content.blueprints.at("bench-crowd");
  blueprint.map = std::make_shared<const grid::Map>(std::move(map));
  blueprint.world.spawn.areas = {player_area};
  blueprint.world.monsters.front().spawn.areas = {monster_area};
  blueprint.world.monsters.front().count = monsters;
  return content;
}

/// One player, too far away for any monster to notice.
Arena idle_monsters(int monsters) {
  const grid::Map map({{0, 0}, {255, 255}});
  return {ground(map, {{0, 0}, {0, 0}}, {{30, 30}, {255, 255}}, monsters), "bench-crowd", 1,
          Behaviour::stand};
}

/// Every monster notices a player across a wall that has no gap.
Arena walled_off(int monsters) {
  const int length = monsters / 2;
  grid::Map map({{0, -20}, {length, 20}});
  for (int x = 0; x <= length; ++x) map.set_wall({x, 1});
  return {ground(map, {{0, 0}, {length, 0}}, {{0, 2}, {length, 7}}, monsters), "bench-crowd",
          length / 2, Behaviour::stand};
}

/// Players in rows shoot down across open ground. An arrow flies for five seconds.
Arena arrows(int in_flight) {
  const int players = in_flight / 5;
  const grid::Map map({{0, 0}, {2 * players, 63}});
  content::Bundle content = ground(map, {{0, 63}, {2 * players, 63}}, {}, 0);
  content.skills.at(101).range = 50;
  return {std::move(content), "bench-crowd", players, Behaviour::shoot};
}

/// Times the encoding of each tick, and also its rules if `times_rules` is set.
void run_ticks(benchmark::State& state, MakeArena make_arena, bool times_rules) {
  Arena arena = make_arena(state.range());
  double bytes = 0;
  for ([[maybe_unused]] auto _ : state) {
    state.PauseTiming();
    arena.choose_inputs();
    if (!times_rules) arena.run_rules();
    state.ResumeTiming();
    if (times_rules) arena.run_rules();
    bytes += arena.encode();
  }
  state.counters["bytes"] = {bytes, benchmark::Counter::kAvgIterations};
}

void tick(benchmark::State& state, MakeArena make_arena) {
  run_ticks(state, make_arena, true);
}

void frames(benchmark::State& state, MakeArena make_arena) {
  run_ticks(state, make_arena, false);
}

void snapshot(benchmark::State& state, MakeArena make_arena) {
  Arena arena = make_arena(state.range());
  int turn = 0;
  for ([[maybe_unused]] auto _ : state) {
    capnp::MallocMessageBuilder message;
    arena.machine().simulation().write_snapshot(Arena::id_of(turn++ % arena.players()),
                                                message.getRoot<capnp::AnyPointer>());
    benchmark::DoNotOptimize(room::pack(message));
  }
}

void checkpoint(benchmark::State& state, MakeArena make_arena) {
  Arena arena = make_arena(state.range());
  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(arena.machine().save());
  state.counters["bytes"] = arena.machine().save().size();
}

void restore(benchmark::State& state, MakeArena make_arena) {
  Arena arena = make_arena(state.range());
  const Bytes saved = arena.machine().save();
  room::Registry kinds;
  kinds.add(arena.machine().kind());
  const room::ContentSource contents = [&](auto&) { return arena.machine().origin().content; };
  for ([[maybe_unused]] auto _ : state) {
    benchmark::DoNotOptimize(room::Machine::restore(saved, kinds, contents));
  }
}

/// A tick with one call, in a service that has this many records.
void service_call(benchmark::State& state) {
  Arena arena(scripted_content(), "ledger", 0, Behaviour::stand);
  const auto call_of = [](const char* name, std::int64_t number) {
    room::Call call;
    call.message = {name, value::from_json(number)};
    return std::vector<room::Input>{{ObjectId::none, call}};
  };
  arena.machine().step(call_of("fill", state.range()), {});
  const std::vector<room::Input> score = call_of("score", 0);
  for ([[maybe_unused]] auto _ : state) arena.machine().step(score, {});
}

// A fixed number of ticks, since most of a case's time is outside what is measured.
constexpr int ticks = 200;

BENCHMARK_CAPTURE(tick, rooms, rooms)->Arg(50)->Iterations(10 * ticks);
BENCHMARK_CAPTURE(tick, crowd, crowd)->Arg(1000)->Arg(10'000)->Iterations(ticks);
BENCHMARK_CAPTURE(tick, scripted, scripted)->Arg(50)->Arg(500)->Iterations(10 * ticks);
BENCHMARK_CAPTURE(tick, corner, corner)->Arg(150)->Arg(1500)->Iterations(ticks);
BENCHMARK_CAPTURE(tick, areas, areas)->Arg(1000)->Arg(10'000)->Iterations(ticks / 4);
BENCHMARK_CAPTURE(tick, idle_monsters, idle_monsters)->Arg(1000)->Arg(10'000)->Iterations(ticks);
BENCHMARK_CAPTURE(tick, walled_off, walled_off)->Arg(500)->Arg(5000)->Iterations(ticks);
BENCHMARK_CAPTURE(tick, arrows, arrows)->Arg(1000)->Arg(10'000)->Iterations(ticks);
BENCHMARK_CAPTURE(frames, rooms, rooms)->Arg(50)->Iterations(10 * ticks);
BENCHMARK_CAPTURE(frames, crowd, crowd)->Arg(1000)->Arg(10'000)->Iterations(ticks);
BENCHMARK_CAPTURE(snapshot, rooms, rooms)->Arg(50);
BENCHMARK_CAPTURE(snapshot, crowd, crowd)->Arg(1000)->Arg(10'000)->Iterations(50 * ticks);
BENCHMARK_CAPTURE(checkpoint, battle, battle)->Arg(1);
BENCHMARK_CAPTURE(checkpoint, rooms, rooms)->Arg(50);
BENCHMARK_CAPTURE(checkpoint, crowd, crowd)->Arg(1000)->Arg(10'000)->Iterations(ticks / 10);
BENCHMARK(service_call)->Arg(1000)->Arg(10'000);
BENCHMARK_CAPTURE(restore, board, board)->Arg(1);
BENCHMARK_CAPTURE(restore, scripted, scripted)->Arg(50)->Arg(500);
BENCHMARK_CAPTURE(restore, crowd, crowd)->Arg(1000)->Arg(10'000)->Iterations(ticks / 10);

}  // namespace
}  // namespace troupe::bench
