#include "actors/runtime/loop.hpp"

#include <pthread.h>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <caf/send.hpp>

#include "actors/runtime/fast_polling.hpp"

namespace troupe::actors {
namespace {

// A loop with fewer clients than this wakes for each input.
constexpr std::size_t many_clients = 64;

// With fewer reads than this in that time, waking for each costs no more than waking by the clock.
constexpr std::size_t many_reads = 32;
constexpr std::chrono::milliseconds time_for_many_reads{100};

// Even a loop with no time to spare must take back players who resume.
constexpr std::chrono::microseconds min_time_for_handshakes{500};

// Left alone, the kernel would queue megabytes of stale frames for a client that does not read.
constexpr net::SocketSet::BufferSizes client_sizes{.read = 16 << 10, .unsent_in_kernel = 32 << 10};
constexpr net::SocketSet::BufferSizes peer_sizes{.read = 2 << 20, .unsent_in_kernel = 512 << 10};

// It lets post() see which loop a job comes from. It is null on a thread that runs no loop.
thread_local const Loop* loop_of_this_thread = nullptr;

}  // namespace

Loop::Loop(caf::actor_system& system, Metrics& metrics)
    : Executor(system),
      metrics_(metrics),
      clients_(io_, client_sizes, net::SocketSet::HandshakePolling::separate),
      peers_(io_, peer_sizes, net::SocketSet::HandshakePolling::shared),
      ticker_(metrics) {}

Loop::~Loop() {
  stop();
}

void Loop::start(const std::string& thread_name) {
  thread_ = std::thread([this] { run_turns(); });
  pthread_setname_np(thread_.native_handle(), thread_name.c_str());
}

void Loop::stop() {
  io_.stop();
  if (thread_.joinable()) thread_.join();
}

bool Loop::is_current() const {
  return loop_of_this_thread == this;
}

bool Loop::is_running_games() const {
  return client_count() > 0 || peers_.size() > 0 || ticker_.has_run();
}

void Loop::post(Job job) {
  if (is_current()) return ready_.push_back(std::move(job));
  const bool is_game = loop_of_this_thread != nullptr && loop_of_this_thread->is_running_games();
  {
    const std::lock_guard lock(mutex_);
    (is_game ? posted_.from_game_loops : posted_.other).push_back(std::move(job));
  }
  if (wakes_for_actors_) wake();
}

void Loop::wake() {
  std::unique_lock lock(mutex_);
  const Waiting waiting = std::exchange(waiting_, Waiting::no);
  lock.unlock();
  if (waiting == Waiting::on_signal) signal_.notify_one();
  if (waiting == Waiting::on_sockets) boost::asio::post(io_, [] {});
}

void Loop::run_turns() {
  loop_of_this_thread = this;
  const auto keep_running = boost::asio::make_work_guard(io_);
  while (!io_.stopped()) {
    const bool is_for_peers_only = wait();
    io_.poll();
    reads_ += peers_.poll();
    if (!is_for_peers_only) reads_ += clients_.poll() + udp_clients_.poll();
    run_posted_jobs();
    ticker_.run(Clock::now(), [this] { run_actors(); });
    end_turn();
    serve_handshakes();
    drain_udp();
  }
}

/// Waits until there is work. Returns true if the next turn should read only the links, and not the
/// clients' sockets.
bool Loop::wait() {
  std::unique_lock lock(mutex_);
  turn_began_.reset();
  const bool has_work = !posted_.empty() || !unfinished_.empty() || has_handshakes_left_ ||
                        udp_clients_.has_unread() ||
                        ticker_.next_deadline().value_or(Clock::time_point::max()) <= Clock::now();
  bool is_for_peers_only = false;
  if (!has_work) {
    if (reads_in_batches(Clock::now())) {
      is_for_peers_only = sleep_until_next_read(lock);
    } else {
      wait_on_sockets(lock);
    }
    waiting_ = Waiting::no;
    idle_at_ = Clock::now();
  }
  turn_began_ = game_time_since_ = Clock::now();
  return is_for_peers_only;
}

// Waking the thread for an input costs more than handling that input. So a loop with many clients
// reads them at fixed times instead, if many inputs come or if a tick will soon wake it anyway.
bool Loop::reads_in_batches(Clock::time_point now) {
  if (now - reads_counted_since_ >= time_for_many_reads) {
    reads_counted_since_ = now;
    earlier_reads_ = std::exchange(reads_, 0);
  }
  if (client_count() < many_clients) return false;
  return std::max(reads_, earlier_reads_) >= many_reads ||
         ticker_.next_deadline().value_or(Clock::time_point::max()) <= Ticker::end_of_phase(now);
}

/// The end of this phase, or a tick that comes before it.
Clock::time_point Loop::next_wake_up(Clock::time_point now) const {
  return std::min(Ticker::end_of_phase(now),
                  ticker_.next_deadline().value_or(Clock::time_point::max()));
}

// Sockets are read once a phase, or three times while FastPolling is on. The links are also read in
// mid-phase, which halves the wait of frames from other nodes. Returns true for such a wake-up.
bool Loop::sleep_until_next_read(std::unique_lock<std::mutex>& lock) {
  using Thirds = std::chrono::duration<std::int64_t, std::ratio<1, 300>>;
  const auto now = Clock::now();
  const bool polls_fast = FastPolling::is_on();
  const auto next_third =
      std::chrono::ceil<Clock::duration>(std::chrono::floor<Thirds>(now) + Thirds(1));
  const auto wake_up = polls_fast ? std::min(next_wake_up(now), next_third) : next_wake_up(now);
  const auto mid_phase = Ticker::end_of_phase(now) - Ticker::phase_length / 2;
  const bool wakes_in_mid_phase =
      !polls_fast && peers_.size() > 0 && now < mid_phase && mid_phase < wake_up;
  waiting_ = Waiting::on_signal;
  const bool is_woken = signal_.wait_until(lock, wakes_in_mid_phase ? mid_phase : wake_up,
                                           [this] { return !posted_.empty(); });
  return wakes_in_mid_phase && !is_woken && Clock::now() < wake_up;
}

void Loop::wait_on_sockets(std::unique_lock<std::mutex>& lock) {
  waiting_ = Waiting::on_sockets;
  lock.unlock();
  clients_.wake_when_ready();
  udp_clients_.wake_when_ready();
  peers_.wake_when_ready();
  const auto tick = ticker_.next_deadline();
  if (tick && (!is_tick_timer_set_ || *tick < tick_timer_.expiry())) {
    is_tick_timer_set_ = true;
    tick_timer_.expires_at(*tick);
    tick_timer_.async_wait([this](boost::system::error_code cancelled) {
      if (!cancelled) is_tick_timer_set_ = false;
    });
  }
  io_.run_one();
  lock.lock();
}

Loop::Activity Loop::activity(Clock::time_point now) const {
  const std::lock_guard lock(mutex_);
  const auto since = [now](std::optional<Clock::time_point> start) {
    return std::max(now - start.value_or(now), Clock::duration());
  };
  return {.game_time = game_time_ + since(game_time_since_),
          .this_turn = since(turn_began_),
          .since_idle = turn_began_ ? since(idle_at_) : Clock::duration(),
          .has_handshakes_left = has_handshakes_left_};
}

/// Sets whether the time from now on counts toward Activity::game_time.
void Loop::count_as_game_time(bool is_game) {
  const std::lock_guard lock(mutex_);
  const auto now = Clock::now();
  game_time_ += now - game_time_since_.value_or(now);
  game_time_since_ = is_game ? std::optional(now) : std::nullopt;
}

void Loop::run_posted_jobs() {
  PostedJobs posted;
  {
    const std::lock_guard lock(mutex_);
    std::swap(posted, posted_);
  }
  const auto make_ready = [this](std::vector<Job>& jobs) {
    std::ranges::move(jobs, std::back_inserter(ready_));
    jobs.clear();
  };
  make_ready(unfinished_);
  make_ready(posted.from_game_loops);
  run_actors();
  if (posted.other.empty()) return;

  count_as_game_time(false);
  make_ready(posted.other);
  run_actors();
  flush_clients();
  count_as_game_time(true);
}

void Loop::run_actors() {
  // The list grows as actors message each other.
  for (std::size_t next = 0; next < ready_.size();) {
    Job job = std::move(ready_[next++]);
    if (!run(job)) unfinished_.push_back(std::move(job));
  }
  ready_.clear();
}

/// The last part of a turn. It takes no more than the time until the next phase of ticks.
void Loop::serve_handshakes() {
  count_as_game_time(false);
  if (clients_.handshake_count() == 0 && !has_handshakes_left_) return;
  const auto now = Clock::now();
  const auto next_phase = next_wake_up(now);
  const bool is_done =
      clients_.poll_handshakes(std::max(next_phase, now + min_time_for_handshakes));
  run_actors();
  end_turn();
  const std::lock_guard lock(mutex_);
  has_handshakes_left_ = !is_done;
}

/// Invalid datagrams share a socket with those of the players, so even a flood of them has to be
/// read. That gets the time that is left in a turn, and does not count as game time.
void Loop::drain_udp() {
  if (!udp_clients_.has_unread()) return;
  udp_clients_.read_remaining(next_wake_up(Clock::now()));
  run_actors();
  end_turn();
}

void Loop::flush_clients() {
  clients_.flush();
  udp_clients_.flush();
}

void Loop::end_turn() {
  while (!to_flush_.empty()) {
    for (const auto& actor : std::exchange(to_flush_, {})) caf::anon_send(actor, Flush{});
    run_actors();
  }
  progress_.send();
  peers_.flush();
  flush_clients();
  const Traffic traffic = std::exchange(traffic_, {});
  metrics_.frames.Increment(static_cast<double>(traffic.frames));
  metrics_.bytes_sent.Increment(static_cast<double>(traffic.bytes_sent));
  metrics_.bytes_received.Increment(static_cast<double>(traffic.bytes_received));
}

}  // namespace troupe::actors
