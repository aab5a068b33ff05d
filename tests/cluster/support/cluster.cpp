#include "cluster/support/cluster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "cluster/support/certificate.hpp"

namespace troupe::harness {

Node::Node(std::string name, Words options, Words program, bots::TrustStore udp_trust)
    : name_(std::move(name)),
      options_(std::move(options)),
      program_(std::move(program)),
      udp_trust_(std::move(udp_trust)) {
  start();
}

bots::Gateway Node::gateway() const {
  bots::Gateway gateway = on_loopback(port(), udp_trust_ ? bots::Scheme::udp : bots::Scheme::tcp);
  gateway.tls = udp_trust_;
  return gateway;
}

void Node::start(const Words& more_options) {
  const Words own{"serve", "--name", name_, "--port", std::to_string(port())};
  runs_.emplace_back(program_ + own + options_ + more_options).wait_until_ready();
}

std::chrono::microseconds default_round_trip() {
  const char* ms = std::getenv("TROUPE_DATABASE_MS");
  return ms == nullptr ? 2ms : std::chrono::microseconds(std::llround(std::stod(ms) * 1000));
}

Cluster::Cluster(ClusterOptions options)
    : options_(std::move(options.options)),
      program_(std::move(options.program)),
      round_trip_(options.round_trip) {
  if (options.store == Store::postgresql) postgres_.emplace();
  if (options.over_udp) {
    make_certificate(file("node"));
    udp_trust_ = bots::load_trust_store(file("node.crt"));
    options_ = options_ + Words{"--tls-cert", file("node.crt"), "--tls-key", file("node.key")};
  }
  for (int i = 0; i < options.nodes; ++i) add_node();
}

Node& Cluster::add_node(const Words& options, const Words& launcher) {
  const std::string name = fmt::format("n{}", nodes_.size());
  Words all = Words{"--data", data()} + options_ + options;
  if (postgres_ && std::ranges::count(all, "--store") == 0) {
    all = all + Words{"--store", store_url_for(name)};
  }
  return nodes_.emplace_back(name, all, launcher + program_, udp_trust_);
}

std::string Cluster::store_url_for(const std::string& node_name) {
  if (round_trip_ == 0us) return postgres_->url();
  Relay& relay = relays_.try_emplace(node_name, postgres_->port()).first->second;
  relay.set_delay(round_trip_ / 2);
  return Postgres::url_at(relay.port());
}

Node& Cluster::node_named(const std::string& name) {
  const auto found = std::ranges::find(nodes_, name, &Node::name);
  if (found == nodes_.end()) throw std::runtime_error("there is no node called " + name);
  return *found;
}

Node& Cluster::other_than(const Node& node) {
  for (Node& other : nodes_) {
    if (&other != &node && other.process().running()) return other;
  }
  throw std::runtime_error("no other node is running");
}

Finished Cluster::admin(const Words& arguments) {
  return run_troupe(Words{"admin", "--data", data()} + arguments);
}

Json Cluster::admin_json(const Words& arguments) {
  const Finished result = admin(arguments + Words{"--json"});
  if (result.exit_code != 0) throw std::runtime_error("admin failed: " + result.err);
  return result.json();
}

Words Cluster::bench_command(const Words& arguments) const {
  Words gateways;
  for (const Node& node : nodes_) gateways.push_back(to_string(node.gateway()));
  const std::string list = fmt::format("{}", fmt::join(gateways, ","));
  const Words trust = udp_trust_ ? Words{"--ca", file("node.crt")} : Words{};
  return troupe_with(Words{"bench", "--json", "--connect", list} + trust + arguments);
}

}  // namespace troupe::harness
