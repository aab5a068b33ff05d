#pragma once

#include <capnp/message.h>

#include <functional>
#include <memory>
#include <vector>

#include "script/host.hpp"

namespace troupe::script {

/// Can take a host back to an earlier state, without copying that state in each tick. It keeps an
/// older copy and the steps that have run since. Running those again gives the same state.
class UndoLog {
 public:
  using Step = std::function<void(Host&)>;

  /// Makes the host's present state the one that undo() returns to. That state must be fit to be
  /// saved.
  void set_undo_point(Host& host);

  /// Runs the step with a full budget of work, and returns the work that it took. `bytes` is about
  /// how much memory the step holds. After the first undo point, only such steps may change the
  /// host.
  std::int64_t run(Host& host, Step step, std::size_t bytes = 0);

  /// Makes a new host in the state of the last undo point.
  std::unique_ptr<Host> undo(Host& host);

  /// Forgets everything. Call this when the host has changed in any other way than by run().
  void clear() { *this = {}; }

 private:
  struct Entry {
    Tick tick = 0;
    Step step;
  };

  std::unique_ptr<capnp::MallocMessageBuilder> saved_state_;
  std::vector<Entry> entries_;
  std::size_t entries_before_undo_point_ = 0;
  std::int64_t weight_ = 0;  ///< The cost of holding the entries and of running them again.
};

}  // namespace troupe::script
