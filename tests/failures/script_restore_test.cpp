// Stock Lua differs between processes, and between a table and its restored copy. Ours must not.
#include "failures/support/all.hpp"
#include "failures/support/scripted_game.hpp"
#include "room/history.hpp"
#include "script/kind.hpp"

namespace troupe::harness {
namespace {

// Each result that could differ is folded into the state, where the checkpoint's hash has it.
constexpr const char* tangle_script = R"(
local game = { on = {}, timer = {} }

local function note(room, value)
  for _, byte in ipairs { tostring(value):byte(1, -1) } do
    room.state.digest = (room.state.digest * 31 + byte) % 1000000007
  end
end

function game.open(room)
  local shared, ring = { count = 0 }, { count = 0 }
  ring.next = { count = 0, next = { count = 0, next = ring } }
  room.state = { digest = 0, rings = 0, bag = {}, left = shared, right = shared }
  room.secret = { holes = {}, shared = shared, ring = ring, timers = {} }
  room.secret.itself = room.secret
end

function game.join(room, player) player.view.shared = room.secret.shared end

function game.on.put(room, _, message)
  for key, value in pairs(message) do
    note(room, key)
    room.state.bag[key] = value
  end
end

function game.timer.ring(room, args)
  room.state.rings = room.state.rings + 1
  note(room, args.number * room.time)
end

local function stir_tables(room)
  local bag, holes = room.state.bag, room.secret.holes
  for _ = 1, 6 do
    bag["key" .. math.random(40)] = math.random(3) > 1 and math.random(9) or nil
    holes[math.random(16)] = math.random(2) == 1 and math.random() or nil
    note(room, #holes)
  end
  holes[#holes + 1] = true
  holes[math.random(#holes)] = nil
  for key in pairs(bag) do note(room, key) end
  for key, value in pairs(holes) do note(room, key .. tostring(value)) end
  note(room, next(bag))
end

local function follow_references(room)
  local secret = room.secret.itself.itself
  secret.shared.count = secret.shared.count + 1
  secret.ring = secret.ring.next
  secret.ring.count = secret.ring.count + room.state.left.count + room.state.right.count
  note(room, secret.ring.next.next.next == secret.ring)
  note(room, secret.ring.count)
  for _, player in ipairs(room.players) do note(room, player.view.shared.count) end
end

local function sort_with_ties(room)
  local items = {}
  for id = 1, 200 do items[id] = { id = id, rank = (id * room.state.digest) % 7 } end
  table.sort(items, function(one, other) return one.rank < other.rank end)
  for place = 1, 200, 23 do note(room, items[place].id) end
end

function game.tick(room)
  stir_tables(room)
  follow_references(room)
  sort_with_ties(room)
  note(room, math.sin(room.time) + 1.5 ^ math.random())
  local timers = room.secret.timers
  for _ = 1, 3 do
    table.insert(timers, room:after(50 * math.random(4), "ring", { number = math.random(99) }))
  end
  room:cancel(table.remove(timers, math.random(#timers)))
end

return game
)";

/// The state after each tick of a room that is never restored.
std::vector<Bytes> states_of_an_unbroken_run(room::History history) {
  room::Registry kinds;
  kinds.add(script::kind());
  history.checkpoints.resize(1);
  std::vector<Bytes> states;
  room::replay(history, kinds,
               {.after_tick = [&](room::Machine& machine) { states.push_back(machine.save()); }});
  return states;
}

TEST(ScriptRestore, InAFreshProcessAtEachTickGoesOnAsAnUnbrokenRunDoes) {
  const ScriptedGame game{{"tangle", tangle_script}};
  Testbed bed(game.on_nodes(2));
  Player ann(bed.node(0).gateway(), "ann");
  const auto id = ann.join("tangle").getRoom().getId();
  for (int turn = 0; ann.tick() < 30; ++turn) {
    ann.send("put", {{"zebra", turn}, {"ant", 0.5}, {fmt::format("key{}", turn), "text"}});
  }
  EXPECT_TRUE(ann.mirror_is_true());
  EXPECT_GT(ann.state().at("rings"), 20);
  EXPECT_EQ(metric(bed.owner_of(id), "room_errors_total"), 0);
  move_room_of(ann, bed);

  const std::string file = bed.file("history");
  ASSERT_EQ(bed.replay(id, {"--export", file}).exit_code, 0);
  room::History history = room::decode_history(bytes_of(read_file(file)));
  const std::vector<Bytes> states = states_of_an_unbroken_run(history);
  ASSERT_GE(states.size(), 30);
  // The node's own state, which it stored for the move, is among them.
  EXPECT_TRUE(std::ranges::count(states, history.checkpoints.back().checkpoint) == 1);

  constexpr std::size_t ticks_to_play = 5;
  history.last_tick = 0;
  for (std::size_t from = 0; from + ticks_to_play < 30; ++from) {
    history.checkpoints = {{states[from]}, {states[from + ticks_to_play]}};
    write_file(file, std::string(text_of(room::encode_history(history))));
    const Finished replay = run_troupe({"replay", "--quiet", file});
    ASSERT_EQ(states_reproduced(replay), 1) << replay.out << replay.err;
  }
}

}  // namespace
}  // namespace troupe::harness
