#include "actors/runtime/watchdog.hpp"

#include <malloc.h>
#include <spdlog/spdlog.h>

#include <caf/actor_system.hpp>

#include "lua/sandbox_count.hpp"

namespace troupe::actors {
namespace {

constexpr std::chrono::seconds stuck_after{1};
constexpr std::chrono::milliseconds utilization_window{300};

/// Warns at a quarter of the limit, and again at each doubling.
void watch_queue(const char* queue, double bytes, std::size_t limit, double& warned_at) {
  if (bytes < static_cast<double>(limit) / 4) {
    warned_at = 0;
  } else if (bytes >= warned_at * 2) {
    spdlog::warn("the queue to {} has grown to {} bytes; its limit is {}", queue, bytes, limit);
    warned_at = bytes;
  }
}

}  // namespace

void Watchdog::check() {
  const auto now = Clock::now();
  double busiest = 0;
  for (std::size_t i = 0; i < loops_.size(); ++i) {
    busiest = std::max(busiest, measure(*node_.game_loops[i], loops_[i], now));
  }
  checked_at_ = now;

  Metrics& metrics = node_.metrics;
  const Settings& settings = node_.settings;
  metrics.actors.Set(static_cast<double>(node_.game_loops.front()->system().registry().running()));
  metrics.loop_utilization.Set(busiest);
  metrics.is_busy.Set(busiest * 100 > settings.busy_percent ? 1 : 0);
  watch_queue("the database", metrics.store_queue.Value(), settings.store_backlog_bytes,
              store_queue_warned_at_);
  watch_queue("other nodes", metrics.link_queue.Value(), settings.peer_backlog_bytes,
              link_queue_warned_at_);
  const HeapTrimming::Counts counts{.actors = static_cast<std::size_t>(metrics.actors.Value()),
                                    .sandboxes = lua::open_sandboxes,
                                    .tls_sessions = net::open_tls_sessions(),
                                    .players = static_cast<std::size_t>(metrics.players.Value())};
  if (trimming_.is_due(counts, now)) malloc_trim(0);
}

double Watchdog::measure(const Loop& loop, LoopStats& stats, Clock::time_point now) const {
  const Loop::Activity activity = loop.activity(now);
  const bool is_stuck = activity.this_turn > stuck_after;
  if (is_stuck && !stats.is_stuck) {
    spdlog::warn("a tick is stuck: its loop has been in one turn for {:.1f} s",
                 in_seconds(activity.this_turn));
  }
  stats.is_stuck = is_stuck;

  const double elapsed = in_seconds(now - checked_at_);
  const double share =
      in_seconds(activity.game_time - std::exchange(stats.game_time, activity.game_time)) / elapsed;
  const double weight = std::min(1.0, elapsed / in_seconds(utilization_window));
  return stats.utilization += (std::min(share, 1.0) - stats.utilization) * weight;
}

}  // namespace troupe::actors
