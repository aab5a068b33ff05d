#include "lua/change_tracker.hpp"

#include "lua/image.hpp"
#include "lua/plain_state.hpp"
#include "value/mirror.hpp"

namespace troupe::lua {
namespace {

/// Tracks the global `t`, and keeps a client's copy of it.
struct Tracked {
  explicit Tracked(const std::string& code,
                   ChangeTracker::Audience audience = ChangeTracker::Audience::everyone)
      : tracker(audience) {
    step(code);
    mirror = late_joiner();
  }

  /// Returns the patch.
  Bytes step(const std::string& code) {
    lua.run(code);
    lua.run("return t");
    const auto known = std::ssize(names.all());
    size = tracker.update(lua.get(), -1, names, [] { return "room.state"; }, test::ample_bytes);
    EXPECT_EQ(lua_gettop(lua.get()), 1);
    mirror.apply_frame(
        {.state = tracker.patch(), .names = {names.all().begin() + known, names.all().end()}});
    return copy_of(tracker.patch());
  }

  std::string patch_for(const std::string& code) {
    const Value patch{step(code)};
    EXPECT_EQ(mirror.state(), lua.client_json_of("t"));
    return value::to_json(patch).dump();
  }

  std::string problem(const std::string& code) {
    return test::problem_of([&] { step(code); });
  }

  value::Mirror late_joiner() const {
    Bytes snapshot;
    tracker.write_snapshot(names, snapshot);
    value::Mirror fresh;
    fresh.apply_snapshot({.state = snapshot, .names = names.all()});
    return fresh;
  }

  test::PlainState lua;
  ChangeTracker tracker;
  ShortNames names;
  value::Mirror mirror;
  std::size_t size = 0;
};

TEST(ChangeTracker, NamesAFieldOnceIfManyEntriesChangeIt) {
  for (const char* key : {"i", "i - 1", "'p' .. i"}) {
    Tracked room(std::string("t = {e = {}} function key(i) return ") + key +
                 " end for i = 1, 20 do t.e[key(i)] = {x = 0, hp = 9, bag = {}} end");
    const std::string patch = room.patch_for(
        "for i = 1, 16 do t.e[key(i)].hp = i end t.e[key(2)].x = 0.5 t.e[key(3)].bag[1] = 1 "
        "t.e[key(4)].x = nil t.e[key(20)] = nil");
    EXPECT_THAT(patch, testing::StartsWith(R"({"e":[{)")) << key;
    EXPECT_EQ(room.late_joiner().state(), room.mirror.state());
    EXPECT_THAT(room.problem("for i = 1, 16 do t.e[key(i)].hp = i == 5 and 0 / 0 or 0 end"),
                testing::HasSubstr("hp is NaN"));
  }
}

TEST(ChangeTracker, SendsOnlyWhatChanged) {
  Tracked room("t = {a = {x = 1, y = 2}, b = {1, 2, 3}}", ChangeTracker::Audience::one_player);
  EXPECT_TRUE(room.tracker.patch().empty());
  EXPECT_EQ(room.patch_for("t.a.x = 5"), R"({"a":{"x":5}})");
  EXPECT_EQ(room.patch_for("t.a = {y = 2, x = 5}"), "null");
  EXPECT_EQ(room.patch_for("t.b = {1}"), R"({"b":{"[2]":null}})");
  EXPECT_EQ(room.patch_for("t.b[2] = {} t.a = nil"), R"({"a":null,"b":{"[2]":[[]]}})");
  EXPECT_EQ(room.patch_for("t.b[-1] = 0"), R"({"b":[{"-1":0,"[1]":1,"[2]":[]}]})");
  EXPECT_EQ(room.patch_for("t = {}"), "[[]]");
}

TEST(ChangeTracker, AnIntegerKeyMayReplaceItsStringFormButNotStandBesideIt) {
  Tracked room("t = {['7'] = 'a', [9] = 0}");
  room.patch_for("t['7'], t[7] = nil, 'b'");
  room.patch_for("t['7'], t[7] = 'c', nil");
  EXPECT_THAT(room.problem("t[7] = 1"), testing::StartsWith("room.state has both the keys 7 and"));
}

TEST(ChangeTracker, RefusesWhatCannotBeSentFromTheFirstUpdateOn) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"t.a = {0/0}", "room.state.a[1] is NaN"},
      {"t.a = {print}", "room.state.a[1] is a function"},
      {"t.a = {t}", "room.state.a[1] is room.state again"},
      {"t = 1", "room.state is not a table"},
      {test::much_shared, "room.state is too large"}};
  for (const auto& [code, start] : cases) {
    EXPECT_THAT(Tracked("t = {a = {1}}").problem(code), testing::StartsWith(start));
    EXPECT_THAT(test::problem_of([&, code = code] { Tracked("t = {} " + code); }),
                testing::StartsWith(start));
  }
}

TEST(ChangeTracker, TheDeepestStateReachesAClient) {
  Tracked room("t = {a = 1}");
  room.step("t = {} for i = 2, 32 do t = {t} end");
  EXPECT_EQ(room.mirror.state(), room.lua.client_json_of("t"));
  EXPECT_EQ(room.late_joiner().state(), room.mirror.state());
}

TEST(ShortNames, GoToFieldsAndNotToPlayers) {
  Tracked room("t = {players = {}, scores = {}}");
  for (int i = 0; i < 200; ++i) {
    room.step("local name = 'p" + std::to_string(i) + R"('
      t.players[name], t.scores[name] = {x = 0, hp = 0}, 0
      for other, player in pairs(t.players) do
        player.x, t.scores[other] = player.x + 1, player.x
        if player.x > 3 then t.players[other], t.scores[other] = nil end
      end)");
  }
  EXPECT_THAT(room.names.all(), testing::UnorderedElementsAre("players", "scores", "x", "hp"));
  EXPECT_EQ(room.step("t.players.p199.hp = 7").size(), 11);
}

TEST(ShortNames, AreLimited) {
  Tracked room("t = {list = {{}, {}}}");
  for (int i = 0; i < 150; ++i) {
    room.patch_for("for _, row in ipairs(t.list) do row.k" + std::to_string(i) + " = 1 end");
  }
  EXPECT_EQ(room.names.all().size(), ShortNames::limit);
  EXPECT_EQ(room.late_joiner().state(), room.mirror.state());
}

TEST(ShortNames, AreNeverTakenFromAView) {
  Tracked view("t = {}", ChangeTracker::Audience::one_player);
  for (int i = 0; i < 5; ++i) {
    view.patch_for("local n = " + std::to_string(i) + " t.hand = {{traitor = n}, {traitor = n}}");
  }
  EXPECT_THAT(view.names.all(), testing::IsEmpty());
}

/// mutate() changes `t` at random, whatever the order of its tables. scrambled() copies a value
/// into tables with another history, and so another order.
constexpr const char* random_mutations = R"(
  local random = math.random
  local function pick(list) return list[random(#list)] end
  local function any_key()
    return pick {random(4), random(-2, 40), pick {"x", "y", "hp", "", "é", "07"}, "p" .. random(30),
      ("long"):rep(10)}
  end
  local function any_value(depth)
    if depth > 0 and random(2) == 1 then
      local new, is_list = {}, random(2) == 1
      for i = 1, random(0, pick {3, 3, 20}) do new[is_list and i or any_key()] = any_value(depth - 1) end
      return new
    end
    return pick {true, false, random(3), random(3) + 0.0, random(-70000, 70000), random(), 1 << 40,
      ("s"):rep(pick {0, 1, 40, 300})}
  end
  local function keys_of(table_)
    local keys = {}
    for key in pairs(table_) do keys[#keys + 1] = key end
    table.sort(keys, function(a, b) return tostring(a) < tostring(b) end)
    return keys
  end
  local function length(list) local n = 0 while list[n + 1] ~= nil do n = n + 1 end return n end

  function scrambled(value)
    if type(value) ~= "table" then return value end
    local copy, keys = {}, keys_of(value)
    local junk = #keys * 7 % 20
    for i = 1, junk do copy[i + 0.5] = true end
    for i = #keys, 1, -1 do copy[keys[i]] = scrambled(value[keys[i]]) end
    for i = 1, junk do copy[i + 0.5] = nil end
    return copy
  end

  function mutate()
    local at, key = t, nil
    while true do
      local keys = keys_of(at)
      key = #keys > 0 and pick(keys) or any_key()
      if type(at[key]) ~= "table" or random(4) == 1 then break end
      at = at[key]
    end
    local n, other = length(at), any_key()
    pick {
      function() at[key] = any_value(0) end,
      function() at[other] = any_value(2) end,
      function() at[key] = nil end,
      function() at[key], at[other] = at[other], at[key] end,
      function() at[n + 1] = any_value(1) end,
      function() table.move(at, 2, n + 1, 1) end,
      function() table.move(at, 1, n, 2) at[1] = any_value(1) end,
      function() for _, k in ipairs(keys_of(at)) do if type(k) == "string" then at[k] = nil end end end,
    } ()
  end
)";

TEST(ChangeTracker, KeepsAMirrorRightAndGivesTheSameBytesInAnyOrder) {
  int patches = 0;
  for (int seed = 1; seed <= 25; ++seed) {
    const std::string start =
        "t = {} math.randomseed(" + std::to_string(seed) + ")" + random_mutations;
    Tracked room(start);
    Tracked integer(start);
    for (int tick = 0; tick < 120; ++tick) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", tick " << tick);
      const std::string mutate = "for _ = 1, math.random(0, 4) do mutate() end ";
      const Bytes patch = room.step(mutate);
      patches += patch.empty() ? 0 : 1;
      ASSERT_EQ(room.mirror.state(), room.lua.client_json_of("t"));
      ASSERT_EQ(integer.step(mutate + (tick % 2 == 0 ? "t = scrambled(t)" : "")), patch);
      ASSERT_EQ(integer.size, room.size);
    }
    EXPECT_EQ(integer.names.all(), room.names.all());
    EXPECT_EQ(room.late_joiner().state(), room.mirror.state());
    room.lua.run("return t");
    const ImageRoot root{1, "room.state"};
    EXPECT_NO_THROW(save_image(room.lua.get(), {&root, 1}, room.size));
  }
  EXPECT_GT(patches, 1500);
}

}  // namespace
}  // namespace troupe::lua
