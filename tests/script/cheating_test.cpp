// What a client can try against a script that has no fault of its own.

#include "room/inbox.hpp"
#include "script/script_stage.hpp"

namespace troupe::script::testing {
namespace {

/// How many of the tick's messages of this player were refused for this reason.
std::ptrdiff_t count_refused(const room::TickOutcome& outcome, ObjectId player,
                             std::string_view reason) {
  return std::ranges::count_if(outcome.effects.answers, [&](const auto& answer) {
    return answer.player == player && answer.result.refusal == reason;
  });
}

Json nested(int depth) {
  return Json::parse(std::string(depth, '[') + "1" + std::string(depth, ']'));
}

// Each message costs about a tenth of a tick's work.
constexpr const char* costly = R"(
  function game.on.think(room) for i = 1, 4 do local _ = ("x"):rep(500000) end return true end)";

TEST(Cheating, AFloodOfMessagesIsRefusedAndOthersPlayOn) {
  Stage stage(costly);
  stage.step({stage.attach("ann"), stage.attach("bob")});
  std::vector<room::Input> inputs;
  inputs.reserve(101);
  for (int i = 0; i < 100; ++i) inputs.push_back(stage.message("ann", "think"));
  inputs.push_back(stage.message("bob", "think"));
  const room::TickOutcome& outcome = stage.step(inputs);
  EXPECT_THAT(count_refused(outcome, stage.id_of("ann"), "busy"),
              ::testing::AllOf(::testing::Gt(90), ::testing::Lt(99)));
  EXPECT_EQ(Stage::json_of(outcome.effects.answers.back().result), true);
  EXPECT_EQ(stage.send("ann", "think"), true);
}

TEST(Cheating, ManyPlayersTogetherCannotUseUpATicksWork) {
  Stage stage(costly);
  std::vector<room::Input> inputs;
  for (int i = 0; i < 30; ++i) {
    inputs.push_back(stage.attach("p" + std::to_string(i)));
    inputs.push_back(stage.message("p" + std::to_string(i), "think"));
  }
  const room::TickOutcome& outcome = stage.step(inputs);
  EXPECT_EQ(count_refused(outcome, stage.id_of("p0"), "busy"), 0);
  EXPECT_EQ(count_refused(outcome, stage.id_of("p29"), "busy"), 1);
}

TEST(Cheating, TheDeepestMessageCanBeKeptInTheState) {
  Stage stage(R"(
    function game.on.wear(room, player, skin) room.state.looks = { [player.name] = { skin = skin } } end)");
  stage.step({stage.attach("ann")});
  EXPECT_EQ(stage.send("ann", "wear", nested(17)), Stage::refused("badMessage"));
  stage.send("ann", "wear", nested(16));
  EXPECT_EQ(stage.mirror("ann").state()["looks"]["ann"]["skin"], nested(16));
}

TEST(Cheating, TextThatIsCutWithinACharacterReachesClientsMended) {
  Stage stage(R"(
    function game.on.say(room, player, text)
      room.state.line = text:sub(1, 4) .. "..."
      return text:sub(2, 3)
    end)");
  stage.step({stage.attach("ann")});
  EXPECT_EQ(stage.send("ann", "say", "é€"), "\uFFFD\uFFFD");
  EXPECT_EQ(stage.mirror("ann").state()["line"], "é\uFFFD\uFFFD...");
}

TEST(Cheating, AKickedPlayerCannotStayByAskingForTransfers) {
  Stage stage(R"(
    function game.on.buy(room, player) room:transfer { [player.name] = { gold = -1 } } end
    function game.on.swear(room, player) player:kick("rude") end)");
  stage.step({stage.attach("ann")});
  const ObjectId ann = stage.id_of("ann");
  const room::TickOutcome& kicked = stage.step(
      {stage.message("ann", "buy"), stage.message("ann", "swear"), stage.message("ann", "buy")});
  EXPECT_EQ(count_refused(kicked, ann, "notInRoom"), 1);
  const std::int64_t transfer = stage.consequences_of<room::Transfer>().at(0).id;

  stage.step({{{}, room::TransferResult{transfer}}, stage.message("ann", "buy")});
  EXPECT_THAT(stage.consequences_of<room::Transfer>(), IsEmpty());
  EXPECT_EQ(stage.consequences_of<room::Departure>().at(0).why.reason, "rude");
}

TEST(Cheating, APlayerWhoIsKickedAsTheRoomFinishesGetsNoRewards) {
  Stage stage(R"(
    function game.on.lose(room, player) player:kick("out") room:finish { rewards = { gold = 9 } } end)");
  stage.step({stage.attach("ann"), stage.attach("bob")});
  stage.send("ann", "lose");
  const auto last = stage.machine().remove_all_players(7, "finished");
  ASSERT_EQ(last.size(), 3);
  EXPECT_EQ(std::get<room::Departure>(last[0]).why.reason, "out");
  EXPECT_EQ(std::get<room::RewardGrant>(last[1]).who.account, "bob");
  EXPECT_EQ(std::get<room::Departure>(last[2]).why.reason, "finished");
}

TEST(Cheating, ARefusedJoinStoresNoTransferWithoutItsData) {
  Stage stage(R"(
    function game.join(room, player)
      player.data.has_gift = true
      room:transfer { [player.name] = { gold = 5 } }
      room:mail("doorman", "refused")
      return false, "closed"
    end)");
  stage.step({stage.attach("ann"), stage.attach("bob", {{"has_gift", true}})});
  ASSERT_EQ(stage.consequences_of<room::Transfer>().size(), 1);
  EXPECT_EQ(stage.consequences_of<room::Transfer>().at(0).changes.at(0).account, "bob");
  EXPECT_EQ(stage.consequences_of<room::Mail>().size(), 2);
}

TEST(Cheating, AValueThatCannotBeAKeyLosesOnlyItsOwnEntry) {
  for (const std::string table : {"room.state", "room.secret", "player.view"}) {
    Stage stage("function game.on.vote(room, player, choice) local t = " + table + R"(
      t.votes = t.votes or {}
      t.votes[choice] = { by = player.name }
      local count = 0
      if choice == "count" then for _ in pairs(t.votes) do count = count + 1 end end
      return count
    end)");
    stage.step({stage.attach("ann"), stage.attach("bob")});
    for (const char* choice : {"true", "1.5", "[1]", R"({"a": {}})"}) {
      stage.log.clear();
      stage.step({stage.message("bob", "vote", json(choice)), stage.message("ann", "vote", 7)});
      EXPECT_THAT(stage.log, ::testing::AllOf(HasSubstr(".votes has a "), HasSubstr("is removed")));
    }
    EXPECT_EQ(stage.send("ann", "vote", "count"), 2) << table;
  }
}

TEST(Cheating, AKeyThatNoClientCanTakeIsRemovedAndThePatchKeepsTheRest) {
  Stage stage(R"(
    function game.on.mark(room, player, key) room.state[key] = player.name end
    function game.on.cut(room, player, key) room.state[key:sub(1, 1)] = player.name end
    function game.on.scale(room, player, key) player.view[key * 4] = player.name end)");
  stage.step({stage.attach("ann"), stage.attach("bob")});
  stage.step({stage.message("ann", "mark", 7), stage.message("bob", "mark", "7"),
              stage.message("bob", "cut", "é"), stage.message("bob", "scale", 1LL << 52),
              stage.message("bob", "scale", 2)});
  EXPECT_EQ(stage.mirror("ann").state(), json(R"({"7": "ann"})"));
  EXPECT_EQ(stage.mirror("bob").view(), json(R"({"8": "bob"})"));
}

constexpr const char* diary = R"(
  function game.join(room, player)
    player.data.notes, player.data.bag = {}, {}
    player.view.bag = player.data.bag
  end
  function game.on.note(room, player, note)
    room:player("ann").data.read = (room:player("ann").data.read or 0) + 1
    player.data.notes[note.key] = ("x"):rep(note.size)
    player:pay { gold = 1 }
    assert(not note.fails)
  end
  function game.on.stuff(room, player, size) player.view.bag[1] = ("x"):rep(size) end)";

TEST(Cheating, DataThatCannotBeSavedFailsOnlyItsHandler) {
  Stage stage(diary);
  stage.step({stage.attach("ann"), stage.attach("bob")});
  const auto note = [&](const char* name, const char* text) {
    return stage.message(name, "note", json(text));
  };
  const room::TickOutcome& outcome = stage.step(
      {note("bob", R"({"key": "a", "size": 1})"), note("bob", R"({"key": "b", "size": 70000})"),
       note("bob", R"({"key": 1.5, "size": 1})"),
       note("bob", R"({"key": true, "size": 1, "fails": 1})"),
       note("ann", R"({"key": "c", "size": 2})")});
  EXPECT_EQ(count_refused(outcome, stage.id_of("bob"), "scriptError"), 3);
  EXPECT_THAT(stage.log, HasSubstr("room:player(\"bob\").data is too large"));
  EXPECT_EQ(stage.consequences_of<room::RewardGrant>().size(), 2);
  const auto stored = stage.consequences_of<room::DataChange>();
  ASSERT_EQ(stored.size(), 2);
  EXPECT_EQ(value::to_json(stored[0].data), json(R"({"bag":[], "notes":{"c":"xx"}, "read":2})"));
  EXPECT_EQ(value::to_json(stored[1].data), json(R"({"bag":[], "notes":{"a":"x"}})"));

  // The table that the view shares with the data is still one table.
  stage.send("bob", "stuff", 1);
  stage.step({{stage.id_of("bob"), room::Remove{"asked"}}});
  EXPECT_EQ(value::to_json(stage.consequences_of<room::DataChange>().at(0).data)["bag"],
            json(R"(["x"])"));
}

TEST(Cheating, AKeyThatIsUndoneLeavesATableThatTwoPlayersShare) {
  Stage stage(R"(
    function game.on.share(room, player)
      player.data.bag = {}
      room:player("bob").data.bag = player.data.bag
    end
    function game.on.put(room, player, key) player.data.bag[key] = 1 end
    function game.on.count(room, player) return #player.data.bag end)");
  stage.step({stage.attach("ann"), stage.attach("bob")});
  stage.send("ann", "share");
  EXPECT_EQ(stage.send("ann", "put", 1.5), Stage::refused("scriptError"));
  EXPECT_EQ(stage.send("bob", "count"), 0);
}

TEST(Cheating, DataThatIsUndoneStillSharesItsTablesWithTheState) {
  Stage stage(R"(
    function game.join(room, player)
      player.data.bag = { pouch = { "coin" } }
      room.state.bag, room.state.other = player.data.bag, { "kept" }
    end
    function game.on.overfill(room, player)
      player.data.bag.pouch[2], player.data.bag.box = "gem", {}
      player.data.text = ("x"):rep(70000)
    end
    function game.on.swap(room, player)
      player.data = { bag = room.state.other, text = ("x"):rep(70000) }
    end
    function game.on.put(room, player, item) table.insert(player.data.bag.pouch, item) end)");
  stage.step({stage.attach("ann")});
  EXPECT_EQ(stage.send("ann", "overfill"), Stage::refused("scriptError"));
  EXPECT_EQ(stage.send("ann", "swap"), Stage::refused("scriptError"));
  stage.send("ann", "put", "key");
  EXPECT_EQ(value::to_json(stage.consequences_of<room::DataChange>().at(0).data),
            json(R"({"bag": {"pouch": ["coin", "key"]}})"));
  EXPECT_EQ(stage.mirror("ann").state(),
            json(R"({"bag": {"pouch": ["coin", "key"]}, "other": ["kept"]})"));
}

TEST(Cheating, MuchMailThatAccessesLargeDataTakesSeveralTicksInItsOrder) {
  Stage stage(R"(
    function game.on.buy(room, player)
      player.data.text, room.secret.seen = ("x"):rep(60000), {}
      room:transfer { ann = { gold = -1 } }
    end
    function game.mail.read(room, number)
      if room:player("ann").data.text then table.insert(room.secret.seen, number) end
    end
    function game.transferred(room) table.insert(room.secret.seen, 21) end)");
  stage.step({stage.attach("ann")});
  stage.send("ann", "buy");
  std::vector<room::Input> inputs;
  Json expected;
  for (int number = 1; number <= 20; ++number) {
    room::ReceivedMail mail{"3"};
    mail.message = {"read", value::from_json(number)};
    inputs.push_back({{}, mail});
    expected.push_back(number);
  }
  inputs.push_back({{}, room::ReceivedMail{"3", {"unknown"}}});
  inputs.push_back({{}, room::TransferResult{stage.consequences_of<room::Transfer>().at(0).id}});
  expected.push_back(21);

  const room::Effects& first = stage.step(inputs).effects;
  EXPECT_EQ(stage.inspect()["secret"]["seen"].size(), 14);
  EXPECT_EQ(first.postponed_items, 8);
  EXPECT_THAT(first.refused_mail, IsEmpty());
  EXPECT_TRUE(stage.machine().has_pending_transfers());

  EXPECT_EQ(stage.step(room::postponed_inputs(inputs, first)).effects.refused_mail.size(), 1);
  EXPECT_EQ(stage.inspect()["secret"]["seen"], expected);
  EXPECT_FALSE(stage.machine().has_pending_transfers());
}

TEST(Cheating, ManyTimersThatReachLargeDataTakeSeveralTicks) {
  Stage stage(R"(
    function game.on.plan(room, player)
      player.data.text, room.secret.runs = ("x"):rep(60000), 0
      for _ = 1, 40 do room:after(10, "read") end
    end
    function game.timer.read(room)
      if room:player("ann").data.text then room.secret.runs = room.secret.runs + 1 end
    end)");
  stage.step({stage.attach("ann")});
  stage.send("ann", "plan");
  stage.step();
  EXPECT_EQ(stage.inspect()["secret"]["runs"], 28);
  stage.step();
  EXPECT_EQ(stage.inspect()["secret"]["runs"], 40);
}

TEST(Cheating, DataThatGrewTooLargeByAnotherPathCostsOnlyItsPlayersSeat) {
  Stage stage(diary);
  stage.step({stage.attach("ann"), stage.attach("bob")});
  stage.send("bob", "stuff", 70000);
  EXPECT_EQ(stage.send("bob", "note", {{"key", 1}, {"size", 1}}), Stage::refused("scriptError"));
  EXPECT_THAT(stage.consequences_of<room::RewardGrant>(), IsEmpty());
  stage.step();
  EXPECT_EQ(stage.consequences_of<room::Departure>().at(0).who.account, "bob");
  EXPECT_THAT(stage.consequences_of<room::DataChange>(), IsEmpty());
  EXPECT_EQ(stage.send("ann", "note", {{"key", 1}, {"size", 1}}), nullptr);
}

TEST(Cheating, APaymentIsStoredWithItsDataThoughThatGrowsTooLargeInTheSameTick) {
  Stage stage(diary);
  stage.step({stage.attach("ann"), stage.attach("bob")});
  stage.step({stage.message("bob", "note", {{"key", "a"}, {"size", 1}}),
              stage.message("bob", "stuff", 70000)});
  EXPECT_EQ(stage.consequences_of<room::RewardGrant>().size(), 1);
  EXPECT_EQ(value::to_json(stage.consequences_of<room::DataChange>().at(1).data),
            json(R"({"bag":[], "notes":{"a":"x"}})"));
  stage.step();
  EXPECT_EQ(stage.consequences_of<room::Departure>().at(0).who.account, "bob");
}

}  // namespace
}  // namespace troupe::script::testing
