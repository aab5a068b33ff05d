#include "failures/support/testbed.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>

#include "store/sql/leases.hpp"
#include "store/sql/nodes.hpp"

namespace troupe::harness {
namespace {

// Tests share the machine, and a node must not take that for a load of its own.
ClusterOptions cluster_options(const TestbedOptions& options) {
  Words words =
      Words{"--guests", "--busy-percent", "100", "--content", options.content} + options.options;
  if (!options.rebalances) words.emplace_back("--no-rebalance");
  return {options.nodes,   options.store,      words,
          options.program, options.round_trip, options.over_udp};
}

bool can_write(store::Database& db) {
  try {
    db.begin();
    db.commit();
    return true;
  } catch (const store::DatabaseError&) {
    return false;
  }
}

}  // namespace

Testbed::Testbed(const TestbedOptions& options)
    : Cluster(cluster_options(options)), is_on_sqlite_(options.store == Store::sqlite) {
  if (options.nodes > 0) wait_until_linked();
}

std::unique_ptr<store::Database> Testbed::connect() {
  return store::open_database({is_on_sqlite_ ? data() + "/troupe.db" : postgres().url()});
}

// A connection that a test has broken is opened anew.
std::vector<store::Row> Testbed::query(const std::string& sql, store::Arguments arguments) {
  try {
    if (db_) return db_->query(sql, arguments);
  } catch (const store::DatabaseError&) {
    db_.reset();
  }
  db_ = connect();
  return db_->query(sql, arguments);
}

std::vector<store::Node> Testbed::members() {
  query("SELECT 1");
  return store::list_nodes(*db_);
}

std::int64_t Testbed::sessions() {
  std::int64_t sum = 0;
  for (const store::Node& node : members()) sum += node.report.sessions;
  return sum;
}

std::int64_t Testbed::number(const std::string& sql, store::Arguments arguments) {
  auto rows = query(sql, arguments);
  if (rows.empty()) throw std::runtime_error("no row for " + sql);
  return rows.front().number();
}

std::int64_t Testbed::epoch_of(std::uint64_t room) {
  return number("SELECT epoch FROM rooms WHERE id = $1", {room});
}

std::int64_t Testbed::generation_of(const Node& node) {
  return number("SELECT max(generation) FROM nodes WHERE name = $1", {node.name()});
}

std::int64_t Testbed::balance(const std::string& account, const std::string& item) {
  return number("SELECT coalesce(max(amount), 0) FROM balances WHERE account = $1 AND item = $2",
                {account, item});
}

Node& Testbed::owner_of(std::uint64_t room) {
  Node* owner = nullptr;
  wait_for(fmt::format("room {} to run", room), [&] {
    auto rows = query(R"(SELECT nodes.name FROM rooms JOIN nodes ON nodes.id = owner
                         WHERE rooms.id = $1 AND is_running = 1 AND state <> 'dead')",
                      {room});
    owner = rows.empty() ? nullptr : &node_named(rows.front().text());
    return owner != nullptr && owner->process().running();
  });
  return *owner;
}

void Testbed::move(std::uint64_t room, const Node& to) {
  admin_json({"move", std::to_string(room), to.name()});
}

Finished Testbed::replay(std::uint64_t room, const Words& options) {
  const Words command{"replay", "--data", data(), "--room", std::to_string(room)};
  return Process(program() + command + options).wait();
}

void Testbed::wait_until_linked() {
  const auto running =
      std::ranges::count_if(nodes(), [](Node& n) { return n.process().running(); });
  wait_for("the nodes to link up", [&] {
    const auto all = members();
    return std::ssize(all) == running && std::ranges::all_of(all, [&](const store::Node& node) {
             return node.report.links == running - 1;
           });
  });
}

void Testbed::wait_until_marked_dead(const Node& node) {
  wait_for(node.name() + " to be marked dead", [&] {
    return query("SELECT 1 FROM nodes WHERE name = $1 AND state <> 'dead'", {node.name()}).empty();
  });
}

void Testbed::wait_until_stored(std::uint64_t room, std::uint64_t tick) {
  const auto has_come = [&](const store::RoomProgress& progress) {
    return std::cmp_equal(progress.room, room) && std::cmp_greater_equal(progress.tick, tick);
  };
  wait_for("a commit", [&] {
    const store::NodeId owner = number("SELECT owner FROM rooms WHERE id = $1", {room});
    return std::ranges::any_of(store::read_progress(*db_, owner), has_come);
  });
}

void Testbed::wait_until_empty() {
  wait_for("no sessions", [&] { return sessions() == 0; });
  for (const char* rows : {"rooms",
                           "accounts WHERE gateway <> 0 OR player <> 0 OR room <> 0 OR next_room + "
                           "previous_room <> 0"}) {
    wait_for(fmt::format("no {}", rows), [&] { return count(rows) == 0; });
  }
  for (const Node& node : nodes()) {
    for (const char* name : {"connections", "players", "udp_players", "rooms"}) {
      wait_for(fmt::format("no {} on {}", name, node.name()),
               [&] { return metric(node, name) == 0; });
    }
  }
}

void Testbed::pause_outside_a_write(Node& node) {
  if (is_on_sqlite_) return pause_until(node, false);
  node.process().pause();
}

void Testbed::pause_inside_a_write(Node& node) {
  pause_until(node, true);
}

void Testbed::pause_until(Node& node, bool holds_write_lock) {
  const auto db = connect();
  const auto is_caught = [&] {
    node.process().pause();
    wait_until_paused(node);
    if (can_write(*db) != holds_write_lock) return true;
    node.process().resume();
    return false;
  };
  wait_for("the moment to pause " + node.name(), is_caught, 120s);
}

void restart(Node& node, const Words& more_options) {
  if (const int code = node.process().terminate().exit_code; code != 0) {
    throw std::runtime_error(fmt::format("{} exited with {} after SIGTERM", node.name(), code));
  }
  node.start(more_options);
}

void wait_until_paused(Node& node) {
  wait_for(node.name() + " to pause", [&] {
    siginfo_t change{};
    waitid(P_PID, node.process().pid(), &change, WSTOPPED | WNOHANG | WNOWAIT);
    return change.si_pid != 0;
  });
}

admin::HttpResponse fetch(const Node& node, const admin::HttpRequest& request) {
  return admin::fetch(fmt::format("http://127.0.0.1:{}", node.port() + 2), request, 60s);
}

bool is_ready(const Node& node) {
  return fetch(node, {"GET", "/readyz"}).status == 200;
}

double metric(const Node& node, const std::string& series) {
  const std::string text = fetch(node, {"GET", "/metrics"}).body;
  const std::string start = "\ntroupe_" + series + ' ';
  const std::size_t at = text.find(start);
  if (at != std::string::npos) return std::stod(text.substr(at + start.size()));
  if (!series.ends_with('}')) throw std::runtime_error("there is no metric " + series);
  return 0;
}

}  // namespace troupe::harness
