#include "bots/swarm.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <deque>
#include <thread>
#include <utility>

#include "bots/bot.hpp"
#include "bots/not_done.hpp"
#include "bots/processes.hpp"
#include "room/input.hpp"

namespace troupe::bots {
namespace {

constexpr TimeSpan step_period = std::chrono::milliseconds(1);
constexpr TimeSpan sample_period = std::chrono::seconds(1);
constexpr TimeSpan time_to_leave_if_interrupted = std::chrono::seconds(2);
constexpr int max_handlers_per_step = 2000;
constexpr int default_concurrent_joins = 256;
constexpr TimeSpan login_storm_timeout = std::chrono::seconds(30);
constexpr std::size_t max_samples = 24 * 3600;

bool has_finished_joining(const Bot* bot) {
  return bot->has_played() || bot->is_turned_away() || bot->is_done();
}

/// Runs all the bots on one thread, through the phases of a run: join, warm up, measure and leave.
class Swarm {
 public:
  explicit Swarm(const RunOptions& options) : options_(options) {}

  RunResult run() {
    const ProcessUsage before = process_usage(options_.server_pids);
    join();
    report_.join_seconds = to_seconds(now_ - started_at_);
    play_until("warming up", now_ + options_.warm_up);
    measure(before);
    stats_.outcomes.turned_away = std::ranges::count_if(bots_, &Bot::is_turned_away);
    leave();
    stats_.players_without_udp = std::ranges::count_if(bots_, &Bot::lacks_udp);
    if (std::cmp_equal(stats_.outcomes.sessions, options_.sessions)) {
      report_.all_in_seconds = to_seconds(stats_.last_first_join - started_at_);
    }
    report_.workload = options_.workload.name;
    report_.outcomes = stats_.outcomes;
    report_.not_done = work_not_done(stats_, options_.verify);
    return {report_, stats_.rewards};
  }

 private:
  // One bot goes first, so that a wrong address or workload is one error and not thousands.
  void join() {
    Bot& first = add_bot();
    while (!has_finished_joining(&first) && !options_.interrupted()) step("joining");
    if (first.is_done()) throw std::runtime_error("cannot play: " + first.failure());

    const Time ramp_start = now_;
    const int concurrent_joins = options_.concurrent_joins.value_or(default_concurrent_joins);
    std::vector<const Bot*> joining;
    do {
      while (std::ssize(joining) < concurrent_joins && std::ssize(bots_) < options_.sessions &&
             now_ >= ramp_start + options_.ramp / options_.sessions * std::ssize(bots_)) {
        joining.push_back(&add_bot());
      }
      step("joining");
      const bool waits_for_all =
          options_.concurrent_joins &&
          now_ - std::max(ramp_start, stats_.last_first_join) < login_storm_timeout;
      std::erase_if(joining, [&](const Bot* bot) {
        return has_finished_joining(bot) && !(waits_for_all && bot->is_turned_away());
      });
    } while (should_continue() && (!joining.empty() || std::ssize(bots_) < options_.sessions));
  }

  void measure(const ProcessUsage& before_logins) {
    collect_traffic();
    measuring_ = true;
    const Time start = now_;
    const ProcessUsage at_start = process_usage(options_.server_pids);
    play_until("measuring", options_.length == TimeSpan{} ? Time::max() : start + options_.length);
    const ProcessUsage at_end = process_usage(options_.server_pids);
    collect_traffic();
    measuring_ = false;

    report_.seconds = to_seconds(now_ - start);
    report_.session_seconds = report_.seconds * static_cast<double>(stats_.outcomes.sessions);
    if (!options_.server_pids.empty()) {
      report_.server = {at_end.cpu_seconds - at_start.cpu_seconds,
                        at_end.resident_kib - before_logins.resident_kib};
      std::ranges::transform(at_end.cpu_seconds_of_each, at_start.cpu_seconds_of_each,
                             std::back_inserter(report_.server->cpu_seconds_of_each), std::minus());
    }
  }

  void leave() {
    for (Bot& bot : bots_) bot.stop();
    const Time deadline =
        now_ + (options_.interrupted() ? time_to_leave_if_interrupted : options_.time_to_leave);
    next_sample_at_ = Time::max();
    const Time combat_deadline = deadline + std::chrono::milliseconds(room::max_leave_delay_ms);
    const auto has_time = [&] {
      return now_ < deadline ||
             (now_ < combat_deadline && std::ranges::any_of(bots_, &Bot::is_leaving));
    };
    while (!wakes_.empty() && has_time()) step("leaving");
    for (Bot& bot : bots_) bot.fail("couldNotLeave");
    // These inputs were due while measuring, and a stall at the very end shows only in them.
    report_.traffic.latency += stats_.traffic.latency;
    report_.traffic.call_latency += stats_.traffic.call_latency;
  }

  bool should_continue() const { return !wakes_.empty() && !options_.interrupted(); }

  void play_until(const char* phase, Time end) {
    while (now_ < end && should_continue()) step(phase);
  }

  // It sleeps until a time and never waits on the sockets, because the server's CPU time would then
  // include waking this process.
  void step(const char* phase) {
    std::this_thread::sleep_until(now_ + step_period);
    now_ = Clock::now();
    for (int handled = 0; handled < max_handlers_per_step && loop_.poll_one() > 0;) ++handled;
    wake_bots(Clock::now());
    if (now_ >= next_sample_at_) take_sample(phase);
  }

  void wake_bots(Time now) {
    while (!wakes_.empty() && wakes_.top().first <= now) {
      const auto [due, bot] = wakes_.top();
      wakes_.pop();
      if (due != bot->wake_at()) continue;  // A stale entry.
      stats_.traffic.lag.record(Clock::now() - due);
      bot->wake(now);
    }
  }

  void collect_traffic() {
    if (measuring_) report_.traffic += stats_.traffic;
    this_second_ += std::exchange(stats_.traffic, {});
  }

  void take_sample(const char* phase) {
    collect_traffic();
    const Traffic traffic = std::exchange(this_second_, {});
    const double seconds = to_seconds(now_ - next_sample_at_ + sample_period);
    next_sample_at_ = now_ + sample_period;
    const Sample sample{
        .second = to_seconds(now_ - started_at_),
        .players = static_cast<double>(std::ranges::count_if(bots_, &Bot::is_playing)),
        .frames = static_cast<double>(traffic.frames) / seconds,
        .p50_ms = traffic.latency.quantile_ms(0.5),
        .p99_ms = traffic.latency.quantile_ms(0.99),
        .lag_ms = traffic.lag.max_ms()};
    if (report_.timeline.size() < max_samples) report_.timeline.push_back(sample);
    options_.progress(phase, sample);
  }

  Bot& add_bot() {
    const int index = static_cast<int>(bots_.size());
    ClientOptions login{.gateways = options_.gateways,
                        .guest = fmt::format("{}-{}", options_.prefix, index),
                        .token = options_.tokens.empty() ? "" : options_.tokens.at(index)};
    std::ranges::rotate(login.gateways, login.gateways.begin() + index % login.gateways.size());

    const auto [group_index, index_in_group] = options_.workload.slot_of(index);
    const Group& group = options_.workload.groups[group_index];
    const std::string room = group.players_per_room == 0
                                 ? group.blueprint
                                 : fmt::format("{}-{}-{}", options_.prefix, group_index,
                                               index_in_group / group.players_per_room);
    Bot::Options bot_options{std::move(login), group, room, seeds_.next(), options_.verify};
    if (!options_.tickets.empty()) bot_options.ticket = options_.tickets.at(index);
    return bots_.emplace_back(loop_, std::move(bot_options), stats_, wakes_);
  }

  const RunOptions& options_;
  boost::asio::io_context loop_{1};
  boost::asio::executor_work_guard<boost::asio::io_context::executor_type> keeps_loop_running_{
      loop_.get_executor()};
  RunStats stats_;
  Random seeds_;
  std::deque<Bot> bots_;
  Bot::WakeQueue wakes_;

  Time started_at_ = Clock::now();
  Time now_ = started_at_;
  Time next_sample_at_ = started_at_ + sample_period;
  Traffic this_second_;
  bool measuring_ = false;
  Report report_;
};

}  // namespace

RunResult run_swarm(const RunOptions& options) {
  raise_socket_limit(options.sessions);
  return Swarm(options).run();
}

}  // namespace troupe::bots
