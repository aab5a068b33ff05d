#include "script/script_stage.hpp"

namespace troupe::script::testing {
namespace {

TEST(PendingTransfers, KeepMessagesOutWhileThereAreTooMany) {
  Stage stage(R"(
    function game.on.buy(room, player, count)
      for _ = 1, count do room:transfer { ann = { gold = -1 } } end
      return "ordered"
    end)");
  stage.step({stage.attach("ann")});
  for (int i = 0; i < 10; ++i) ASSERT_EQ(stage.send("ann", "buy", 500), "ordered");
  EXPECT_EQ(stage.send("ann", "buy", 1), Stage::refused("busy"));
  stage.step({{{}, room::TransferResult{1}}});
  EXPECT_EQ(stage.send("ann", "buy", 1), "ordered");
}

}  // namespace
}  // namespace troupe::script::testing
