#pragma once

#include <boost/container/small_vector.hpp>
#include <functional>
#include <string>

#include "lua/api.hpp"
#include "lua/short_names.hpp"
#include "troupe/value.hpp"

/// What clients are told of a table: all of it once, and then patches.
namespace troupe::lua {

/// Remembers one table as clients have it.
class ChangeTracker {
 public:
  /// Only a table that every player may see adds its keys to the short names.
  enum class Audience : std::uint8_t { everyone, one_player };

  /// Its first update() only remembers: that makes no patch and adds no short name.
  explicit ChangeTracker(Audience audience) : audience_(audience) {}

  /// Compares the table at `index` with what it remembers, and remembers that in its place. It
  /// throws BadValue for all that check_saveable() does, and for what cannot be sent to a client.
  /// It returns a size as check_saveable() does. After an exception, it still remembers the
  /// table as it was before.
  std::size_t update(lua_State* state, int index, ShortNames& names,
                     const std::function<std::string()>& name, std::size_t max_bytes);

  /// What the last update() changed. Empty if nothing.
  ByteSpan patch() const { return patch_; }
  void clear_patch() { patch_.clear(); }

  /// Appends the whole table, as of the last update().
  void write_snapshot(const ShortNames& names, Bytes& out) const;

 private:
  Audience audience_;
  /// Empty before the first update. A view is often so small that it needs no memory of its own.
  boost::container::small_vector<std::uint8_t, 32> tape_;
  Bytes patch_;
};

}  // namespace troupe::lua
