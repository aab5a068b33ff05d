#include "failures/support/all.hpp"

#include <future>

#include "failures/support/http_api.hpp"

namespace troupe::harness {
namespace {

constexpr std::int64_t greatest_balance = (std::int64_t{1} << 53) - 1;

using Ledger = OnEachStore;
TROUPE_ON_EACH_STORE(Ledger);

TEST_P(Ledger, ARewardIsCutToFitTheGreatestBalance) {
  Testbed bed({.nodes = 1, .store = GetParam()});
  const Node& node = bed.node(0);
  Player ann(node.gateway(), "ann");
  bed.query("INSERT INTO balances (account, item, amount) VALUES ('ann', 'gold', $1)",
            {greatest_balance - 2});
  ann.join("yard");

  strike_dummy(ann);
  ann.inbox().next(Message::REWARD);
  EXPECT_EQ(bed.balance("ann", "gold"), greatest_balance);
  EXPECT_EQ(bed.number("SELECT amount FROM ledger WHERE item = 'gold' AND room <> 0"), 2);
  EXPECT_EQ(gold_announced(ann), 2);
  EXPECT_EQ(bed.balance("ann", "exp"), 60);
  EXPECT_EQ(post_transfer(bed, node, "ann", "grant", "gold:1"), 409);
  EXPECT_EQ(post_transfer(bed, node, "ann", "debit", "gold:-1"), 200);
}

TEST_P(Ledger, RewardsThatOverflow64BitsAreCutToo) {
  const Rig rig;
  Testbed bed({.nodes = 1, .store = GetParam(), .program = rig.program()});
  Player ann(bed.node(0).gateway(), "ann");
  ann.join("windfall");
  use(ann, skill::prick);
  ann.inbox().next(Message::REWARD);
  EXPECT_EQ(bed.balance("ann", "gold"), greatest_balance);
  EXPECT_EQ(bed.number("SELECT CAST(sum(amount) AS BIGINT) FROM ledger"), greatest_balance);
  EXPECT_EQ(post_transfer(bed, bed.node(0), "ann", "debit", "gold:-1"), 200);
}

TEST_P(Ledger, ANegativeRewardIsDroppedAndLogged) {
  const Rig rig;
  Testbed bed({.nodes = 1, .store = GetParam(), .program = rig.program()});
  Player ann(bed.node(0).gateway(), "ann");
  ASSERT_EQ(post_transfer(bed, bed.node(0), "ann", "first", "gold:7"), 200);
  ann.join("tollgate");
  use(ann, skill::prick);
  wait_for("the coin that follows it", [&] { return bed.balance("ann", "coin") == 1; });
  EXPECT_EQ(bed.balance("ann", "gold"), 7);
  EXPECT_EQ(bed.count("ledger WHERE amount < 0"), 0);
  bed.node(0).process().wait_until_logged("negative");
  use(ann, skill::prick);
}

/// Follows the cursor as a backend does, and asks each node in turn.
class LedgerReader {
 public:
  explicit LedgerReader(Testbed& bed) : bed_(bed) {}

  void read_page(const Node& node) {
    const auto response =
        ask_as_backend(bed_, node, "GET", fmt::format("ledger?after={}&limit=50", cursor_));
    ASSERT_EQ(response.status, 200) << response.body;
    const Json page = Json::parse(response.body);
    for (const Json& entry : page.at("entries")) {
      ASSERT_EQ(entry.at("entry"), ++entries_);
      sums_[{entry.at("player"), entry.at("item")}] += entry.at("amount").get<std::int64_t>();
    }
    cursor_ = page.at("cursor");
  }

  std::int64_t entries() const { return entries_; }

  void expect_to_know_every_balance() {
    Sums stored;
    for (store::Row& row : bed_.query("SELECT account, item, amount FROM balances")) {
      const std::pair key{row.text(), row.text()};
      stored[key] = row.number();
    }
    EXPECT_EQ(sums_, stored);
  }

 private:
  using Sums = std::map<std::pair<std::string, std::string>, std::int64_t>;

  Testbed& bed_;
  std::int64_t cursor_ = 0;
  std::int64_t entries_ = 0;
  Sums sums_;
};

TEST_P(Ledger, TheCursorSkipsNoEntryWhileEveryNodePays) {
  Testbed bed({.nodes = 3, .store = GetParam()});
  Crowd crowd(bed, "parties", sized(60, 300));
  const int transfers = sized(60, 1500);
  std::vector<std::future<void>> payers;
  payers.reserve(bed.nodes().size());
  for (const Node& node : bed.nodes()) {
    payers.push_back(std::async(std::launch::async, [&] {
      for (int i = 0; i < transfers; ++i) {
        const std::string key = fmt::format("{}-{}", node.name(), i);
        EXPECT_EQ(post_transfer(bed, node, fmt::format("bot-{}", i % 20), key, "gem:1"), 200);
      }
    }));
  }

  LedgerReader reader(bed);
  const auto read_until = [&](const std::function<bool()>& is_done) {
    for (const auto end = Clock::now() + 120s; !is_done() && !HasFailure();) {
      ASSERT_LT(Clock::now(), end);
      for (const Node& node : bed.nodes()) reader.read_page(node);
      pass_time(2ms);
    }
  };
  read_until([&] {
    const auto has_ended = [](auto& payer) {
      return payer.wait_for(0s) == std::future_status::ready;
    };
    return std::ranges::all_of(payers, has_ended) && reader.entries() > 3 * transfers + 300;
  });
  EXPECT_THAT(crowd.stop(Loss::nothing), IsEmpty());
  read_until([&] { return reader.entries() == bed.count("ledger"); });
  reader.expect_to_know_every_balance();
}

TEST(LedgerCursor, FindsAnEntryThatCommitsAfterALaterOneWasRead) {
  Testbed bed({.store = Store::postgresql,
               .options = {"--lease-seconds", "30"},
               .round_trip = std::max(default_round_trip(), 1us)});
  Player ann(bed.node(1).gateway(), "ann");
  bed.move(ann.join("yard").getRoom().getId(), bed.node(1));
  Relay& relay = bed.relay_of(bed.node(1));
  relay.stall_before_commit("gold");
  strike_dummy(ann);
  wait_for("the first payer's write", [&] { return !relay.is_waiting_for_commit(); });

  LedgerReader reader(bed);
  const auto read_up_to = [&](int entries) {
    wait_for("the entries", [&] {
      reader.read_page(bed.node(0));
      return reader.entries() == entries;
    });
  };
  ASSERT_EQ(post_transfer(bed, bed.node(0), "bob", "later", "gem:1"), 200);
  read_up_to(1);
  relay.heal();
  read_up_to(3);
  reader.expect_to_know_every_balance();
}

}  // namespace
}  // namespace troupe::harness
