#pragma once

#include <algorithm>
#include <cstddef>

namespace troupe::actors {

/// How many requests the next transaction may take. The limit is halved each time the database
/// rejects a batch, until the request at fault is alone in one. Then it grows again.
class BatchLimit {
 public:
  explicit BatchLimit(std::size_t max) : max_(max), current_(max) {}

  std::size_t current() const { return current_; }

  void note_stored() { current_ = std::min(max_, current_ * 2); }
  void note_rejected(std::size_t batch_size) {
    current_ = std::max<std::size_t>(1, batch_size / 2);
  }

 private:
  std::size_t max_;
  std::size_t current_;
};

}  // namespace troupe::actors
