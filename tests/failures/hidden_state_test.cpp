#include "failures/support/all.hpp"
#include "failures/support/scripted_game.hpp"

namespace troupe::harness {
namespace {

// What eve may not see has "hidden" in its keys and values. Keys recur, as short names do.
constexpr const char* vault_script = R"(
local game = { on = {}, timer = {} }

local function records(word, round)
  local list = {}
  for i = 1, 20 do list[i] = { [word .. "_key"] = word .. "_value", [word .. round] = i } end
  return list
end

local function shuffle(room)
  local round = room.state.round + 1
  room.state.round, room.state.board = round, records("public", round)
  room.secret.records = records("hidden_secret", round)
  for _, player in ipairs(room.players) do
    player.view.records = records(player.name == "eve" and "own" or "hidden_view", round)
    player.data.records = records("hidden_data", round)
    if player.name ~= "eve" then player:send("hidden_message", "hidden_message") end
  end
  -- A table that was public is filled with secrets in the tick in which it is withdrawn.
  local card = room.state.card
  room.state.card, room.secret.card = {}, card
  card.hidden_face = "hidden_face"
  room:after(3600000, "never", { hidden_timer = "hidden_timer" })
end

function game.open(room) room.state.round, room.state.card = 0, {} end
function game.join(room) shuffle(room) end
function game.leave(room) shuffle(room) end
function game.resume(room) shuffle(room) end
function game.reload(room) shuffle(room) end
function game.timer.never() end

function game.on.shuffle(room)
  shuffle(room)
  return "hidden_answer"
end

function game.on.throw(room) error(next(room.secret.records[1])) end
function game.on.answer_badly() return { hidden_path = print } end
function game.on.fail(room) room.state.card = { hidden_fault = print } end

return game
)";

/// eve reads plain messages, so any text that reaches her is there to find.
class HiddenState : public testing::Test {
 protected:
  HiddenState() {
    ann.send("shuffle");
    eves.emplace_back(bed.node(1).gateway()).log_in("eve", true);
    eve().ask([&](auto message) { message.setJoinById(room); });
  }

  RawPlayer& eve() { return eves.back(); }

  /// Waits for a snapshot, and then for the frames of a change.
  void watch() {
    eve().inbox().next(Message::SNAPSHOT);
    ann.wait_until_in_room();
    ann.send("shuffle");
    const auto has_that_tick = [&](Message::Reader message) {
      return message.getFrame().getTick() >= ann.tick();
    };
    while (!has_that_tick(eve().inbox().next(Message::FRAME))) {
    }
  }

  void send_as_eve(const char* name) {
    eve().send([&](wire::ClientMessage::Builder message) {
      auto input = message.initInput();
      input.setNumber(++inputs);
      input.setRoom(room);
      input.initMessage().setName(name);
    });
  }

  ScriptedGame game{{"vault", vault_script}};
  Testbed bed{game.on_nodes(2)};
  Player ann{bed.node(0).gateway(), "ann"};
  std::uint64_t room = ann.join("vault").getRoom().getId();
  std::deque<RawPlayer> eves;
  std::uint32_t inputs = 0;
};

TEST_F(HiddenState, IsInNoByteThatAnotherPlayerReceives) {
  watch();
  eve().send([](auto message) { message.setResync(); });
  watch();
  move_room_of(ann, bed);
  watch();
  game.write("vault", vault_script + std::string("-- Another version."));
  bed.admin_json({"reload"});
  watch();

  const auto welcome = eve().inbox().all(Message::WELCOME).at(0).getWelcome();
  eves.emplace_back(bed.node(0).gateway()).resume(welcome, room);
  watch();
  for (const char* name : {"throw", "answer_badly"}) {
    send_as_eve(name);
    EXPECT_EQ(eve().inbox().next(Message::ANSWER).getAnswer().getRefusal(), "scriptError");
  }
  EXPECT_THAT(ann.view().dump(), HasSubstr("hidden_view_key"));
  EXPECT_THAT(ann.view().dump() + ann.state().dump(), testing::Not(HasSubstr("hidden_data")));
  ann.leave();
  send_as_eve("fail");
  EXPECT_EQ(reason_of(eve().inbox().next(Message::LEFT)), "roomFailed");

  for (RawPlayer& connection : eves) {
    std::ignore = connection.is_closed();  // It reads what is left.
    const std::string_view bytes = connection.received();
    for (const char* shown : {"public_key", "public_value", "own_key", "own_value"}) {
      EXPECT_NE(bytes.find(shown), std::string_view::npos) << shown;
    }
    const std::size_t leak = bytes.find("hidden");
    EXPECT_EQ(leak, std::string_view::npos) << bytes.substr(leak, 30);
  }
}

}  // namespace
}  // namespace troupe::harness
