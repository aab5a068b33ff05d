#pragma once

#include <gtest/gtest.h>

#include <deque>
#include <map>
#include <optional>
#include <string>

#include "cluster/support/postgres.hpp"
#include "cluster/support/process.hpp"
#include "cluster/support/relay.hpp"
#include "troupe/client.hpp"

namespace troupe::harness {

enum class Store : std::uint8_t { sqlite, postgresql };

inline bots::Gateway on_loopback(int port, bots::Scheme scheme = bots::Scheme::tcp) {
  return {"127.0.0.1", static_cast<std::uint16_t>(port), scheme};
}

/// One `troupe serve`, which keeps its name and ports when it is started again.
class Node {
 public:
  /// If `udp_trust` is set, it must trust the node's certificate, and `gateway()` then uses UDP.
  Node(std::string name, Words options, Words program = troupe_with({}),
       bots::TrustStore udp_trust = nullptr);

  const std::string& name() const { return name_; }
  std::uint16_t port() const { return ports_.first(); }
  bots::Gateway gateway() const;
  bots::Gateway websocket() const { return on_loopback(port() + 1, bots::Scheme::websocket); }

  /// The process of its latest run.
  Process& process() { return runs_.back(); }

  /// Starts it, after the last run has ended, with more options for this run. Waits until it is
  /// ready.
  void start(const Words& more_options = {});

 private:
  std::string name_;
  Words options_;
  Words program_;
  bots::TrustStore udp_trust_;
  Ports ports_;
  std::deque<Process> runs_;  // Ended ones are kept for their logs.
};

/// The round trip to PostgreSQL that TROUPE_DATABASE_MS sets, or else 2 ms.
std::chrono::microseconds default_round_trip();

struct ClusterOptions {
  int nodes = 1;
  Store store = Store::sqlite;
  Words options = {"--guests"};     ///< For every node.
  Words program = troupe_with({});  ///< What the nodes run.
  /// Between each node and PostgreSQL. With 0 there is no relay.
  std::chrono::microseconds round_trip = default_round_trip();
  bool over_udp = false;  ///< The nodes speak TLS, and their players move on to UDP.
};

/// Nodes n0, n1, ... on one new database.
class Cluster {
 public:
  explicit Cluster(ClusterOptions options = {});

  /// A `--store` among the options replaces the cluster's. A launcher goes before the command.
  Node& add_node(const Words& options = {}, const Words& launcher = {});

  Node& node(std::size_t index) { return nodes_.at(index); }
  Node& node_named(const std::string& name);
  /// The first running node that is not this one.
  Node& other_than(const Node& node);
  std::deque<Node>& nodes() { return nodes_; }
  std::string data() const { return folder_ / "data"; }
  /// A place for the test's own files.
  std::string file(const std::string& name) const { return folder_ / name; }
  Postgres& postgres() { return postgres_.value(); }
  /// What lies between this node and PostgreSQL. The test's own queries do not pass through it.
  Relay& relay_of(const Node& node) { return relays_.at(node.name()); }

  /// Runs `troupe admin` on this cluster.
  Finished admin(const Words& arguments);
  /// The same with --json. Throws if it fails.
  Json admin_json(const Words& arguments);
  Json status() { return admin_json({"status"}).at("nodes"); }
  Json rooms() { return admin_json({"rooms"}).at("rooms"); }

  /// The command line of `troupe bench --json` on every node, for a Process of the test's own.
  Words bench_command(const Words& arguments) const;
  /// Runs it to its end.
  Finished bench(const Words& arguments) { return Process(bench_command(arguments)).wait(); }

 protected:
  const Words& program() const { return program_; }

 private:
  std::string store_url_for(const std::string& node_name);

  Words options_;
  Words program_;
  std::chrono::microseconds round_trip_;
  TempFolder folder_;
  bots::TrustStore udp_trust_;
  std::optional<Postgres> postgres_;
  std::map<std::string, Relay> relays_;
  std::deque<Node> nodes_;
};

/// For tests that run on each kind of database:
///   using Takeover = OnEachStore;
///   TROUPE_ON_EACH_STORE(Takeover);
///   TEST_P(Takeover, ...) { Cluster cluster({.nodes = 3, .store = GetParam()}); ... }
using OnEachStore = testing::TestWithParam<Store>;

#define TROUPE_ON_EACH_STORE(suite)                               \
  INSTANTIATE_TEST_SUITE_P(                                       \
      , suite, testing::Values(Store::sqlite, Store::postgresql), \
      [](const auto& test) { return test.param == Store::sqlite ? "SQLite" : "PostgreSQL"; })

}  // namespace troupe::harness
