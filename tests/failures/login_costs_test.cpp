#include "failures/support/all.hpp"

#include <future>
#include <set>
#include <thread>

namespace troupe::harness {
namespace {

/// Sends so many resumes at once, for accounts that do not exist. Counts the goodbyes by reason.
std::map<std::string, int> resume_made_up_names(const Node& node, int count) {
  std::deque<RawPlayer> strangers;
  for (int i = 0; i < count; ++i) {
    strangers.emplace_back(node.gateway()).send([&](auto message) {
      message.setRequest(1);
      auto login = message.initLogin();
      login.setVersion(wire::PROTOCOL_VERSION);
      auto resume = login.initResume();
      resume.setAccount(fmt::format("nobody-{}", i));
      resume.initSecret(32);
    });
  }
  // It runs beside the test's thread, so it must not run the test's loop.
  std::map<std::string, int> reasons;
  const auto deadline = Clock::now() + default_timeout;
  for (RawPlayer& stranger : strangers) {
    while (!stranger.is_closed() && Clock::now() < deadline) std::this_thread::sleep_for(1ms);
    const auto& messages = stranger.inbox().all();
    ++reasons[messages.empty() ? "no answer" : reason_of(messages.back())];
  }
  return reasons;
}

TimeSpan median_login(const Node& node, const std::string& prefix) {
  std::vector<TimeSpan> times;
  for (int i = 0; i < sized(21, 101); ++i) {
    const auto start = Clock::now();
    RawPlayer(node.gateway()).log_in(fmt::format("{}-{}", prefix, i));
    times.push_back(Clock::now() - start);
    pass_time(10ms);
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

TEST(MadeUpResumes, WriteNothing) {
  Testbed bed({.nodes = 1, .store = Store::postgresql});
  // A sequence also counts the writes that are rolled back.
  bed.postgres().query(R"(
    CREATE SEQUENCE writes;
    CREATE FUNCTION count_write() RETURNS trigger LANGUAGE plpgsql
      AS $$ BEGIN PERFORM nextval('writes'); RETURN NEW; END $$;
    CREATE TRIGGER count_write BEFORE INSERT OR UPDATE ON accounts FOR EACH ROW
      EXECUTE FUNCTION count_write())");

  EXPECT_THAT(resume_made_up_names(bed.node(0), 500),
              testing::ElementsAre(testing::Pair("resumeExpired", 500)));
  EXPECT_EQ(bed.count("writes WHERE is_called"), 0);
  const Player ann(bed.node(0).gateway(), "ann");
  EXPECT_EQ(bed.count("writes WHERE is_called"), 1);
}

using TimedMadeUpResumes = OnEachStore;
TROUPE_ON_EACH_STORE(TimedMadeUpResumes);

TEST_P(TimedMadeUpResumes, DoNotSlowTheLoginsOfAnotherNode) {
  Testbed bed({.store = GetParam()});
  const TimeSpan before = median_login(bed.node(1), "before");

  std::atomic<int> waves = 0;
  const std::jthread flood([&](const std::stop_token& stop) {
    for (; waves < 200 && !stop.stop_requested(); ++waves) resume_made_up_names(bed.node(0), 500);
  });
  wait_for("the first wave", [&] { return waves > 0; });
  const TimeSpan during = median_login(bed.node(1), "during");
  ASSERT_LT(waves, 200) << "the flood ended too soon";

  fmt::print("a login took {} ms before and {} ms during {} waves\n", ms_of(before), ms_of(during),
             waves.load());
  // The flood shares this machine's cores with the other node.
  EXPECT_LT(during, 3 * before + 10ms);
}

using PlayerIds = OnEachStore;
TROUPE_ON_EACH_STORE(PlayerIds);

TEST_P(PlayerIds, ALongRunOfTakenOnesIsSkippedQuickly) {
  Testbed bed({.nodes = 3, .store = GetParam()});
  std::deque<RawPlayer> players;
  std::set<std::uint32_t> ids;
  const auto log_in_at = [&](const Node& node) {
    const std::string name = fmt::format("player-{}", players.size());
    const auto id = players.emplace_back(node.gateway()).log_in(name).getPlayer();
    EXPECT_TRUE(ids.insert(id).second) << id << " was given twice";
    return id;
  };

  // Other accounts hold the ids that follow n0's own block, as after the serials have wrapped.
  const std::int64_t first = log_in_at(bed.node(0)) + 1023;
  const std::int64_t last = first + sized(20'000, 200'000);
  bed.query(
      R"(WITH RECURSIVE ids (id) AS (SELECT $1 UNION ALL SELECT id + 1 FROM ids WHERE id < $2)
               INSERT INTO accounts (name, is_guest, player) SELECT 'other-' || id, 1, id FROM ids)",
      {first, last});

  const auto start = Clock::now();
  for (int i = 0; i < 30; ++i) {
    const std::int64_t id = log_in_at(bed.node(i % 3));
    EXPECT_TRUE(id < first || id > last) << id << " was taken";
  }
  fmt::print("30 logins took {} ms\n", ms_of(Clock::now() - start));
  // One query for each taken id would take 40 s at a round trip of 2 ms.
  EXPECT_LT(Clock::now() - start, 10s);
}

}  // namespace
}  // namespace troupe::harness
