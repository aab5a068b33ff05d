#pragma once

#include <cstdlib>
#include <memory>

#include "admin/http.hpp"
#include "cluster/support/cluster.hpp"
#include "store/model.hpp"
#include "store/sql/database.hpp"

namespace troupe::harness {

inline constexpr const char* test_content = TROUPE_SOURCE_DIR "/tests/fixtures/content";
inline constexpr const char* sample_content = TROUPE_SOURCE_DIR "/conf/content";

/// Chooses a long test's size: `brief` by default, and `full` with TROUPE_FULL=1.
template <class Size>
Size sized(Size brief, Size full) {
  const char* choice = std::getenv("TROUPE_FULL");
  return choice != nullptr && std::string_view(choice) == "1" ? full : brief;
}

struct TestbedOptions {
  int nodes = 2;
  Store store = Store::sqlite;
  Words options;
  std::string content = test_content;
  bool rebalances = false;
  Words program = troupe_with({});
  std::chrono::microseconds round_trip = default_round_trip();
  bool over_udp = false;
};

/// A cluster whose database the test can look into. Its waiting functions throw on a timeout.
class Testbed : public Cluster {
 public:
  explicit Testbed(const TestbedOptions& options = {});

  bool is_on_sqlite() const { return is_on_sqlite_; }
  std::unique_ptr<store::Database> connect();
  std::vector<store::Row> query(const std::string& sql, store::Arguments arguments = {});
  std::int64_t number(const std::string& sql, store::Arguments arguments = {});
  /// Counts the rows that `from` names, as in "rooms WHERE seats > 0".
  std::int64_t count(const std::string& from) { return number("SELECT count(*) FROM " + from); }
  /// The nodes that are not marked dead, and the sessions that they report.
  std::vector<store::Node> members();
  std::int64_t sessions();
  std::int64_t epoch_of(std::uint64_t room);
  std::int64_t generation_of(const Node& node);
  std::int64_t balance(const std::string& account, const std::string& item);
  Json player(const std::string& name) { return admin_json({"player", name}); }

  /// Waits until the room runs on a node whose process is running.
  Node& owner_of(std::uint64_t room);
  void move(std::uint64_t room, const Node& to);
  /// Runs `troupe replay` with the nodes' own program.
  Finished replay(std::uint64_t room, const Words& options = {"--quiet"});

  /// Waits until the running nodes, and no others, are in the cluster and have links to each other.
  void wait_until_linked();
  void wait_until_marked_dead(const Node& node);
  /// Waits until the database has the room as far as this tick.
  void wait_until_stored(std::uint64_t room, std::uint64_t tick);
  /// Waits until no session, room or seat is left.
  void wait_until_empty();

  /// On SQLite, a node that is paused inside a write keeps every other from the database.
  void pause_outside_a_write(Node& node);
  void pause_inside_a_write(Node& node);

 private:
  void pause_until(Node& node, bool holds_write_lock);

  bool is_on_sqlite_;
  std::unique_ptr<store::Database> db_;
};

/// Stops the node with SIGTERM and starts it again. Throws unless it exits with 0.
void restart(Node& node, const Words& more_options = {});

void wait_until_paused(Node& node);

/// A request to a node's admin port.
admin::HttpResponse fetch(const Node& node, const admin::HttpRequest& request);

bool is_ready(const Node& node);

/// `series` is a name without `troupe_`, with its labels if any. Labels not yet seen give 0.
double metric(const Node& node, const std::string& series);

}  // namespace troupe::harness
