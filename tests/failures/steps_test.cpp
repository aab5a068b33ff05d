#include "failures/support/all.hpp"

namespace troupe::harness {
namespace {

/// A database, a step that the rigged node knows, and which side dies there.
using Interruption = std::tuple<Store, std::string, std::string>;

std::string name_of_interruption(const testing::TestParamInfo<Interruption>& test) {
  const auto& [store, step, side] = test.param;
  return fmt::format("{}_at_{}_on_{}", side, step,
                     store == Store::sqlite ? "SQLite" : "PostgreSQL");
}

auto at_steps(const Words& steps) {
  return testing::Combine(testing::Values(Store::sqlite, Store::postgresql),
                          testing::ValuesIn(steps), testing::ValuesIn(Words{"source", "target"}));
}

/// Ann is in a yard on n0 and has lost 1 hp. Her gateway runs no rooms, and outlives the test.
struct Interrupted : testing::TestWithParam<Interruption> {
  Interrupted() {
    bed.wait_until_linked();
    bed.move(yard, source);
    use(ann, skill::prick);
    bed.wait_until_stored(yard, ann.tick());
  }

  void kill_during(const std::function<void()>& begin) {
    const auto& [store, step, side] = GetParam();
    Node& victim = side == "source" ? source : target;
    rig.set_trap(step, SIGKILL, victim.process().pid());
    begin();
    rig.wait_until_sprung(step);
    bed.wait_until_marked_dead(victim);
  }

  Rig rig;
  Testbed bed{{.store = std::get<Store>(GetParam()),
               .options = {"--checkpoint-seconds", "3600"},
               .program = rig.program()}};
  Node& source = bed.node(0);
  Node& target = bed.node(1);
  Node& gateway = bed.add_node({"--role", "gateway"});
  Player ann{gateway.gateway(), "ann"};
  std::uint64_t yard = ann.join("yard").getRoom().getId();
};

using InterruptedMove = Interrupted;
INSTANTIATE_TEST_SUITE_P(, InterruptedMove, at_steps({"save", "restore", "show"}),
                         name_of_interruption);

TEST_P(InterruptedMove, LeavesTheRoomWithOneOwner) {
  std::optional<Process> moving;
  kill_during([&] {
    moving.emplace(troupe_with({"admin", "--data", bed.data(), "move", "yard", target.name()}));
  });
  bed.owner_of(yard);
  use(ann, skill::prick);
  EXPECT_EQ(ann.client().room(), yard);
  EXPECT_EQ(ann.self().hp, full_hp - 2);
  EXPECT_EQ(ann.inbox().count(Message::LEFT), 0);
  EXPECT_THAT(audit(bed), IsEmpty());
}

using InterruptedPortal = Interrupted;
INSTANTIATE_TEST_SUITE_P(, InterruptedPortal, at_steps({"portal", "leave", "enter", "entered"}),
                         name_of_interruption);

TEST_P(InterruptedPortal, LeavesThePlayerInOneRoom) {
  Player in_yard(gateway.gateway(), "bob");
  Player in_cellar(gateway.gateway(), "cat");
  in_yard.join("yard");
  bed.move(in_cellar.join("cellar").getRoom().getId(), target);
  in_cellar.wait_until_in_room();
  use(in_cellar, skill::prick);

  kill_during([&] { ann.move(to_cellar); });
  for (Player* watcher : {&in_yard, &in_cellar}) use(*watcher, skill::prick);
  wait_for("Ann to come to rest", [&] {
    return ann.client().unacknowledged() == 0 &&
           bed.number("SELECT room * has_entered + reserved_at FROM accounts WHERE name = 'ann'") ==
               static_cast<std::int64_t>(ann.client().room()) &&
           ann.client().room() != 0;
  });
  use(ann, skill::prick);
  EXPECT_EQ(ann.self().hp, full_hp - 2);
  EXPECT_TRUE(in_yard.mirror_is_true() && in_cellar.mirror_is_true());
  EXPECT_EQ(players_in_view(in_yard) + players_in_view(in_cellar), 3);
  EXPECT_THAT(audit(bed), IsEmpty());
}

}  // namespace
}  // namespace troupe::harness
