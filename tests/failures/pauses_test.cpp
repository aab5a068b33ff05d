#include "failures/support/all.hpp"

namespace troupe::harness {
namespace {

TEST(TimedTicks, ARoomKeepsTimeUnderLoadAndThroughAShortPauseButSkipsALongOne) {
  Testbed bed({.nodes = 1, .content = sample_content});
  Crowd crowd(bed, "rooms", sized(99, 999));
  Player ann(bed.node(0).gateway(), "ann");
  ann.join(bed.number("SELECT id FROM rooms WHERE seats < capacity"));
  const TickLog log(ann);
  const auto origin = [&] {
    const auto from = Clock::now();
    pass_time(500ms);
    return log.origin(from, 50ms);
  };
  const auto pause_for = [&](TimeSpan length) {
    bed.node(0).process().pause();
    pass_time(length);
    bed.node(0).process().resume();
  };

  const auto at_first = origin();
  pause_for(1s);
  pass_time(sized(1s, 58s));
  const std::int64_t drift_ms = ms_of(origin() - at_first);
  fmt::print("the room drifted by {} ms\n", drift_ms);
  EXPECT_LE(std::abs(drift_ms), 2 * 50);

  pause_for(2500ms);
  pass_time(500ms);
  EXPECT_GE(ms_of(origin() - at_first), 2000);
  EXPECT_THAT(crowd.stop(Loss::nothing), IsEmpty());
}

using Pauses = OnEachStore;
TROUPE_ON_EACH_STORE(Pauses);

void wait_until_rejoined(Testbed& bed, const Node& node) {
  wait_for("a new generation", [&] { return bed.generation_of(node) == 2; });
  bed.wait_until_linked();
}

std::uint64_t last_tick_of_epoch(Player& player, std::int64_t epoch) {
  std::uint64_t last = 0;
  for (const auto message : player.inbox().all(Message::FRAME)) {
    if (message.getFrame().getEpoch() == epoch) last = message.getFrame().getTick();
  }
  return last;
}

TEST_P(Pauses, OneShorterThanTheLeaseMovesNothing) {
  Testbed bed({.store = GetParam()});
  Player ann(bed.node(0).gateway(), "ann");
  const auto yard = ann.join("yard").getRoom().getId();
  use(ann, skill::cut);
  Node& owner = bed.owner_of(yard);

  owner.process().pause();
  pass_time(2s);
  owner.process().resume();
  EXPECT_EQ(bed.status().size(), 2);
  wait_for_ticks(ann, 60);
  EXPECT_EQ(bed.epoch_of(yard), 1);
  EXPECT_EQ(bed.generation_of(owner), 1);
  EXPECT_EQ(ann.disconnects(), 0);
}

TEST_P(Pauses, ANodeThatWakesPastItsLeaseSendsNoStaleFrameAndStoresNothing) {
  Testbed bed({.store = GetParam()});
  Node& sleeper = bed.node(0);
  Player ann({.gateways = {sleeper.gateway()}, .guest = "ann", .ping_timeout = 60s});
  ann.wait_until_online();
  const auto yard = ann.join("yard").getRoom().getId();
  bed.move(yard, sleeper);
  use(ann, skill::cut);
  bed.wait_until_stored(yard, ann.tick());
  const auto epoch = bed.epoch_of(yard);

  bed.pause_outside_a_write(sleeper);
  strike_dummy(ann);
  bed.wait_until_marked_dead(sleeper);
  EXPECT_EQ(bed.owner_of(yard).name(), "n1");
  const std::uint64_t last_tick = ann.tick();
  sleeper.process().resume();

  EXPECT_EQ(reason_of(ann.inbox().next(Message::GOODBYE)), "nodeLost");
  ann.inbox().next(Message::REWARD);
  // The pause may have fallen inside a tick.
  EXPECT_LE(last_tick_of_epoch(ann, epoch), last_tick + 1);
  wait_until_rejoined(bed, sleeper);
  EXPECT_EQ(bed.count(fmt::format("ledger WHERE epoch = {}", epoch)), 0);
  EXPECT_EQ(bed.balance("ann", "gold"), gold_of_a_dummy);
  EXPECT_EQ(bed.epoch_of(yard), epoch + 1);
  EXPECT_THAT(audit(bed), IsEmpty());
}

void expect_one_settlement_despite_a_pause_at(const std::string& step, Store store) {
  const Rig rig;
  Testbed bed({.nodes = 1, .store = store, .program = rig.program()});
  Node& sleeper = bed.node(0);
  Player ann(bed.add_node({"--role", "gateway"}).gateway(), "ann");
  bed.wait_until_linked();

  rig.set_trap(step, SIGSTOP);
  ann.client().create("skirmish");
  wait_until_paused(sleeper);
  bed.pause_outside_a_write(sleeper);
  bed.add_node();
  bed.wait_until_marked_dead(sleeper);
  ann.inbox().next(Message::SETTLEMENT);
  sleeper.process().resume();

  wait_until_rejoined(bed, sleeper);
  EXPECT_EQ(ann.inbox().count(Message::SETTLEMENT), 1);
  EXPECT_EQ(bed.balance("ann", "gold"), gold_of_a_battle);
  EXPECT_THAT(audit(bed), IsEmpty());
}

TEST_P(Pauses, OneWhileARoomIsCreatedEndsInOneSettlement) {
  expect_one_settlement_despite_a_pause_at("create", GetParam());
}

TEST_P(Pauses, OneWhileARoomSettlesEndsInOneSettlement) {
  expect_one_settlement_despite_a_pause_at("settle", GetParam());
}

TEST(PauseOnSqlite, InsideAWriteIsAnOutageAndNobodyTakesOver) {
  Testbed bed;
  Player ann(bed.node(1).gateway(), "ann");
  const auto yard = ann.join("yard").getRoom().getId();
  bed.move(yard, bed.node(1));
  use(ann, skill::cut);
  const auto epoch = bed.epoch_of(yard);

  bed.pause_inside_a_write(bed.node(0));
  wait_for_ticks(ann, 100);
  bed.node(0).process().resume();
  ann.refusal_of(strike_dummy(ann));
  ann.inbox().next(Message::REWARD);
  bed.wait_until_linked();
  EXPECT_EQ(bed.count("nodes WHERE generation = 1 AND state = 'live'"), 2);
  EXPECT_EQ(bed.epoch_of(yard), epoch);
}

}  // namespace
}  // namespace troupe::harness
