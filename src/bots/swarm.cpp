#include "bots/swarm.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <deque>
#include <thread>
#include <utility>

#include "bots/bot.hpp"
#include "bots/processes.hpp"
#include "bots/verdict.hpp"
#include "room/input.hpp"

namespace troupe::bots {
namespace {

constexpr TimeSpan beat = std::chrono::milliseconds(1);
constexpr TimeSpan sample_period = std::chrono::seconds(1);
constexpr TimeSpan hurried_leave = std::chrono::seconds(2);
constexpr int max_handlers_per_beat = 2000;
constexpr int usual_at_once = 256;
constexpr TimeSpan storm_patience = std::chrono::seconds(30);
constexpr std::size_t max_samples = 24 * 3600;

bool has_its_answer(const Bot* bot) {
  return bot->has_played() || bot->is_turned_away() || bot->is_done();
}

class Swarm {
 public:
  explicit Swarm(const RunOptions& options) : options_(options) {}

  RunResult run() {
    const ProcessUsage before = process_usage(options_.server_pids);
    join();
    report_.join_seconds = to_seconds(now_ - started_at_);
    play_until("warming up", now_ + options_.warm_up);
    measure(before);
    tally_.outcomes.turned_away = std::ranges::count_if(bots_, &Bot::is_turned_away);
    leave();
    tally_.players_without_udp = std::ranges::count_if(bots_, &Bot::lacks_udp);
    if (std::cmp_equal(tally_.outcomes.sessions, options_.sessions)) {
      report_.all_in_seconds = to_seconds(tally_.last_entry - started_at_);
    }
    report_.workload = options_.workload.name;
    report_.outcomes = tally_.outcomes;
    report_.not_done = work_not_done(tally_, options_.verify);
    return {report_, tally_.rewards};
  }

 private:
  // One bot goes first, so that a wrong address or workload is one error and not thousands.
  void join() {
    Bot& scout = add_bot();
    while (!has_its_answer(&scout) && !options_.interrupted()) step("joining");
    if (scout.is_done()) throw std::runtime_error("cannot play: " + scout.failure());

    const Time ramp_start = now_;
    const int concurrent_joins = options_.concurrent_joins.value_or(usual_at_once);
    std::vector<const Bot*> joining;
    do {
      while (std::ssize(joining) < concurrent_joins && std::ssize(bots_) < options_.sessions &&
             now_ >= ramp_start + options_.ramp / options_.sessions * std::ssize(bots_)) {
        joining.push_back(&add_bot());
      }
      step("joining");
      const bool waits_for_all = options_.concurrent_joins &&
                                 now_ - std::max(ramp_start, tally_.last_entry) < storm_patience;
      std::erase_if(joining, [&](const Bot* bot) {
        return has_its_answer(bot) && !(waits_for_all && bot->is_turned_away());
      });
    } while (goes_on() && (!joining.empty() || std::ssize(bots_) < options_.sessions));
  }

  void measure(const ProcessUsage& before_logins) {
    take_traffic();
    measuring_ = true;
    const Time start = now_;
    const ProcessUsage at_start = process_usage(options_.server_pids);
    play_until("measuring", options_.length == TimeSpan{} ? Time::max() : start + options_.length);
    const ProcessUsage at_end = process_usage(options_.server_pids);
    take_traffic();
    measuring_ = false;

    report_.seconds = to_seconds(now_ - start);
    report_.session_seconds = report_.seconds * static_cast<double>(tally_.outcomes.sessions);
    if (!options_.server_pids.empty()) {
      report_.server = {at_end.cpu_seconds - at_start.cpu_seconds,
                        at_end.resident_kib - before_logins.resident_kib};
      std::ranges::transform(at_end.cpu_seconds_of_each, at_start.cpu_seconds_of_each,
                             std::back_inserter(report_.server->cpu_seconds_of_each), std::minus());
    }
  }

  void leave() {
    for (Bot& bot : bots_) bot.retire();
    const Time deadline = now_ + (options_.interrupted() ? hurried_leave : options_.time_to_leave);
    next_sample_at_ = Time::max();
    const Time combat_deadline = deadline + std::chrono::milliseconds(room::max_leave_delay_ms);
    const auto has_time = [&] {
      return now_ < deadline ||
             (now_ < combat_deadline && std::ranges::any_of(bots_, &Bot::is_leaving));
    };
    while (!wakes_.empty() && has_time()) step("leaving");
    for (Bot& bot : bots_) bot.fail("couldNotLeave");
    // These inputs were due while measuring, and a stall at the very end shows only in them.
    report_.traffic.latency += tally_.traffic.latency;
    report_.traffic.call_latency += tally_.traffic.call_latency;
  }

  bool goes_on() const { return !wakes_.empty() && !options_.interrupted(); }

  void play_until(const char* phase, Time end) {
    while (now_ < end && goes_on()) step(phase);
  }

  // It sleeps on the clock and never on the sockets, or the server would pay for waking it.
  void step(const char* phase) {
    std::this_thread::sleep_until(now_ + beat);
    now_ = Clock::now();
    for (int handled = 0; handled < max_handlers_per_beat && loop_.poll_one() > 0;) ++handled;
    wake_bots(Clock::now());
    if (now_ >= next_sample_at_) take_sample(phase);
  }

  void wake_bots(Time now) {
    while (!wakes_.empty() && wakes_.top().first <= now) {
      const auto [due, bot] = wakes_.top();
      wakes_.pop();
      if (due != bot->wake_at()) continue;  // It was woken early, and has a newer entry.
      tally_.traffic.lag.record(Clock::now() - due);
      bot->wake(now);
    }
  }

  void take_traffic() {
    if (measuring_) report_.traffic += tally_.traffic;
    this_second_ += std::exchange(tally_.traffic, {});
  }

  void take_sample(const char* phase) {
    take_traffic();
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

    const auto [group_index, rank] = options_.workload.place_of(index);
    const Group& group = options_.workload.groups[group_index];
    const std::string room =
        group.players_per_room == 0
            ? group.blueprint
            : fmt::format("{}-{}-{}", options_.prefix, group_index, rank / group.players_per_room);
    Bot::Role role{std::move(login), group, room, seeds_.next(), options_.verify};
    if (!options_.tickets.empty()) role.ticket = options_.tickets.at(index);
    return bots_.emplace_back(loop_, std::move(role), tally_, wakes_);
  }

  const RunOptions& options_;
  boost::asio::io_context loop_{1};
  boost::asio::executor_work_guard<boost::asio::io_context::executor_type> keeps_loop_running_{
      loop_.get_executor()};
  Tally tally_;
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
