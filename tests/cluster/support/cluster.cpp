#include "cluster/support/cluster.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace troupe::harness {

Node::Node(std::string name, Words options, Words program)
    : name_(std::move(name)), options_(std::move(options)), program_(std::move(program)) {
  start();
}

void Node::start(const Words& more_options) {
  const Words own{"serve", "--name", name_, "--port", std::to_string(port())};
  runs_.emplace_back(program_ + own + options_ + more_options).wait_until_ready();
}

Cluster::Cluster(ClusterOptions options)
    : options_(std::move(options.options)), program_(std::move(options.program)) {
  if (options.store == Store::postgresql) postgres_.emplace();
  for (int i = 0; i < options.nodes; ++i) add_node();
}

Node& Cluster::add_node(const Words& options) {
  Words all = Words{"--data", data()} + options_ + options;
  if (postgres_ && std::ranges::count(all, "--store") == 0) {
    all = all + Words{"--store", postgres_->url()};
  }
  return nodes_.emplace_back(fmt::format("n{}", nodes_.size()), all, program_);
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
  return troupe_with(Words{"bench", "--json", "--connect", list} + arguments);
}

}  // namespace troupe::harness
