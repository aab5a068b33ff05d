#include "lua/sandbox_fixture.hpp"

namespace troupe::lua::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

TEST(Sealing, AssigningAGlobalIsAnErrorThatNamesIt) {
  EXPECT_THAT(error_of("\nscore = 1"),
              AllOf(StartsWith("main.lua:2: "), HasSubstr("'score'"), HasSubstr("room.state")));
  EXPECT_THAT(thrown_by_file<Error>("score = 0 " + handler("score = 1")), HasSubstr("'score'"));
  EXPECT_EQ(run("return undefined"), "nil");
}

TEST(Sealing, WritingToAFileLevelTableIsAnErrorThatNamesItsPath) {
  EXPECT_THAT(
      thrown_by_file<Error>("local deck = { cards = { {} } } " + handler("deck.cards[1].rank = 2")),
      AllOf(HasSubstr("'deck.cards[1].rank'"), HasSubstr("room.secret")));
  EXPECT_THAT(error_of("math.pi = 3"), HasSubstr("'math.pi'"));
}

TEST(Sealing, ChangingAFileLevelLocalIsAFault) {
  Game game("local count = 0 " + handler("if ... then count = count + 0.0 end"));
  game.call();
  game.sandbox().check_file_variables();
  lua_pushboolean(game.state(), 1);
  game.call();
  EXPECT_THAT([&] { game.sandbox().check_file_variables(); },
              testing::ThrowsMessage<Fault>(AllOf(StartsWith("main.lua"), HasSubstr("'count'"))));
}

TEST(Sealing, RequireRunsAFileOnce) {
  Game game("local a, b = require 'lib.a', require 'lib.a' " +
                handler("return a == b, a == require 'lib.a', a.name"),
            {{"lib.a", "return { name = ... }"}});
  EXPECT_EQ(game.call(), "true true lib.a");
}

TEST(Sealing, FrozenTablesAreReadInOrder) {
  Game game("local t = { 5, 6, b = 1, a = 2 } " +
            handler("local s = '' for k, v in pairs(t) do s = s .. k .. v end return s"));
  EXPECT_EQ(game.call(), "1526a2b1");
}

TEST(Sealing, NoFunctionWritesToAFrozenTable) {
  for (const char* write :
       {"t[1] = 0", "t[1] = nil", "t[4] = 0", "rawset(t, 1, 0)", "table.insert(t, 0)",
        "table.insert(t, 1, 0)", "table.remove(t)", "table.sort(t)", "table.move({0}, 1, 1, 1, t)",
        "setmetatable(t, {})", "setmetatable(t, nil)", "select(2, pairs(t))[1] = 0",
        "select(2, ipairs(t))[1] = 0", "rawget(_G, 'global')[1] = 0"}) {
    EXPECT_THAT(thrown_by_file<Error>("local t = {3, 1, 2} global = t " + handler(write)),
                AllOf(StartsWith("main.lua:1: "), HasSubstr("'global' is read-only")))
        << write;
  }
}

// A variable that functions only index holds the table's writable contents, which must never leak.
TEST(Sealing, AVariableThatIsMostlyIndexedIsStillReadOnly) {
  for (const char* write :
       {"t.x = 1", "t['x'] = 1", "(t).x = 1", "local a a, t.x = 1, 2", "function t.x() end",
        "function t:x() end", "t:set()", "local u = t u.x = 1", "t.inner.x = 1",
        "local _ENV = t x = 1", "(function() t.x = 1 end)()", "do local t = {} end t.x = 1",
        "for t in ipairs {} do end t.x = 1", "local t = t t.x = 1", "_ENV.x = 1", "_G.x = 1",
        "function x() end", "local e = _ENV e.x = 1", "local a a, x = 1, 2"}) {
    EXPECT_THAT(
        thrown_by_file<Error>("local t = {inner = {}, set = function(self) self.x = 1 end} " +
                              handler(std::string("local _ = t.inner, math.pi; ") + write)),
        testing::AnyOf(HasSubstr("read-only"), HasSubstr("cannot assign the global 'x'")))
        << write;
  }
}

TEST(Sealing, FreezesATableHoweverItIsReached) {
  for (const char* file : {
           "local function hide() local t = {} return function() return t end end local get = "
           "hide() "
           "return function() get().x = 1 end",
           "local t = setmetatable({}, {}) return function() getmetatable(t).x = 1 end",
           "local t = setmetatable({}, {__index = {inner = {}}, __metatable = 0}) "
           "return function() t.inner.x = 1 end",
           "local t = setmetatable({}, {__index = function(self) return self end}) "
           "return function() t.anything.x = 1 end",
           "local t = setmetatable({}, {__newindex = rawset}) return function() t.x = 1 end",
           "local t = {[true] = {}} return function() t[true].x = 1 end",
           "string.notes = {} string = nil return function() ('').notes.x = 1 end",
       }) {
    EXPECT_THAT(thrown_by_file<Error>(file), HasSubstr("read-only")) << file;
  }
  EXPECT_EQ(run("return getmetatable('')"), "false");
}

TEST(Sealing, AFrozenTableReadsAsItDid) {
  Game game("local t = {3, 1, 2, name = 'n'} function string.twice(s) return s .. s end " +
            handler("local sum = 0 for _, v in ipairs(t) do sum = sum + v end "
                    "return #t, rawlen(t), sum, rawget(t, 'name'), getmetatable(t), not next(t), "
                    "table.concat(t), ('a'):twice(), (next(t, 3)), table.unpack(t)"));
  EXPECT_EQ(game.call(), "3 3 6 n nil false 312 aa name 3 1 2");
}

TEST(Sealing, FileLevelClassesWork) {
  Game game(R"(
    local Base = {} Base.__index = Base
    function Base:twice() return self.x * 2 end
    local Point = setmetatable({}, Base) Point.__index = Point
    function Point.new(x) return setmetatable({x = x}, Point) end
    Point.__add = function(a, b) return Point.new(a.x + b.x) end
    Point.__eq = function(a, b) return a.x == b.x end
    Point.__tostring = function(p) return 'P' .. p.x end
    local one = Point.new(1)
    return function()
      local p = one + Point.new(2)
      p.x = p.x + 1
      return p:twice(), one:twice(), tostring(one + one), one == Point.new(1),
        getmetatable(p) == Point, getmetatable(one) == Point, table.copy(one):twice()
    end)");
  EXPECT_EQ(game.call(), "8 2 P2 true true true 2");
}

TEST(Sealing, ACopyCanBeChangedAndKeepsItsShape) {
  Game game("local t = {a = {1}} t.b, t.self = t.a, t " +
            handler("local c = table.copy(t) c.a[1] = 2 return c.b[1], t.a[1], c.self == c"));
  EXPECT_EQ(game.call(), "2 1 true");
}

TEST(Sealing, AnIteratorCannotCarryItsPositionBetweenHandlers) {
  for (const std::string maker : {"pairs{1, 2}", "('a b'):gmatch('%a')"}) {
    EXPECT_THAT(thrown_by_file<Error>("local step = " + maker + " " + handler("step()")),
                HasSubstr("iterator"));
  }
}

TEST(Sealing, RequireRefusesCyclesUnknownNamesAndLateLoads) {
  EXPECT_THAT(thrown_by_file<Error>("require 'main'"),
              AllOf(StartsWith("main.lua:1: "), HasSubstr("cycle")));
  EXPECT_THAT(thrown_by_file<Error>("require 'os'"), HasSubstr("no script 'os'"));
  Game game(handler("require 'late'"), {{"late", "return 1"}});
  EXPECT_THAT([&] { game.call(); }, testing::ThrowsMessage<Error>(HasSubstr("top of the file")));
}

TEST(Sealing, TheOwnerFreezesTablesAndLeavesUserdataAlone) {
  Game game(
      handler("local t = ... return #t.data, getmetatable(t.data), pcall(rawset, t.list, 1, 1)"));
  lua_State* state = game.state();
  lua_newtable(state);
  lua_newtable(state);
  lua_setfield(state, -2, "list");
  lua_newuserdatauv(state, 0, 0);
  lua_newtable(state);
  push_function(state, [](lua_State* inner) {
    lua_pushinteger(inner, 5);
    return 1;
  });
  lua_setfield(state, -2, "__len");
  lua_setmetatable(state, -2);
  lua_setfield(state, -2, "data");
  EXPECT_FALSE(Sandbox::is_frozen(state, -1));
  game.sandbox().freeze(-1);
  EXPECT_TRUE(Sandbox::is_frozen(state, -1));
  EXPECT_THAT(game.call(), AllOf(StartsWith("5 nil false"), HasSubstr("table.copy")));
}

}  // namespace
}  // namespace troupe::lua::test
