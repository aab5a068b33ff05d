#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <map>

#include "troupe/core.hpp"

namespace troupe::simulation {

using namespace std::chrono_literals;
using Time = std::chrono::steady_clock::time_point;
using Span = std::chrono::milliseconds;

/// Simulated time and chance. One seed gives one order of all that happens.
class Scheduler {
 public:
  using Task = std::function<void()>;

  /// Keeps the order of what is sent through it, as a mailbox or a connection does.
  struct Channel {
    Time last;
  };

  explicit Scheduler(std::uint64_t seed) : random_{seed} {}

  Time now() const { return now_; }
  std::uint32_t below(std::size_t bound) { return random_.below(bound); }
  bool one_in(std::uint32_t times) { return below(times) == 0; }
  Span up_to(Span longest) { return Span(below(longest.count() + 1)); }

  template <class List>
  auto& pick(List& list) {
    return *std::next(list.begin(), below(list.size()));
  }

  /// Messages are mostly prompt. While there are faults, a few are very late.
  Span latency() {
    if (has_faults && one_in(30)) return up_to(one_in(30) ? 6000ms : 400ms);
    return up_to(10ms);
  }

  void after(Span delay, Task task) { tasks_.emplace(now_ + delay, std::move(task)); }

  void send(Channel& channel, Task task) {
    channel.last = std::max(channel.last, now_ + latency());
    tasks_.emplace(channel.last, std::move(task));
  }

  /// Runs `task` again and again, for as long as it returns true.
  void every(Span period, const std::function<bool()>& task) {
    after(period, [=, this] {
      if (task()) every(period, task);
    });
  }

  void run_for(Span span) {
    const Time end = now_ + span;
    while (!tasks_.empty() && tasks_.begin()->first <= end) {
      const auto next = tasks_.extract(tasks_.begin());
      now_ = next.key();
      next.mapped()();
    }
    now_ = end;
  }

  bool has_faults = true;

 private:
  Random random_;
  Time now_;
  std::multimap<Time, Task> tasks_;
};

}  // namespace troupe::simulation
