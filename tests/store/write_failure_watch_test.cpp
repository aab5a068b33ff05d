#include "store/write_failure_watch.hpp"

#include <gtest/gtest.h>

namespace troupe::store {
namespace {

using namespace std::chrono_literals;

struct FailingNode : testing::Test {
  bool gives_up_after(std::chrono::milliseconds time, bool is_failing = true) {
    return watch.must_give_up(self, is_failing, others, now += time);
  }

  WriteFailureWatch watch{Timing{.lease = 3s}};
  NodeId self = 1;
  std::vector<Node> others{{.id = 9, .kinds = {{"world", 1}}}};
  WriteFailureWatch::Time now;
};

TEST_F(FailingNode, GivesUpAfterAWholeLeaseOfFailures) {
  EXPECT_FALSE(gives_up_after(0s));
  EXPECT_FALSE(gives_up_after(2s, false));
  EXPECT_FALSE(gives_up_after(1s));
  EXPECT_FALSE(gives_up_after(2999ms));
  EXPECT_TRUE(gives_up_after(1ms));
}

TEST_F(FailingNode, GetsAWholeLeaseAgainWhenItHasRejoined) {
  EXPECT_FALSE(gives_up_after(0s));
  self = 2;
  EXPECT_FALSE(gives_up_after(10s));
  EXPECT_FALSE(gives_up_after(2999ms));
  EXPECT_TRUE(gives_up_after(1ms));
}

TEST_F(FailingNode, KeepsItsRoomsFromANodeThatHasGivenUpToo) {
  others[0].report.has_given_up = true;
  EXPECT_FALSE(gives_up_after(0s));
  EXPECT_FALSE(gives_up_after(10s));
}

}  // namespace
}  // namespace troupe::store
