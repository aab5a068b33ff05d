#include "lua/limits.hpp"
#include "lua/sandbox_fixture.hpp"

namespace troupe::lua::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

TEST(ScriptErrors, CompilingNamesTheFileAndLine) {
  EXPECT_THAT(thrown_by_file<Error>("\nlocal = 1"), StartsWith("main.lua:2: "));
  EXPECT_EQ(thrown_by_file<Error>("\nreturn '\xE9'"), "main.lua:2: this line is not UTF-8");
  EXPECT_THAT(thrown_by_file<Error>("end, function()"), StartsWith("main.lua:1: "));
  EXPECT_THAT(thrown_by_file<Error>("\n\n__troupe_fuel = 1e9"),
              AllOf(StartsWith("main.lua:3: "), HasSubstr("reserved")));
  EXPECT_THAT(thrown_by_file<Error>(compile("a.lua", "return 1").bytecode),
              AllOf(StartsWith("main.lua:1: "), HasSubstr("binary")));
}

TEST(ScriptErrors, LinesSurviveAByteOrderMarkAndCarriageReturns) {
  EXPECT_EQ(thrown_by_file<Error>("\xEF\xBB\xBF-- a\r\nlocal s = [[\r\n]] ..\r\n#''\r\nerror('x')"),
            "main.lua:5: x");
}

TEST(ScriptErrors, EachBeginsWithItsPosition) {
  EXPECT_EQ(error_of("\nerror('plain', 0)"), "main.lua:2: plain");
  EXPECT_EQ(error_of("\nerror({message = 'from a table'})"), "main.lua:2: from a table");
  EXPECT_EQ(error_of("\nerror(setmetatable({}, {__tostring = function() return 'text' end}))"),
            "main.lua:2: text");
  EXPECT_EQ(error_of("\nerror()"), "main.lua:2: an error whose value is a nil");
  EXPECT_EQ(error_of("\nassert(false)"), "main.lua:2: assertion failed!");
  EXPECT_THAT(error_of("\nmath.floor({})"), StartsWith("main.lua:2: bad argument #1 to 'floor'"));
}

TEST(ScriptErrors, OperatorsNameTheirOperands) {
  EXPECT_EQ(error_of("local room = {} return #room.cards"),
            "main.lua:1: attempt to get length of a nil value ('room.cards')");
  EXPECT_EQ(error_of("local p = {} return 'a' .. p.name .. 'b'"),
            "main.lua:1: attempt to concatenate a nil value ('p.name')");
  EXPECT_EQ(error_of("local x = {} return 2 ^ x"),
            "main.lua:1: attempt to perform arithmetic on a table value ('x')");
  EXPECT_EQ(error_of("local a, b = 1 return a < b"),
            "main.lua:1: attempt to compare number with nil");
  EXPECT_EQ(error_of("local t, k = nil, 1 return t[k]"),
            "main.lua:1: attempt to index a nil value (local 't')");
}

TEST(ScriptErrors, ATracebackListsTheCallsAndTheSandboxGoesOn) {
  Game game(
      "local function inner(t)\nreturn #t + 1 end\nreturn function(t)\nreturn (inner(t)) end");
  try {
    game.call();
    ADD_FAILURE();
  } catch (const Error& error) {
    EXPECT_EQ(error.traceback(),
              "stack traceback:\n\tmain.lua:2: in function 'inner'\n\tmain.lua:4: in the function "
              "at line 3");
  }
  ASSERT_EQ(lua_gettop(game.state()), 1);
  lua_pushliteral(game.state(), "abc");
  EXPECT_EQ(game.call(), "4");
}

TEST(ScriptErrors, AnExceptionBecomesALuaError) {
  Game game(handler("local f = ...\nprint(pcall(f))\nf()"));
  lua_pushliteral(game.state(), "upvalue");
  push_function(
      game.state(),
      [](lua_State* state) -> int {
        throw std::runtime_error(lua_tostring(state, lua_upvalueindex(1)));
      },
      1);
  EXPECT_THAT([&] { game.call(); }, ThrowsMessage<Error>("main.lua:3: upvalue"));
  EXPECT_THAT(game.printed, testing::ElementsAre("false\tmain.lua:2: upvalue"));
}

TEST(ScriptErrors, AFaultFromACFunctionPassesPcall) {
  const lua_CFunction thrower = [](lua_State*) -> int { throw Fault("broken"); };
  const lua_CFunction spender = [](lua_State* state) {
    Sandbox::of(state).charge(max_work + 1);
    return 0;
  };
  for (const lua_CFunction function : {thrower, spender}) {
    Game game(handler("\npcall(...) print('went on')"));
    push_function(game.state(), function);
    EXPECT_THAT([&] { game.call(); }, ThrowsMessage<Fault>(StartsWith("main.lua:2: ")));
    EXPECT_THAT(game.printed, testing::IsEmpty());
  }
}

TEST(ScriptErrors, ACFunctionMayCallBack) {
  Game game(handler("(...)(function()\nerror('inner') end)"));
  push_function(game.state(), [](lua_State* state) {
    Sandbox::of(state).call(0, 0);
    return 0;
  });
  EXPECT_THAT([&] { game.call(); }, ThrowsMessage<Error>("main.lua:2: inner"));
}

}  // namespace
}  // namespace troupe::lua::test
