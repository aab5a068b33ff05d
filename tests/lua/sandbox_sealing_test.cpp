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
  game.sandbox().check_variables();
  lua_pushboolean(game.state(), 1);
  game.call();
  EXPECT_THAT([&] { game.sandbox().check_variables(); },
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

}  // namespace
}  // namespace troupe::lua::test
