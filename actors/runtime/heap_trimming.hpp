#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>

namespace troupe::actors {

/// Decides when to give free heap memory back to the system, which malloc does not do by itself.
/// Trimming holds malloc's lock, so it is done only when much memory is likely to be free.
class HeapTrimming {
 public:
  using Clock = std::chrono::steady_clock;

  struct Counts {
    std::size_t actors = 0;        ///< Fewer as players leave and services fall asleep.
    std::size_t sandboxes = 0;     ///< Fewer as idle rooms close their Lua states.
    std::size_t tls_sessions = 0;  ///< Fewer as players move from TLS to UDP.
    std::size_t players = 0;
  };

  /// Returns true if one of the counts has fallen to under a quarter of its peak, or if a wave of
  /// logins has ended.
  bool is_due(const Counts& counts, Clock::time_point now) {
    const bool has_fewer_actors = has_shrunk(peaks_.actors, counts.actors);
    const bool has_fewer_sandboxes = has_shrunk(peaks_.sandboxes, counts.sandboxes);
    const bool has_less_tls = has_shrunk(peaks_.tls_sessions, counts.tls_sessions);
    return has_wave_ended(counts.players, now) || has_fewer_actors || has_fewer_sandboxes ||
           has_less_tls;
  }

 private:
  static constexpr std::size_t many = 256;

  static bool has_shrunk(std::size_t& peak, std::size_t count) {
    peak = std::max(peak, count);
    if (peak < 4 * count + many) return false;
    peak = count;
    return true;
  }

  /// Handshakes and the database's batches take memory only while a wave lasts. A wave has
  /// ended when the number of players has grown by a quarter, and then has hardly grown for a
  /// second.
  bool has_wave_ended(std::size_t players, Clock::time_point now) {
    if (now - counted_at_ < std::chrono::seconds(1)) return false;
    const bool is_growing = players > last_players_ + last_players_ / 100;
    counted_at_ = now;
    last_players_ = players;
    fewest_players_ = std::min(fewest_players_, players);
    if (is_growing || players < fewest_players_ + std::max(many, fewest_players_ / 4)) return false;
    fewest_players_ = players;
    return true;
  }

  Counts peaks_;                    ///< The peak of each count since it last caused a trim.
  std::size_t fewest_players_ = 0;  ///< Since the last wave.
  std::size_t last_players_ = 0;
  Clock::time_point counted_at_;
};

}  // namespace troupe::actors
