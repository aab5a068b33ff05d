#pragma once

#include <boost/container/small_vector.hpp>
#include <functional>
#include <string>

#include "lua/api.hpp"
#include "lua/short_names.hpp"
#include "troupe/value.hpp"

namespace troupe::lua {

/// Keeps a copy of one table as clients last saw it. From that copy it makes a snapshot for a new
/// client, and a patch whenever the table changes.
class ChangeTracker {
 public:
  /// Who sees the table. The short names go to all players, so only a table that everyone sees may
  /// add keys to them.
  enum class Audience : std::uint8_t { everyone, one_player };

  /// The first update() only takes the copy. It makes no patch and adds no short name.
  explicit ChangeTracker(Audience audience) : audience_(audience) {}

  /// Makes a patch from the copy to the table at `index`, and then takes a new copy. Returns the
  /// table's size as check_saveable() does. Throws BadValue if the table cannot be saved or cannot
  /// be sent to a client. The old copy is then kept.
  std::size_t update(lua_State* state, int index, ShortNames& names,
                     const std::function<std::string()>& name, std::size_t max_bytes);

  /// The patch that the last update() made. It is empty if nothing changed.
  ByteSpan patch() const { return patch_; }
  void clear_patch() { patch_.clear(); }

  /// Appends the whole table, as of the last update().
  void write_snapshot(const ShortNames& names, Bytes& out) const;

 private:
  Audience audience_;
  /// The copy, which is empty before the first update. A player's view often fits without an
  /// allocation.
  boost::container::small_vector<std::uint8_t, 32> tape_;
  Bytes patch_;
};

}  // namespace troupe::lua
