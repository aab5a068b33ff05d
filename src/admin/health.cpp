#include "admin/health.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace troupe::admin {
namespace {

std::int64_t seconds_of_silence(const store::Node& node, std::int64_t now) {
  return (now - node.report.written_at) / 1000;
}

/// Whether every node should have a link to every other. A missing link is normal while a node is
/// new, silent or stopping.
bool should_be_linked(const std::vector<store::Node>& nodes, std::int64_t now) {
  constexpr std::int64_t time_to_link_ms = 5000;
  return std::ranges::none_of(nodes, [&](const store::Node& node) {
    return is_silent(node, now) || now - node.started_at < time_to_link_ms ||
           node.state == store::NodeState::stopping;
  });
}

}  // namespace

bool is_silent(const store::Node& node, std::int64_t now) {
  return seconds_of_silence(node, now) >= 2;
}

std::vector<std::string> warnings_about(const std::vector<store::Node>& nodes,
                                        const std::string& own_name, std::int64_t now) {
  std::vector<std::string> warnings;
  if (std::ranges::count(nodes, own_name, &store::Node::name) == 0) {
    warnings.push_back(fmt::format("{} answers, but is not a member of the cluster.", own_name));
  }
  if (nodes.empty()) return warnings;
  const store::Node& latest = *std::ranges::max_element(
      nodes, {}, [](const store::Node& node) { return node.report.written_at; });
  if (is_silent(latest, now)) {
    warnings.push_back(fmt::format("The database has taken no node's writes for {} s.",
                                   seconds_of_silence(latest, now)));
    return warnings;
  }
  const bool counts_links = should_be_linked(nodes, now);
  for (const store::Node& node : nodes) {
    if (is_silent(node, now)) {
      warnings.push_back(
          fmt::format("{} has not reported for {} s.", node.name, seconds_of_silence(node, now)));
    } else if (!node.report.is_storing) {
      warnings.push_back(fmt::format("{} cannot store its rooms in the database.", node.name));
    } else if (node.report.is_busy) {
      warnings.push_back(fmt::format("{} is overloaded, and turns new players away.", node.name));
    } else if (counts_links && node.report.links < std::ssize(nodes) - 1) {
      warnings.push_back(fmt::format("{} has no link to {} of the other nodes.", node.name,
                                     std::ssize(nodes) - 1 - node.report.links));
    }
  }
  return warnings;
}

std::string describe_death(const store::NodeDeath& death, bool is_back) {
  std::vector<std::string> shares;
  shares.reserve(death.taken_rooms.size());
  for (const auto& [node, rooms] : death.taken_rooms) {
    shares.push_back(fmt::format("{} ({})", node, rooms));
  }
  std::string text = fmt::format("{}.", explain(death.cause));
  text.front() = static_cast<char>(std::toupper(text.front()));
  if (!shares.empty()) text += fmt::format(" Its rooms went to {}.", fmt::join(shares, ", "));
  if (death.waiting_rooms > 0) {
    text += fmt::format(" Its rooms that still wait for a node: {}.", death.waiting_rooms);
  } else if (shares.empty()) {
    text += " No rooms had to move.";
  }
  return is_back ? text + " It has joined again." : text;
}

}  // namespace troupe::admin
