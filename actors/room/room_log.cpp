#include "actors/room/room_log.hpp"

#include <spdlog/spdlog.h>

#include <array>
#include <mutex>
#include <utility>

namespace troupe::actors {
namespace {

constexpr net::Rate room_log_rate{10, 50};
constexpr net::Rate node_log_rate{100, 500};
constexpr std::size_t max_log_text_bytes = 4096;

bool node_allows_line(bool is_error, net::RateLimit::Clock::time_point now) {
  static std::mutex mutex;
  static std::array<net::RateLimit, 2> limits;
  const std::lock_guard lock(mutex);
  return limits[is_error ? 1 : 0].allow(node_log_rate, now);
}

}  // namespace

void RoomLog::write(const room::Effects::LogLine& line) {
  if (line.is_error) metrics_.room_errors.Increment();
  const auto now = net::RateLimit::Clock::now();
  net::RateLimit& own = line.is_error ? errors_ : prints_;
  if (!own.allow(room_log_rate, now) || !node_allows_line(line.is_error, now)) {
    ++left_out_;
    return;
  }
  const std::int64_t left_out = std::exchange(left_out_, 0);
  spdlog::log(line.is_error ? spdlog::level::err : spdlog::level::info, "room {} {:?}: {:?}{}{}",
              room_, name_, line.text.substr(0, max_log_text_bytes),
              line.text.size() > max_log_text_bytes ? " (cut short)" : "",
              left_out > 0 ? fmt::format(" (after {} lines that were left out)", left_out) : "");
}

}  // namespace troupe::actors
