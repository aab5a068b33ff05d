#include "store/sql/deaths.hpp"

#include <fmt/format.h>

#include <set>

#include "store/sql/leases.hpp"
#include "store/sql/log.hpp"

namespace troupe::store {
namespace {

std::map<NodeId, std::string> read_node_names(Database& db, const std::set<NodeId>& nodes) {
  std::map<NodeId, std::string> names;
  for (Row& row : db.query("SELECT id, name FROM nodes WHERE id = ANY($1)", {list_of(nodes)})) {
    const NodeId id = row.number();
    names[id] = row.text();
  }
  return names;
}

std::string first_few_of(std::span<const std::string> names) {
  const std::size_t shown = std::min<std::size_t>(names.size(), 5);
  std::string text = fmt::format("{}", fmt::join(names.first(shown), ", "));
  if (shown < names.size()) text += fmt::format(" and {} more", names.size() - shown);
  return text;
}

}  // namespace

const char* explain(DeathCause cause) {
  if (cause == DeathCause::restarted) return "it was started again without having stopped in order";
  if (cause == DeathCause::cannot_store) return "it could not store its rooms, and gave them up";
  return "its lease stopped";
}

std::vector<NodeDeath> list_deaths(Database& db) {
  std::vector<NodeDeath> deaths;
  for (Row& row : db.query(R"(
         SELECT id, name, generation, death_cause,
                (SELECT report FROM leases WHERE node = nodes.id ORDER BY counter DESC LIMIT 1),
                (SELECT count(*) FROM rooms WHERE owner = nodes.id) +
                (SELECT count(*) FROM rooms WHERE owner = 0 AND dead_owner = nodes.id)
         FROM nodes WHERE death_cause <> 0 AND is_dismissed = 0 ORDER BY died_at DESC LIMIT 20)")) {
    NodeDeath& death = deaths.emplace_back();
    death.node = row.number();
    death.name = row.text();
    death.generation = row.number();
    death.cause = row.number<DeathCause>();
    death.last_seen_at = decode_report(row.text()).written_at;
    death.waiting_rooms = row.number();
  }
  for (NodeDeath& death : deaths) {
    db.select("SELECT new_owner, rooms FROM takeovers WHERE node = $1", {death.node},
              [&death](Row& row) {
                const std::string new_owner = row.text();
                death.taken_rooms[new_owner] += row.number();
              });
  }
  db.sync();
  return deaths;
}

bool dismiss_deaths(Database& db, const std::string& name, std::int64_t last_generation) {
  db.begin();
  const auto dismissed = db.query(R"(UPDATE nodes SET is_dismissed = 1
                                     WHERE name = $1 AND generation <= $2 AND death_cause <> 0
                                     RETURNING id)",
                                  {name, last_generation});
  db.commit();
  return !dismissed.empty();
}

void TakeoverLog::add(NodeId dead_owner, const Room& room) {
  rooms_[{dead_owner, room.owner}].push_back(room.name);
}

void TakeoverLog::store(Database& db, std::int64_t now) const {
  if (rooms_.empty()) return;
  std::set<NodeId> nodes;
  for (const auto& [owners, rooms] : rooms_) nodes.insert({owners.first, owners.second});
  auto names = read_node_names(db, nodes);

  std::vector<LogEntry> entries;
  for (const auto& [owners, rooms] : rooms_) {
    const std::string& new_owner = names[owners.second];
    std::string origin = "that had no node";
    if (const auto dead = names.find(owners.first); dead != names.end()) {
      origin = "of " + dead->second;
      db.execute("INSERT INTO takeovers (node, new_owner, rooms) VALUES ($1, $2, $3)",
                 {dead->first, new_owner, rooms.size()});
    }
    entries.push_back(
        {LogEntry::Kind::node, now,
         fmt::format("Node {} took {} {} {}: {}", new_owner, rooms.size(),
                     rooms.size() == 1 ? "room" : "rooms", origin, first_few_of(rooms))});
  }
  append_to_log(db, std::move(entries));
}

}  // namespace troupe::store
