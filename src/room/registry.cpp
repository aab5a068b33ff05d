#include <fmt/format.h>

#include <utility>

#include "troupe/kind.hpp"

namespace troupe::room {

void Registry::add(const Kind& kind) {
  kinds_[kind.name] = kind;
}

const Kind* Registry::find(std::string_view name) const {
  const auto found = kinds_.find(name);
  return found == kinds_.end() ? nullptr : &found->second;
}

std::vector<std::string> Registry::names() const {
  std::vector<std::string> names;
  names.reserve(kinds_.size());
  for (const auto& [name, kind] : kinds_) names.push_back(name);
  return names;
}

bool Registry::is_service(std::string_view name) const {
  const Kind* kind = find(name);
  return kind != nullptr && kind->is_service;
}

std::vector<std::string> Registry::problems_of(std::string_view kind,
                                               const content::Bundle& content) const {
  const Kind* found = find(kind);
  return found != nullptr && found->check ? found->check(content) : std::vector<std::string>();
}

void Registry::check(const content::Bundle& content) const {
  std::vector<std::string> problems;
  for (const auto& [name, kind] : kinds_) {
    for (std::string& problem : problems_of(name, content)) problems.push_back(std::move(problem));
  }
  for (const auto& [name, blueprint] : content.blueprints) {
    const Kind* kind = find(blueprint.kind);
    if (blueprint.tick_hz == 0 || kind == nullptr || kind->takes_any_tick_rate) continue;
    problems.push_back(
        fmt::format("rooms.csv: tick_hz: \"{}\" is of the kind {}, which needs a tick of whole "
                    "milliseconds, such as 20, 25 or 50 Hz",
                    name, blueprint.kind));
  }
  if (!problems.empty()) throw content::InvalidContent(std::move(problems));
}

}  // namespace troupe::room
