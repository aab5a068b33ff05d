// A bad script or message may end its own room or connection, and harms no other.
#include "failures/support/all.hpp"
#include "failures/support/scripted_game.hpp"

namespace troupe::harness {
namespace {

constexpr const char* neighbour_script = R"(
local game = { on = {} }
function game.open(room) room.state.ticks = 0 end
function game.tick(room) room.state.ticks = room.state.ticks + 1 end
function game.on.echo(_, _, message) return message end
return game
)";

constexpr const char* hostile_script = R"(
local game, calls, cache = { on = {} }, 0, {}
local on = game.on
local function nest(depth) local t = {} for _ = 1, depth do t = { t } end return t end

function on.loop() while true do end end
function on.guarded_loop() while true do pcall(function() while true do end end) end end
function on.loop_in_handler() xpcall(error, function() while true do end end) end
function on.loop_in_sort() table.sort({ 2, 1 }, function() while true do end end) end
function on.hoard() local all = {} for i = 1, 1e9 do all[i] = ("x"):rep(1e5) .. i end end
function on.guarded_hoard() local all = {} while true do pcall(function() all[#all + 1] = ("x"):rep(1e5) .. #all end) end end
function on.backtrack() return (("a"):rep(40)):find(("a-"):rep(20) .. "b") end
function on.long_move() table.move({}, 1, 1 << 40, 2) end
function on.keep_function(room) room.state.deep = { print } end
function on.keep_player(room, player) room.secret.owner = player end
function on.keep_nan(_, player) player.view.ratio = 0 / 0 end
function on.keep_cycle(room) room.state.itself = room.state end
function on.keep_deep(room) room.state.pit = nest(20000) end
function on.keep_huge(room) local big = ("x"):rep(5e5) for i = 1, 40 do room.state[i] = big end end
function on.count_calls() calls = calls + 1 end

function on.set_global() leak = 1 end
function on.fill_cache() cache.key = 1 end
function on.change_library() string.rep = nil end
function on.recurse() local function down() return 1 + down() end return down() end
function on.long_string() return #("x"):rep(1 << 40) end
function on.answer_deep() return nest(20000) end
function on.send_huge(room) room:broadcast("heap", ("x"):rep(1e6)) end
function on.open_file() return io.open("notes.txt") end
function on.echo(_, _, message) return message end
return game
)";

/// With one loop, all rooms and sessions share a thread.
class Hostile : public testing::Test {
 protected:
  Hostile() { bob.join("neighbour"); }

  void expect_the_neighbour_to_play_on() {
    EXPECT_EQ(bob.send("echo", 7), 7);
    wait_for_ticks(bob, 1);
    EXPECT_EQ(bob.inbox().count(Message::JOINED), 1);
    EXPECT_EQ(bob.disconnects(), 0);
  }

  /// Empty for the position of the handler.
  std::string cause_of(const std::string& handler, const std::string& cause) const {
    return cause.empty() ? game.position_of("hostile", "on." + handler + "(") : cause;
  }

  void expect_in_log(const std::string& text, std::size_t from) {
    EXPECT_TRUE(eventually([&] { return log().find(text, from) != std::string::npos; }, 5s))
        << text << " is not in: " << log().substr(from);
  }

  std::string log() { return bed.node(0).process().err(); }

  ScriptedGame game{{"neighbour", neighbour_script}, {"hostile", hostile_script}};
  Testbed bed{game.on_nodes(1, {"--loops", "1"})};
  Player ann{bed.node(0).gateway(), "ann"};
  Player bob{bed.node(0).gateway(), "bob"};
};

TEST_F(Hostile, ScriptsThatRunAwayOrCannotBeSavedFailOnlyTheirOwnRooms) {
  const std::vector<std::pair<std::string, std::string>> causes{
      {"loop", ""},
      {"guarded_loop", ""},
      {"loop_in_handler", ""},
      {"loop_in_sort", ""},
      {"hoard", ""},
      {"guarded_hoard", ""},
      {"backtrack", ""},
      {"long_move", ""},
      {"keep_function", "room.state.deep[1]"},
      {"keep_player", "room.secret.owner"},
      {"keep_nan", ".view.ratio"},
      {"keep_cycle", "room.state.itself"},
      {"keep_deep", "room.state.pit"},
      {"keep_huge", "room.state"},
      {"count_calls", "'calls'"}};
  for (const auto& [handler, cause] : causes) {
    SCOPED_TRACE(handler);
    const std::size_t logged = log().size();
    Player player(bed.node(0).gateway(), handler);
    player.create("hostile");
    player.start_send(handler);
    ASSERT_EQ(reason_of(player.inbox().next(Message::LEFT)), "roomFailed");
    expect_in_log(cause_of(handler, cause), logged);
    expect_the_neighbour_to_play_on();
  }
  EXPECT_EQ(metric(bed.node(0), "room_failures_total"), causes.size());
  EXPECT_TRUE(bob.mirror_is_true());

  const auto first = bed.number("SELECT min(id) FROM past_rooms WHERE has_failed = 1");
  EXPECT_THAT(bed.replay(first).err, HasSubstr(cause_of("loop", "")));
}

TEST_F(Hostile, ErrorsAndBadValuesAreRefusedAndTheirRoomGoesOn) {
  ann.create("hostile");
  const std::vector<std::pair<std::string, std::string>> causes{
      {"set_global", ""}, {"fill_cache", ""},  {"change_library", ""},
      {"recurse", ""},    {"long_string", ""}, {"answer_deep", "on.answer_deep"},
      {"send_huge", ""},  {"open_file", ""}};
  for (const auto& [handler, cause] : causes) {
    const std::size_t logged = log().size();
    EXPECT_EQ(ann.try_send(handler).refusal, "scriptError") << handler;
    expect_in_log(cause_of(handler, cause), logged);
  }
  EXPECT_EQ(metric(bed.node(0), "room_errors_total"), causes.size());

  const std::map<std::string, Bytes> bad_values{
      {"deep", Bytes(3000, 0x91)},
      {"four billion entries", {0xdd, 0xff, 0xff, 0xff, 0xff}},
      {"a string of 4 GB", {0xdb, 0xff, 0xff, 0xff, 0xff}},
      {"not a number", {0xca, 0x7f, 0xc0, 0, 0}},
      {"past 2^53", {0xcf, 0x7f, 0, 0, 0, 0, 0, 0, 0}},
      {"not UTF-8", {0xa1, 0xff}},
      {"a repeated key", {0x82, 0xa1, 'k', 1, 0xa1, 'k', 2}},
      {"two values", {1, 2}}};
  for (const auto& [what, bytes] : bad_values) {
    EXPECT_EQ(ann.result_of_send(ann.client().send("echo", {bytes})).refusal, "badMessage") << what;
  }
  EXPECT_EQ(ann.try_send("missing").refusal, "unknownMessage");
  EXPECT_EQ(ann.send("echo", {1, 2}), Json({1, 2}));

  ann.start_send("echo", std::string(100'000, 'x'));
  EXPECT_EQ(ann.wait_until_ended().reason, "tooLarge");
  expect_the_neighbour_to_play_on();
  EXPECT_EQ(metric(bed.node(0), "room_failures_total"), 0);
}

}  // namespace
}  // namespace troupe::harness
