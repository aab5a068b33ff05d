#include <gmock/gmock.h>

#include <caf/actor_system_config.hpp>

#include "actors/admission/anonymous_connections.hpp"
#include "actors/admission/login_queue.hpp"
#include "actors/spawn.hpp"
#include "actors/stand_in.hpp"

namespace troupe::test {
namespace {

using namespace actors;
using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr Clock::time_point opening_time;

std::vector<int> excess_of(AnonymousConnections<int>& waiting, Clock::duration after) {
  std::vector<int> connections;
  for (const auto& each : waiting.take_excess(opening_time + after))
    connections.push_back(each.connection);
  return connections;
}

TEST(AnonymousConnections, AnAddressThatStaysOverItsLimitLosesItsOldestConnections) {
  AnonymousConnections<int> waiting(2);
  for (const int connection : {1, 2, 3, 4, 5}) waiting.add(connection, "a", opening_time);
  waiting.add(6, "b", opening_time);
  waiting.remove(2);
  EXPECT_THAT(excess_of(waiting, 1s), IsEmpty());
  EXPECT_TRUE(waiting.is_any_over_limit());
  EXPECT_THAT(excess_of(waiting, 2s), ElementsAre(1, 3));
  EXPECT_FALSE(waiting.is_any_over_limit());
}

TEST(AnonymousConnections, ABurstHasABoundToo) {
  AnonymousConnections<int> waiting(2);
  for (int connection = 1; connection <= 22; ++connection)
    waiting.add(connection, "a", opening_time);
  EXPECT_THAT(excess_of(waiting, 0s), ElementsAre(1, 2));
}

using Logins = LoginQueue<int, int>;

std::vector<int> take_all(Logins& queue, bool admits_new = true) {
  std::vector<int> taken;
  while (const auto login = queue.take_next([&] { return admits_new; })) taken.push_back(*login);
  return taken;
}

TEST(LoginQueue, ResumesGoFirstButCannotKeepNewLoginsOut) {
  Logins queue;
  for (const int session : {101, 102, 103}) queue.add(session, session, false, opening_time);
  for (int session = 1; session <= 11; ++session) queue.add(session, session, true, opening_time);
  queue.remove(102);
  EXPECT_THAT(take_all(queue), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9, 101, 10, 11, 103));
  EXPECT_TRUE(queue.empty());
}

TEST(LoginQueue, NewLoginsThatAreHeldBackHoldUpNoResume) {
  Logins queue;
  queue.add(100, 100, false, opening_time);
  for (int session = 1; session <= 30; ++session) queue.add(session, session, true, opening_time);
  EXPECT_EQ(take_all(queue, false).size(), 30);
  EXPECT_THAT(take_all(queue), ElementsAre(100));
}

TEST(LoginQueue, ALongWaitRefusesNewcomersOfThatKindAndThenEnds) {
  Logins queue;
  EXPECT_TRUE(queue.add(1, 1, false, opening_time));
  EXPECT_TRUE(queue.add(2, 2, false, opening_time + 900ms));
  EXPECT_FALSE(queue.add(3, 3, false, opening_time + 1s));
  EXPECT_TRUE(queue.add(4, 4, true, opening_time + 1s));
  EXPECT_EQ(queue.take_expired(opening_time + 2s), 1);
  EXPECT_EQ(queue.take_expired(opening_time + 2s), std::nullopt);
}

TEST(LoginQueue, HoldsNoMoreThanItsCapacity) {
  Logins queue;
  for (int session = 0; session < 10'000; ++session)
    ASSERT_TRUE(queue.add(session, session, false, opening_time));
  EXPECT_FALSE(queue.add(-1, -1, false, opening_time));
}

/// A real admission actor and object manager. As many logins as may wait for the database are
/// waiting, and the database does not answer.
class SlowDatabase : public testing::Test {
 protected:
  using Kind = store::Credentials::Kind;

  SlowDatabase() {
    system_.await_actors_before_shutdown(false);
    node_.logins = spawn_on<StandIn<LoginsActor, StoreLogin>>(loop_, node_, &at_database_);
    node_.admission = spawn_admission(loop_, node_, std::make_shared<ClusterView>());
    node_.object_manager = spawn_object_manager(loop_, node_, std::make_shared<ClusterView>());
    loop_.start("test");
    for (int count = 0; count < 1000; ++count) {
      ask(Kind::guest, "early");
      unanswered_.push_back(at_database_.take().session);
    }
  }

  ~SlowDatabase() override {
    loop_.stop();
    node_.admission = nullptr;  // Its timer must not outlive the loop.
  }

  SessionActor ask(Kind kind, const std::string& text) {
    auto session = spawn_on<StandIn<SessionActor, Disconnect>>(loop_, node_, &disconnects_);
    tell(node_.admission, LoginRequest{session, {kind, text}, Clock::now()});
    return session;
  }

  caf::actor_system_config config_;
  caf::actor_system system_{config_};
  const Settings settings_{.allows_guests = true};
  const room::Registry kinds_{};
  Metrics metrics_;
  Tray<StoreLogin> at_database_;
  Tray<Disconnect> disconnects_;
  Context node_{settings_, kinds_, metrics_};
  Loop loop_{system_, metrics_};
  std::vector<SessionActor> unanswered_;
};

TEST_F(SlowDatabase, FurtherLoginsAreToldBusyWithoutATokenCheck) {
  ask(Kind::token, "forged");
  const Disconnect disconnect = disconnects_.take();
  EXPECT_EQ(disconnect.reason, "busy");
  EXPECT_TRUE(disconnect.is_resumable);
}

TEST_F(SlowDatabase, AnAnswerOrADepartureMakesWayForOneLoginAndAResumeGoesFirst) {
  const SessionActor gone = ask(Kind::resume, "gone");
  ask(Kind::guest, "new");
  ask(Kind::resume, "back");
  tell(node_.admission, SessionClosed{gone});

  tell(node_.object_manager, LoginStored{unanswered_[0], {.refusal = "banned"}});
  EXPECT_EQ(at_database_.take().credentials.account, "back");
  tell(node_.admission, SessionClosed{unanswered_[1]});
  EXPECT_EQ(at_database_.take().credentials.account, "new");
}

}  // namespace
}  // namespace troupe::test
