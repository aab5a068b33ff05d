#include "core/crypto.hpp"
#include "lua/change_tracker.hpp"
#include "lua/image.hpp"
#include "lua/plain_state.hpp"
#include "lua/sandbox.hpp"

namespace troupe::lua {
namespace {

class LuaValues : public testing::Test {
 protected:
  std::string problem(const std::string& expression, Recipient recipient = Recipient::script,
                      std::size_t max_bytes = test::ample_bytes) {
    std::string found = test::problem_of([&] { lua.value_of(expression, recipient, max_bytes); });
    EXPECT_EQ(lua_gettop(lua.get()), 1);
    return found;
  }

  test::PlainState lua;
};

TEST_F(LuaValues, KeysAreSortedAndOnlyOneToNIsAList) {
  EXPECT_EQ(hex_of(lua.value_of("{b = 1, a = 2, [2] = 3, [-1] = 4}").bytes),
            "84ff040203a16102a16201");
  EXPECT_EQ(hex_of(lua.value_of("{[3] = 3, [2] = 2, [1] = 1}").bytes), "93010203");
  EXPECT_EQ(hex_of(lua.value_of("{[0] = 0, 1}").bytes), "8200000101");
  EXPECT_EQ(hex_of(lua.value_of("{1, nil, 3}").bytes), "8201010303");
  EXPECT_EQ(hex_of(lua.value_of("{}").bytes), "90");
  EXPECT_TRUE(lua.value_of("nil").is_nil());
}

TEST_F(LuaValues, AScriptGetsBackWhatAScriptGave) {
  const Value value =
      lua.value_of("{1.0, 1, math.mininteger, 0/0, -0.0, '\\xff\\0', [9] = {}, ['1'] = 0.1}");
  push_value(lua.get(), value.bytes);
  lua_setglobal(lua.get(), "t");
  EXPECT_TRUE(lua.holds(R"(math.type(t[1]) == "float" and math.type(t[2]) == "integer" and
    t[3] == math.mininteger and t[4] ~= t[4] and 1 / t[5] < 0 and t[6] == "\xff\0" and
    next(t[9]) == nil and t["1"] == 0.1)"));
}

TEST_F(LuaValues, NumbersGoToClientsInFewBytes) {
  EXPECT_EQ(hex_of(lua.value_of("{3.0, 0.5, 0.1, 2.0^60}", Recipient::client).bytes),
            "9403ca3f000000cb3fb999999999999aca5d800000");
}

TEST_F(LuaValues, AClientsWholeNumbersAreIntegersAndNullIsNil) {
  push_client_value(lua.get(), test::from_hex("94 cb4270000000000000 c0 ca3f000000 ca5d800000"));
  lua_setglobal(lua.get(), "t");
  EXPECT_TRUE(lua.holds(R"(math.type(t[1]) == "integer" and t[1] == 1 << 40 and t[2] == nil and
    t[3] == 0.5 and math.type(t[4]) == "float")"));
}

TEST_F(LuaValues, BadBytesPushNothing) {
  for (const char* hex : {"9281a161", "81c001", "81ca7fc0000001", "0101"}) {
    EXPECT_THROW(push_value(lua.get(), test::from_hex(hex)), BadValue) << hex;
    EXPECT_EQ(lua_gettop(lua.get()), 0);
  }
}

TEST_F(LuaValues, AnErrorNamesTheFirstPathInTheOrderOfKeys) {
  EXPECT_EQ(problem("print"), "message is a function");
  EXPECT_EQ(problem("{z = print, y = print, hands = {['a b'] = {1, 2, print}}}"),
            R"(message.hands["a b"][3] is a function)");
  EXPECT_EQ(problem(R"({['\n"\xff'] = coroutine.create(print)})"),
            R"(message["\x0a\"\xff"] is a coroutine)");
  EXPECT_EQ(problem("{a = setmetatable({}, {})}"), "message.a has a metatable");
  EXPECT_THAT(problem("{io.stdout}"), testing::StartsWith("message[1] is a userdata"));
  EXPECT_THAT(problem("{a = {[1.5] = 1, [{}] = 2}}"),
              testing::StartsWith("message.a has a float as a key"));
  lua.run("t = {a = {}} t.a.b = {t.a}");
  EXPECT_THAT(problem("t"), testing::StartsWith("message.a.b[1] is message.a again"));
}

TEST_F(LuaValues, OnlyAClientRefusesWhatJavaScriptCannotHold) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"{a = 0/0}", "message.a is NaN"},
      {"{-math.huge}", "message[1] is infinite"},
      {"(1 << 53) + 1", "message is an integer beyond 2^53"},
      {"{[1 << 60] = 1}", "message has a key beyond 2^53"},
      {"{['\\xff'] = 1}", "message has a key that is not UTF-8"},
      {"{a = {5, ['1'] = 5}}", "message.a has both the keys 1 and \"1\""}};
  for (const auto& [expression, start] : cases) {
    EXPECT_EQ(problem(expression), "no error");
    EXPECT_EQ(problem(expression, Recipient::client), start + ", which cannot be sent to a client");
  }
  EXPECT_EQ(problem("{1 << 53, ['01'] = 1, ['2'] = 2}", Recipient::client), "no error");
}

TEST_F(LuaValues, TheLimitsAreExact) {
  lua.run("t = {} for i = 1, 70000 do t[i] = {} end");
  EXPECT_EQ(problem("t", Recipient::script, 70'005), "no error");
  EXPECT_EQ(problem("t", Recipient::script, 70'004),
            "message is too large: the limit is 70004 bytes");
  lua.run("t = {} for i = 2, 32 do t = {t} end");
  EXPECT_EQ(problem("t"), "no error");
  EXPECT_THAT(problem("{t}"), testing::EndsWith("[1] is more than 32 tables deep"));
}

TEST_F(LuaValues, AMuchSharedTableIsRefusedQuickly) {
  lua.run(test::much_shared);
  EXPECT_EQ(problem("t", Recipient::client, 4096), "message is too large: the limit is 4096 bytes");
}

TEST(FrozenTables, CanBeSentButNotKept) {
  const Library library;
  Sandbox sandbox({.library = &library});
  sandbox.seal();
  lua_State* state = sandbox.state();
  const Value cards = value::from_json(nlohmann::json::parse(R"({"deck": [{"rank": 1}, 2]})"));
  push_value(state, cards.bytes);
  lua_getfield(state, -1, "deck");
  sandbox.freeze(-1);
  lua_pop(state, 1);
  EXPECT_EQ(to_value(state, -1, "message", 100, Recipient::client), cards);

  const auto name = [] { return "room.state"; };
  const std::string advice =
      "room.state.deck belongs to the script or the content: use table.copy to keep a copy";
  ShortNames names;
  ChangeTracker tracker(ChangeTracker::Audience::everyone);
  EXPECT_EQ(test::problem_of([&] { tracker.update(state, -1, names, name, 100); }), advice);
  EXPECT_EQ(test::problem_of([&] { check_saveable(state, -1, name, 100); }), advice);
}

}  // namespace
}  // namespace troupe::lua
