#include "store/failure_detector.hpp"

#include <gtest/gtest.h>

#include "store/reservation_watch.hpp"

namespace troupe::store {
namespace {

using namespace std::chrono_literals;

struct FailureDetectorTest : testing::Test {
  /// Observes once in each heartbeat, and gives the time until the verdict, or `limit` without one.
  Timing::Span watch(Timing::Span limit) {
    for (Timing::Span waited{}; waited < limit; waited += 100ms, now += 100ms) {
      if (!detector.observe(nodes, now).empty()) return waited;
    }
    return limit;
  }

  FailureDetector detector{Timing{}};
  std::vector<Node> nodes{Node{.id = 7}};
  FailureDetector::Time now;
};

TEST_F(FailureDetectorTest, ACounterMustStandStillForAWholeLease) {
  EXPECT_EQ(watch(2900ms), 2900ms);
  EXPECT_TRUE(nodes[0].is_late);
  ++nodes[0].lease_counter;
  EXPECT_EQ(watch(10s), 3s);
}

TEST_F(FailureDetectorTest, TimeInWhichTheObserverHadNoHeartbeatDoesNotCount) {
  watch(2s);
  now += 1h;
  EXPECT_EQ(watch(2900ms), 2900ms);
  detector.restart();
  EXPECT_EQ(watch(10s), 3s);
}

TEST_F(FailureDetectorTest, ARefusedPortShortensTheWaitOnlyUntilTheNextHeartbeat) {
  watch(100ms);
  detector.note_refusal(7);
  ++nodes[0].lease_counter;
  EXPECT_EQ(watch(1s), 1s);

  ++nodes[0].lease_counter;
  watch(100ms);
  detector.note_refusal(7);
  EXPECT_EQ(watch(10s), 200ms);
}

TEST_F(FailureDetectorTest, AStallOfTheDatabaseIsNotAMissedHeartbeatOfANodeWhosePortRefuses) {
  watch(200ms);
  detector.note_refusal(7);
  now += 800ms;
  EXPECT_TRUE(detector.observe(nodes, now).empty());
}

TEST_F(FailureDetectorTest, ANodeWithALongerLeaseIsJudgedByThat) {
  nodes[0].report.lease_ms = 8000;
  EXPECT_EQ(watch(10s), 8s);
}

TEST(ReservationWatch, ASeatIsHeldLongerOnceItsRoomHasLostItsNode) {
  ReservationWatch watch{Timing{}};
  const ReservationWatch::Time start;
  std::vector<OpenReservation> seats{{"ann", 1, 50}, {"bob", 1, 50, true}, {"eve", 1, 50}};
  EXPECT_TRUE(watch.observe(seats, start).empty());
  seats[1].needs_long_reservation = false;
  seats[2].visit = 2;
  const auto expired = watch.observe(seats, start + 5s);
  ASSERT_EQ(expired.size(), 1U);
  EXPECT_EQ(expired[0].account, "ann");
  EXPECT_EQ(watch.observe(seats, start + 29s).size(), 2U);
  EXPECT_EQ(watch.observe(seats, start + 30s).size(), 3U);
}

}  // namespace
}  // namespace troupe::store
