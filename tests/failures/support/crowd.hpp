#pragma once

#include "failures/support/testbed.hpp"

namespace troupe::harness {

using Faults = std::vector<std::string>;

/// What a failure may cost the players. A crash costs nothing, unless a room has to fall back to an
/// older checkpoint.
enum class Loss : std::uint8_t { nothing, last_inputs };

struct CrowdOptions {
  /// Where the bots log in. If empty, on every node.
  std::vector<bots::Gateway> gateways;
  /// Whether the bots compare their mirrors with snapshots, which is costly for thousands.
  bool verifies = true;
  /// Begins the bots' names. Each crowd of a cluster needs its own.
  std::string prefix = "bot";
};

/// Bots that play until they are stopped.
class Crowd {
 public:
  /// The workload is one in tests/fixtures/workloads, or else a built-in one. Waits until each bot
  /// has had a seat.
  Crowd(Testbed& bed, const std::string& workload, int bots, const CrowdOptions& options = {});

  /// Has the bots leave. Lists what they suffered beyond that loss, and each reward that was
  /// announced to them and is not in the database.
  Faults stop(Loss allowed);

  /// The report of `troupe bench`, once the bots are stopped.
  const Json& report() const { return report_; }

  /// To pause the bots, or to kill them so that their avatars stay.
  Process& process() { return bench_; }

 private:
  Testbed& bed_;
  int bots_;
  std::string rewards_file_;
  Process bench_;
  Json report_;
};

}  // namespace troupe::harness
