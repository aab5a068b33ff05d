#include "lua/limits.hpp"
#include "lua/sandbox_fixture.hpp"

namespace troupe::lua::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

constexpr auto past_the_limit = "the script ran past its limit of work";

/// Runs the handler with a small part of the work budget, and gives the fault's text.
std::string fault_with_little_work(Game& game) {
  lua_pushvalue(game.state(), 1);
  lua_insert(game.state(), 2);
  game.sandbox().reset_work_budget();
  game.sandbox().charge(max_work - 100'000);
  try {
    game.sandbox().call(lua_gettop(game.state()) - 2, 0);
  } catch (const Fault& fault) {
    return fault.what();
  }
  return "no fault";
}

void expect_out_of_work(const std::string& file_level, std::initializer_list<const char*> bodies) {
  for (const char* body : bodies) {
    Game game(file_level + " " + handler(body));
    EXPECT_EQ(fault_with_little_work(game), std::string("main.lua:1: ") + past_the_limit) << body;
  }
}

TEST(Limits, TheFaultNamesTheLine) {
  EXPECT_EQ(fault_of("\n\nwhile true do end"), std::string("main.lua:3: ") + past_the_limit);
  EXPECT_THAT(thrown_by_file<Fault>("while true do end"), StartsWith("main.lua:1: "));
}

TEST(Limits, EveryKindOfLoopEnds) {
  expect_out_of_work("", {"repeat until false", "for i = 1, math.huge do end", "::a:: goto a",
                          "::a:: do if true then goto a end end", "for _ in type, 1 do end",
                          "local function f() return f() end f()",
                          "local t = {1} for i in ipairs(t) do t[i + 1] = 1 end",
                          "for a = 1, 99 do for b = 1, 99 do for c = 1, 99 do end end end",
                          "for i = 1, 2, 1e-9 do end", "for i = 1, 2e9 do end",
                          "::a:: for i = 1, 2 do goto a end"});
}

TEST(Limits, AJumpOutOfAShortLoopPaysForAllItsRounds) {
  expect_out_of_work("", {"local n = 0 ::a:: n = n + 1 if n > 2000 then return end "
                          "for i = 1, 80 do if i == 80 then goto a end end"});
}

// The count allows this loop, whose lookups would take many seconds.
TEST(Limits, InstructionsThatAreFarSlowerThanTheirCountAreStopped) {
  EXPECT_THAT(fault_of("local t = {} for _ = 1, 1900 do t = setmetatable({}, {__index = t}) end "
                       "for _ = 1, 1e6 do local _ = t.missing end"),
              HasSubstr(past_the_limit));
}

TEST(Limits, NothingCatchesAFault) {
  expect_out_of_work(
      "local function spin() while true do end end",
      {"pcall(spin)", "while true do pcall(pcall, spin) end", "xpcall(spin, spin)",
       "xpcall(error, spin)", "pcall(string.rep, 'x', 1000000)",
       "pcall(function() local x <close> = setmetatable({}, {__close = spin}) spin() end)",
       "pcall(function() local x <close> = setmetatable({}, {__close = error}) spin() end)",
       "error(setmetatable({}, {__tostring = spin}))"});
}

TEST(Limits, AFaultLasts) {
  Game game(handler("while ... do end"));
  lua_pushboolean(game.state(), 1);
  EXPECT_THAT(fault_with_little_work(game), HasSubstr(past_the_limit));
  EXPECT_THROW(game.call(), Fault);
}

// Each of these would be cheap if it were charged as the few instructions that it takes.
TEST(Limits, TheLibraryChargesForItsWork) {
  expect_out_of_work(
      "local s, t, map = ('a'):rep(300000), {}, {} "
      "for i = 1, 60000 do t[i] = i end for i = 1, 20000 do map['k' .. i] = i end",
      {"('a'):rep(40):find(('a?'):rep(40) .. ('a'):rep(40) .. 'b')",
       "s:match('.-.-b')",
       "s:gmatch('.*b')()",
       "s:gsub('', '')",
       "s:find('%bab')",
       "s:find('b', 1, true)",
       "s:upper()",
       "s:byte(1, -1)",
       "('%q'):format(s)",
       "string.pack('c900000', '')",
       "utf8.len(s)",
       "utf8.offset(s, 299999)",
       "utf8.codepoint(s, 1, -1)",
       "tonumber(s)",
       "table.move({}, 1, math.maxinteger - 1, 2)",
       "table.concat(t)",
       "table.unpack(t)",
       "table.sort(t)",
       "table.copy(t)",
       "table.insert(setmetatable({}, {__len = function() return 1 << 40 end}), 1, 0)",
       "table.remove(setmetatable({}, {__len = function() return 1 << 40 end}), 1)",
       "pairs(t)",
       "pairs(map)",
       "local key = next(map)",
       "for i = 1, 100 do pcall(error) end",
       "local function f(n, ...) if n > 0 then return f(n - 1, n, ...) end end f(1000)"});
}

TEST(Limits, LongStringsAreChargedInOperators) {
  expect_out_of_work(
      "local a, b = ('1'):rep(500000), ('1'):rep(500000) local t = {a = a, b = b, [a] = 1}",
      {"for i = 1, 9 do local x = a == b end", "for i = 1, 9 do local x = t.a < t.b end",
       "for i = 1, 9 do local x = t[b] end", "for i = 1, 9 do local x = {[a] = 1} end",
       "for i = 1, 9 do local x = a .. b end", "for i = 1, 9 do rawequal(a, b) end",
       "for i = 1, 9 do math.max(a, b) end", "local x = a + 1", "math.abs(a)"});
}

TEST(Limits, AVariableThatBeginsAsANumberIsChargedIfItCanHoldALongString) {
  expect_out_of_work("local a, t = ('1'):rep(500000), {}",
                     {"local k = 1 for i = 1, 9 do local x = t[k] k = a end",
                      "local k = 1; (function() k = a end)() for i = 1, 9 do local x = t[k] end",
                      "for k = 1, 9 do k = a local x = t[k] end",
                      "local _, k = 1, a for i = 1, 9 do local x = t[k] end",
                      "local k, _ = 1, 1 _, k = 1, a for i = 1, 9 do local x = t[k] end",
                      "do local a = 1 end for i = 1, 9 do local x = t[a] end",
                      "local k = 1 for _, k in ipairs {a} do for i = 1, 9 do _ = t[k] end end"});
}

TEST(Limits, TestingForAnEmptyTableIsCheap) {
  EXPECT_EQ(run("local t, n = {}, 0 for i = 1, 5000 do t[-i] = i end for i = 1, 5000 do "
                "if next(t) and next(t) ~= nil then n = n + 1 end end "
                "for _ in next, t do n = n + 1 end return n"),
            "10000");
}

TEST(Limits, TheLimitFallsAtTheSamePointWhateverTheHistory) {
  const std::string file = handler(R"(
    if ... then
      local junk = {}
      for i = 1, ... do junk[i] = ('x'):rep(i) .. i end
      return
    end
    local t = {}
    for i = 1, math.huge do
      local key = 'k' .. i % 50
      if t[key] ~= key then t[key] = key end
      for _ in pairs(t) do end
      print(i)
    end)");
  std::vector<std::size_t> rounds;
  for (const int history : {0, 20, 777}) {
    Game game(file);
    lua_pushinteger(game.state(), history);
    game.call();
    EXPECT_THAT(fault_with_little_work(game), HasSubstr(past_the_limit));
    rounds.push_back(game.printed.size());
  }
  EXPECT_GT(rounds[0], 10U);
  EXPECT_THAT(rounds, testing::Each(rounds[0]));
}

TEST(Limits, EachResetGivesANewBudget) {
  Game game(handler("for i = 1, 4000000 do end return 'done'"));
  for (int tick = 0; tick < 5; ++tick) EXPECT_EQ(game.call(), "done");
}

TEST(Limits, AStringHasAGreatestLength) {
  EXPECT_EQ(run("return #('x'):rep(1 << 20), #(''):rep(1 << 60)"), "1048576 0");
  for (const std::string maker :
       {"s .. 'x'", "s:rep(2)", "s:rep(math.maxinteger)", "table.concat{s, s}", "s:gsub('^', 'y')",
        "('%s!'):format(s)", "string.pack('c2000000000', '')", "string.pack('z', s)"}) {
    EXPECT_EQ(error_of("local s = ('x'):rep(1 << 20) return " + maker),
              "main.lua:1: a string may have at most 1048576 bytes")
        << maker;
  }
}

TEST(Limits, MemoryThatIsKeptIsAFaultAndGarbageIsNot) {
  const std::string file =
      "local s = ('x'):rep(1000000) " +
      handler("local t = ... for i = 1, 20 do t[#t + 1] = select(2, pcall(string.sub, s, i)) end");
  Game game(file);
  for (int tick = 0; tick < 10; ++tick) {
    lua_newtable(game.state());
    game.call();
  }
  lua_newtable(game.state());
  const int kept = luaL_ref(game.state(), LUA_REGISTRYINDEX);
  const auto keep_growing = [&] {
    for (int tick = 0; tick < 10; ++tick) {
      lua_rawgeti(game.state(), LUA_REGISTRYINDEX, kept);
      game.call();
    }
  };
  EXPECT_THAT(keep_growing, testing::ThrowsMessage<Fault>(
                                AllOf(StartsWith("main.lua:1: "), HasSubstr("memory"))));
  EXPECT_LE(game.sandbox().bytes_in_use(), 2 * max_memory_bytes);
}

TEST(Limits, AnAllocationThatIsRefusedIsAFault) {
  Game game(handler("pcall(...)"));
  push_function(game.state(), [](lua_State* state) {
    lua_newuserdatauv(state, 4 * max_memory_bytes, 0);
    return 1;
  });
  EXPECT_THAT([&] { game.call(); }, testing::ThrowsMessage<Fault>(HasSubstr("memory")));
}

TEST(Limits, RebuildingAFullTableOverAndOverIsStopped) {
  EXPECT_THAT(fault_of("local t = {} for i = 1, 4096 do t[-i] = 1 end "
                       "for i = 1, 50000 do t[-i] = nil t[-i - 4096] = 1 end"),
              HasSubstr(past_the_limit));
}

TEST(Limits, GarbageIsCollectedBetweenCallsThatUseMetatables) {
  Game game(handler("for i = 1, 1000 do setmetatable({}, {}) end"));
  for (int tick = 0; tick < 100; ++tick) game.call();
  EXPECT_LT(game.sandbox().bytes_in_use(), 1U << 20);
}

TEST(Limits, DeepRecursionIsAnError) {
  EXPECT_EQ(run("local function f(n) return n == 0 and 0 or 1 + f(n - 1) end return f(5000)"),
            "5000");
  for (const char* body : {"local function f() f() end f()",
                           "local function f() error(select(2, pcall(f)), 0) end f()",
                           "local function f() ('x'):gsub('.', f) end f()",
                           "local function f() table.sort({1, 2}, f) end f()",
                           "return setmetatable({}, {__index = function(t, k) return t[k] end}).x",
                           "return #setmetatable({}, {__len = function(t) return #t end})"}) {
    EXPECT_THAT(error_of(body), AllOf(StartsWith("main.lua:1: "), HasSubstr("stack overflow")))
        << body;
  }
  EXPECT_THAT(error_of("('a'):rep(300):match(('a?'):rep(300))"), HasSubstr("too complex"));
}

TEST(Limits, APrintedLineIsCutBetweenCharacters) {
  Game game(handler("print(1, nil, {}, 'a') print(('€'):rep(5000))"));
  game.call();
  ASSERT_EQ(game.printed.size(), 2U);
  EXPECT_EQ(game.printed[0], "1\tnil\ttable\ta");
  EXPECT_THAT(game.printed[1], AllOf(testing::EndsWith("€..."), testing::SizeIs(1998 + 3)));
}

}  // namespace
}  // namespace troupe::lua::test
