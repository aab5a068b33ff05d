#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "schema/script_state.capnp.h"
#include "troupe/core.hpp"
#include "troupe/value.hpp"

namespace troupe::script {

/// A call of the handler `timer.NAME`, which `room:after` has scheduled.
struct Timer {
  Tick due = 0;
  std::string name;
  Value args;

  /// It was set by `open`, or by a timer that has this flag. Such timers alone do not keep a
  /// service with a key in the database.
  bool is_from_open = false;
};

/// A room's timers. Those that are due in the same tick run in the order in which they were set.
class Timers {
 public:
  static constexpr std::size_t max_count = 10'000;

  /// Returns the timer's id. Throws lua::Error if the room has too many.
  std::int64_t add(Timer timer);
  void cancel(std::int64_t id);

  /// Holds all timers back until this tick. They keep their order.
  void pause_until(Tick tick) { paused_until_ = tick; }

  Tick next_due() const {
    return queue_.empty() ? never : std::max(queue_.begin()->first, paused_until_);
  }

  /// Removes and returns the next timer, if it is due by `tick`.
  std::optional<Timer> take_due(Tick tick);
  bool are_all_from_open() const;

  void save(stored::script::State::Builder out) const;
  void restore(stored::script::State::Reader in);

 private:
  std::map<std::int64_t, Timer> by_id_;
  std::set<std::pair<Tick, std::int64_t>> queue_;  ///< The due tick and the id of each timer.
  std::int64_t last_id_ = 0;
  Tick paused_until_ = 0;
};

}  // namespace troupe::script
