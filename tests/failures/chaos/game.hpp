#pragma once

#include "failures/support/crowd.hpp"

namespace troupe::harness {

/// What the bots play while the faults happen.
class Game {
 public:
  virtual ~Game() = default;

  /// Whether the bots have yet to play some part of it. It is asked after each fault.
  virtual bool needs_more_time() { return false; }
  /// Stops the bots, once the cluster is left in peace, and lists what is wrong.
  virtual Faults stop() = 0;
  virtual std::string summary() = 0;
};

/// Worlds, portals and battles without scripts, on `test_content`.
std::unique_ptr<Game> play_basic_game(Testbed& bed, int bots);

/// Turns a copy of the sample content into the one that `play_sample_game` needs.
void add_probes(const ContentCopy& content);
std::unique_ptr<Game> play_sample_game(Testbed& bed, int bots, std::uint64_t seed);

}  // namespace troupe::harness
