#include "lua/compiler/variables.hpp"

#include <algorithm>
#include <iterator>

namespace troupe::lua {
namespace {

/// Lua reads and writes a global as an entry of this variable.
constexpr std::string_view globals_name = "_ENV";

}  // namespace

const Variables::Variable* Variables::find(std::string_view name) const {
  const auto found = std::ranges::find(visible_.rbegin(), visible_.rend(), name, &Variable::name);
  return found == visible_.rend() ? nullptr : &*found;
}

void Variables::declare(std::string_view name, std::size_t token_index, bool is_small) {
  visible_.push_back({name, token_index, depth_});
  if (!is_small) not_small_.insert(token_index);
}

void Variables::note_assignment(std::string_view name, bool is_small) {
  const Variable* variable = find(name);
  if (variable == nullptr) return note_use(globals_name, false);
  if (!is_small) not_small_.insert(variable->token_index);
}

bool Variables::is_small(std::string_view name) const {
  const Variable* variable = find(name);
  return variable != nullptr && !not_small_.contains(variable->token_index);
}

void Variables::note_use(std::string_view name, bool is_indexing) {
  const Variable* variable = find(name);
  if (variable == nullptr && name != globals_name) return note_use(globals_name, true);
  const bool is_upvalue = depth_ > (variable == nullptr ? 0 : variable->depth);
  if (is_upvalue) (is_indexing ? indexed_ : used_otherwise_).insert(name);
}

std::vector<std::string_view> Variables::only_indexed() const {
  std::vector<std::string_view> names;
  std::ranges::set_difference(indexed_, used_otherwise_, std::back_inserter(names));
  return names;
}

}  // namespace troupe::lua
