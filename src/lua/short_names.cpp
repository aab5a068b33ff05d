#include "lua/short_names.hpp"

#include <algorithm>

namespace troupe::lua {
namespace {

constexpr std::size_t max_name_candidates = 64;
constexpr std::size_t max_short_name_bytes = 64;
constexpr int max_outermost_names = 8;

/// This is FNV-1a. Unlike std::hash, it gives the same result with every standard library.
std::uint32_t hash_key(const value::Key& key, std::uint32_t hash = 2166136261U) {
  const auto mix = [&](std::uint32_t part) { hash = (hash ^ part) * 16777619U; };
  if (const auto* text = std::get_if<std::string_view>(&key)) {
    for (const std::uint8_t byte : bytes_of(*text)) mix(byte);
  } else {
    mix(static_cast<std::uint32_t>(std::get<std::int64_t>(key)));
  }
  mix(key.index());
  return hash;
}

}  // namespace

int ShortNames::find(std::string_view key) const {
  if (key.empty()) return 0;
  const auto found = std::ranges::find_if(names_, [&](const std::string& name) {
    return name.size() == key.size() && name[0] == key[0] && name == key;
  });
  return found == names_.end() ? 0 : static_cast<int>(found - names_.begin()) + 1;
}

int ShortNames::offer(std::string_view key, std::span<const value::Key> path) {
  if (names_.size() == limit || key.empty() || key.size() > max_short_name_bytes) return 0;
  const bool is_outermost = path.empty();
  if (path.size() == 1 || (is_outermost && outermost_names_ == max_outermost_names)) return 0;

  Candidate offered{.key = hash_key(key)};
  for (const value::Key& step : path) offered.path = hash_key(step, offered.path);
  const auto known = std::ranges::find(candidates_, offered.key, &Candidate::key);
  if (known == candidates_.end()) {
    if (candidates_.size() == max_name_candidates) candidates_.erase(candidates_.begin());
    candidates_.push_back(offered);
    return 0;
  }
  if (!is_outermost && known->path == offered.path) return 0;
  candidates_.erase(known);
  if (is_outermost) ++outermost_names_;
  names_.emplace_back(key);
  return static_cast<int>(names_.size());
}

}  // namespace troupe::lua
