#pragma once

#include <cstddef>
#include <set>
#include <string_view>
#include <vector>

namespace troupe::lua {

/// Tracks a file's local variables through their scopes. It learns two facts that make the
/// rewritten code quicker: which variables can never hold a long string, and which are only used to
/// read entries.
class Variables {
 public:
  /// `token_index` is where it is declared. A value is small if it cannot be a long string.
  void declare(std::string_view name, std::size_t token_index, bool is_small);
  void note_assignment(std::string_view name, bool is_small);

  /// A later assignment can make this false, so the answer is reliable only in a second pass.
  bool is_small(std::string_view name) const;

  /// `is_indexing` is true if the use only reads an entry, as `name.x` or `name[i]` do.
  void note_use(std::string_view name, bool is_indexing);

  /// The names of the upvalues that functions use only to read entries from.
  std::vector<std::string_view> only_indexed() const;

  std::size_t count() const { return visible_.size(); }
  void end_scope(std::size_t count_before) { visible_.resize(count_before); }

  void begin_function() { ++depth_; }
  void end_function() { --depth_; }

 private:
  struct Variable {
    std::string_view name;
    std::size_t token_index = 0;
    int depth = 0;  ///< How many functions enclose its declaration.
  };

  const Variable* find(std::string_view name) const;

  std::vector<Variable> visible_;
  int depth_ = 0;
  std::set<std::size_t> not_small_;  ///< The token indices of their declarations.
  std::set<std::string_view> indexed_;
  std::set<std::string_view> used_otherwise_;
};

}  // namespace troupe::lua
