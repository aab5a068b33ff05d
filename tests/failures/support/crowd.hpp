#pragma once

#include "failures/support/testbed.hpp"

namespace troupe::harness {

using Faults = std::vector<std::string>;

/// What a failure may cost the players.
enum class Loss : std::uint8_t { nothing, last_inputs };

/// Bots that play on every node until they are stopped.
class Crowd {
 public:
  /// The workload is one in tests/fixtures/workloads, or else a built-in one. Waits until each bot
  /// has had a seat.
  Crowd(Testbed& bed, const std::string& workload, int bots);

  /// Has the bots leave. Lists what they suffered beyond that loss, and each reward that was
  /// announced to them and is not in the store.
  Faults stop(Loss allowed);

  /// That of `troupe bench`, once stopped.
  const Json& report() const { return report_; }

 private:
  Testbed& bed_;
  int bots_;
  Process bench_;
  Json report_;
};

}  // namespace troupe::harness
