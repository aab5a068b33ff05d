#include <fmt/format.h>

#include "lua/limits.hpp"
#include "lua/sandbox_fixture.hpp"

// Debian 12 has Lua 5.4.4 and Debian 13 has 5.4.7. A room may move between the two, so the sandbox
// hides the bugs and changes that would give a script different results on them.
namespace troupe::lua::test {
namespace {

using testing::HasSubstr;

TEST(LuaReleases, Utf8CodesRefusesAStrayContinuationByte) {
  for (const std::string text : {R"('\x80a')", R"('a\x80')", R"('\u{e9}\x80b')"}) {
    EXPECT_THAT(error_of("for _ in utf8.codes(" + text + ") do end"),
                HasSubstr("invalid UTF-8 code"))
        << text;
  }
}

TEST(LuaReleases, ALoopWithBreakAndAClosureClosesItsValue) {
  for (const std::string condition : {"true", "false"}) {
    EXPECT_EQ(run(R"(
      local log = ''
      local value = setmetatable({}, {__close = function() log = log .. 'closed,' end})
      for k in next, {1, 2}, nil, value do
        local function f() return k end
        while true do break end
        if )" + condition +
                  R"( then break end
      end
      log = log .. 'after'
      return log)"),
              "closed,after");
  }
}

TEST(LuaReleases, ABitwiseOperatorWorksInAFunctionWithManyConstants) {
  std::string constants;
  for (int i = 0; i < 300; ++i) constants += fmt::format("'c{}',", i);
  EXPECT_EQ(run("local many = {" + constants +
                "} local two = 2 return 1 | (two or 4), 7 & (two and 12 or 0), 8 ~ (two or 4)"),
            "3 4 10");
}

TEST(LuaReleases, AComparisonWorksAsTheKeyOfAFileLevelTable) {
  Game game("local words = {[true] = 'yes', [false] = 'no'} " +
            handler("local x = 1 return words[x < 2], words[x > 2], words[not (x == 2)]"));
  EXPECT_EQ(game.call(), "yes no yes");
}

// To name the value in an error, Lua 5.4.4 recurses once for each key.
TEST(LuaReleases, AChainOfKeysHasALimit) {
  const auto chain = [](int keys) {
    std::string text;
    for (int i = 0; i < keys; ++i) text += ".t";
    return text;
  };
  const std::string start = "local t = {} t.t = t\nreturn ";
  EXPECT_EQ(run(start + "t" + chain(200) + " == t"), "true");
  for (const std::string& expression :
       {"t" + chain(201), "(nil or t" + chain(150) + ")" + chain(150)}) {
    EXPECT_EQ(error_of(start + expression), "main.lua:2: more than 200 keys in a row");
  }
}

// Lua 5.4.7 asks only once for a larger stack, and reports a refusal as an ordinary error.
TEST(LuaReleases, RefusedMemoryIsAFaultEvenIfLuaDoesNotAskAgain) {
  Game game(handler("pcall(...)"));
  push_function(game.state(), [](lua_State* state) {
    void* meter = nullptr;
    const lua_Alloc allocate = lua_getallocf(state, &meter);
    EXPECT_EQ(allocate(meter, nullptr, 0, 4 * max_memory_bytes), nullptr);
    return luaL_error(state, "stack overflow");
  });
  EXPECT_THAT([&] { game.call(); }, testing::ThrowsMessage<Fault>(HasSubstr("memory")));
}

}  // namespace
}  // namespace troupe::lua::test
