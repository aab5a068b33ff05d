#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "lua/api.hpp"
#include "value/value.hpp"

/// What clients are told of a table: all of it once, and then patches.
namespace troupe::lua {

/// The keys that a room's updates write as one small number. It only grows, up to a limit.
class ShortNames {
 public:
  const std::vector<std::string>& all() const { return names_; }

 private:
  friend class Tracker;
  std::vector<std::string> names_;
};

/// Remembers one table as clients have it.
class Tracker {
 public:
  /// Only a table that every player may see adds its keys to the short names.
  enum class Audience : std::uint8_t { everyone, one_player };

  /// Its first update() only remembers: that makes no patch and adds no short name.
  explicit Tracker(Audience audience);
  ~Tracker();
  Tracker(Tracker&&) noexcept;
  Tracker& operator=(Tracker&&) noexcept;

  /// Compares the table at `index` with what it remembers, and remembers that in its place. It
  /// throws BadValue for all that check_saveable() does, and for what cannot be sent to a client.
  /// It returns a size as check_saveable() does. After an exception, the tracker is of no more use.
  std::size_t update(lua_State* state, int index, ShortNames& names,
                     const std::function<std::string()>& name, std::size_t max_bytes);

  /// What the last update() changed. Empty if nothing.
  ByteSpan patch() const;
  void clear_patch();

  /// Appends the whole table, as of the last update().
  void write_snapshot(const ShortNames& names, Bytes& out) const;

 private:
  struct Internals;
  std::unique_ptr<Internals> internals_;
};

}  // namespace troupe::lua
