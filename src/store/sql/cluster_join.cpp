#include "store/sql/cluster_join.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "core/crypto.hpp"
#include "store/sql/contents.hpp"
#include "store/sql/migrations.hpp"
#include "store/sql/nodes.hpp"

namespace troupe::store {

ClusterJoin::ClusterJoin(DatabaseLocation location, Node self, const Bytes& content)
    : location_(std::move(location)),
      connection_(location_, "start"),
      self_(std::move(self)),
      content_(content),
      detector_(location_.timing) {}

std::optional<ClusterJoin::Joined> ClusterJoin::step() {
  std::optional<Joined> joined;
  try {
    if (!has_checked_pooler_ && location_.is_postgresql()) {
      open_database({.location = location_.url, .checks_for_pooler = true});
      has_checked_pooler_ = true;
    }
    connection_.use([&](Database& db) {
      if (!upgrade_tables(db)) return;
      const auto is_alone = find_out_if_alone(db);
      if (!is_alone) return;
      if (*is_alone) publish_content(db, content_);
      Bytes current = read_content(db, current_content(db)).value();
      joined = {register_node(db, self_), std::move(current)};
    });
  } catch (const Misconfigured&) {
    throw;
  } catch (const Rejected& error) {
    throw Rejected(std::string("the database rejects this node's start: ") + error.what());
  } catch (const DatabaseError& error) {
    detector_.restart();
    old_leases_.reset();
    if (std::exchange(last_warning_, error.what()) != error.what()) {
      spdlog::warn("waiting for the database: {}", error.what());
    }
  }
  return joined;
}

/// Returns false while it is still watching the nodes of release 0.1.0.
bool ClusterJoin::upgrade_tables(Database& db) {
  constexpr std::chrono::milliseconds old_lease{3200};
  const std::int64_t leases = table_version(db) == 1 ? version_1_leases(db) : 0;
  if (leases != 0) {
    if (old_leases_ && *old_leases_ != leases) {
      throw std::runtime_error(
          "a node of release 0.1.0 is using this database, and cannot run beside this one; stop "
          "all "
          "such nodes first. Nothing was changed");
    }
    if (!std::exchange(old_leases_, leases)) old_leases_since_ = Clock::now();
    if (Clock::now() - old_leases_since_ < old_lease) return false;
  }
  migrate(db, leases);
  return true;
}

/// Returns whether this node is alone and has other content than the cluster, or nothing while it
/// is still watching the other nodes. It watches them only if one has this node's name or if the
/// content differs. Otherwise it makes no difference whether they are alive.
std::optional<bool> ClusterJoin::find_out_if_alone(Database& db) {
  std::vector<Node> others = list_nodes(db);
  std::erase_if(others, [&](const Node& other) {
    return other.name == self_.name && other.cluster_address == self_.cluster_address;
  });
  const bool has_other_content = current_content(db) != hash_of(content_);
  const auto namesake = std::ranges::find(others, self_.name, &Node::name);
  if (namesake == others.end() && (!has_other_content || others.empty())) return has_other_content;

  // A lease counter that stands still proves nothing unless the database takes writes.
  db.begin();
  db.execute("UPDATE cluster SET version = version");
  db.commit();
  const auto is_alive = [&](const Node& node) { return detector_.has_seen_alive(node.id); };
  for (const Node& node : detector_.observe(others, Clock::now())) {
    spdlog::warn("marking node {} dead: its lease has run out", node.name);
    mark_node_dead(db, node);
  }
  if (namesake != others.end()) {
    if (is_alive(*namesake)) throw NameInUse(*namesake);
    return std::nullopt;
  }
  return std::ranges::any_of(others, is_alive) ? std::optional(false) : std::nullopt;
}

}  // namespace troupe::store
