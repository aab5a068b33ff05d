#include "failures/support/audit.hpp"

#include <fmt/format.h>

#include <array>
#include <sstream>

#include "store/sql/leases.hpp"
#include "store/sql/nodes.hpp"

namespace troupe::harness {
namespace {

struct Rule {
  const char* fault;
  const char* offenders;
};

constexpr std::array database_rules{
    Rule{"rooms have failed", "past_rooms WHERE has_failed = 1"},
    Rule{"rooms have no live owner",
         "rooms WHERE owner NOT IN (SELECT id FROM nodes WHERE state <> 'dead')"},
    Rule{"rooms count other seats than their players hold",
         R"(rooms WHERE seats <> (SELECT count(*) FROM accounts WHERE room = rooms.id)
                               + (SELECT count(*) FROM accounts
                                  WHERE rooms.id IN (next_room, previous_room)))"},
    Rule{"players are in a room that is gone",
         "accounts WHERE room <> 0 AND room NOT IN (SELECT id FROM rooms)"},
    // A transfer that is refused leaves a gap too.
    Rule{"owners have a reward missing from the ledger",
         R"((SELECT 1 FROM ledger
             WHERE room = 0 OR room NOT IN (SELECT room FROM ledger WHERE reference <> '')
             GROUP BY room, epoch
             HAVING count(DISTINCT counter) <= max(counter) - min(counter)) AS gaps)"},
    Rule{"battles were settled twice",
         "(SELECT 1 FROM ledger WHERE item = 'medal' GROUP BY room HAVING count(*) > 1) AS twice"},
    Rule{"balances are negative", "balances WHERE amount < 0"},
    Rule{"balances differ from the ledger",
         R"((SELECT 1 FROM (SELECT account, item, amount FROM ledger UNION ALL
                            SELECT account, item, -amount FROM balances) AS sides
             GROUP BY account, item HAVING sum(amount) <> 0) AS differences)"}};

/// Each room must be among those that its owner says it runs, and among no other node's.
Faults ownership_faults(Testbed& bed) {
  const auto db = bed.connect();
  db->begin_reading();
  std::map<store::RoomId, std::vector<store::NodeId>> runners;
  for (const store::Node& node : store::list_nodes(*db)) {
    for (const auto& room : store::read_progress(*db, node.id))
      runners[room.room].push_back(node.id);
  }
  Faults faults;
  for (store::Row& row : db->query("SELECT id, owner FROM rooms WHERE is_running = 1")) {
    const store::RoomId room = row.number();
    if (runners[room] == std::vector{row.number()}) continue;
    faults.push_back(fmt::format("room {} runs on {} nodes, and not on its owner alone", room,
                                 runners[room].size()));
  }
  return faults;
}

// A PostgreSQL whose clock a test has set back ends some transactions early, as if they were idle.
Finished replay_patiently(Testbed& bed, store::RoomId room, const Words& options) {
  for (int tries = 1;; ++tries) {
    Finished replay = bed.replay(room, options);
    if (tries == 3 || replay.err.find("idle-in-transaction") == std::string::npos) return replay;
  }
}

std::vector<Json> events_of(const Finished& replay, const std::string& kind) {
  const std::string mark = fmt::format(R"("event":"{}")", kind);
  std::vector<Json> events;
  std::istringstream lines(replay.out);
  for (std::string line; std::getline(lines, line);) {
    if (line.find(mark) != std::string::npos) events.push_back(Json::parse(line));
  }
  return events;
}

}  // namespace

Faults audit(Testbed& bed) {
  Faults faults;
  // A node's list of rooms lags by a commit.
  std::ignore = eventually([&] { return (faults = ownership_faults(bed)).empty(); });
  for (const auto& [fault, offenders] : database_rules) {
    if (const auto found = bed.count(offenders))
      faults.push_back(fmt::format("{} {}", found, fault));
  }
  for (store::Row& row : bed.query("SELECT id FROM rooms WHERE is_running = 1")) {
    const store::RoomId room = row.number();
    const Finished replay = replay_patiently(bed, room, {"--quiet"});
    if (replay.exit_code == 0) continue;
    // A service that has nothing to keep takes its history along when it falls asleep.
    const auto rows_in = [&](const char* table) {
      return bed.count(fmt::format("{} WHERE id = {}", table, room));
    };
    if (rows_in("rooms") + rows_in("past_rooms") > 0 ||
        bed.count(fmt::format("services WHERE room = {}", room)) > 0) {
      faults.push_back("a replay fails: " + replay.err);
    }
  }
  return faults;
}

Faults audit_kills(Testbed& bed) {
  Faults faults;
  // The sample game's quest pays exp too, along with a badge.
  for (store::Row& row : bed.query(R"(SELECT room, count(*) FROM ledger WHERE item = 'exp'
      AND (room, epoch, counter) NOT IN (SELECT room, epoch, counter FROM ledger WHERE item = 'badge')
      GROUP BY room)")) {
    const store::RoomId room = row.number();
    const std::int64_t paid = row.number();
    const Finished replay = replay_patiently(bed, room, {});
    const auto earned = std::ssize(events_of(replay, "reward"));
    if (replay.exit_code == 0 && earned == paid) continue;
    faults.push_back(fmt::format("room {} paid for {} kills, and its replay has {}: {}", room, paid,
                                 earned, replay.err));
  }
  return faults;
}

std::ptrdiff_t states_reproduced(const Finished& replay) {
  return std::ranges::count_if(events_of(replay, "checkpoint"), [](const Json& hashes) {
    return hashes.at("stored") == hashes.at("replayed");
  });
}

}  // namespace troupe::harness
