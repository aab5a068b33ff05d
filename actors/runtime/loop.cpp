#include "actors/runtime/loop.hpp"

#include <pthread.h>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <caf/actor_system.hpp>
#include <caf/scheduled_actor.hpp>
#include <caf/scheduler/abstract_coordinator.hpp>
#include <caf/send.hpp>

#include "actors/runtime/thread_sanitizer.hpp"

namespace troupe::actors {
namespace {

constexpr std::size_t many_clients = 64;
constexpr std::size_t messages_per_turn = 1024;

// Left alone, the kernel would queue megabytes of stale frames for a client that does not read.
constexpr net::SocketSet::Sizes client_sizes{.read = 16 << 10, .unsent_in_kernel = 32 << 10};
constexpr net::SocketSet::Sizes peer_sizes{.read = 2 << 20, .unsent_in_kernel = 512 << 10};

thread_local const Loop* loop_of_this_thread = nullptr;

}  // namespace

Loop::Loop(caf::actor_system& system, Metrics& metrics)
    : execution_unit(&system),
      metrics_(metrics),
      clients_(io_, client_sizes),
      peers_(io_, peer_sizes),
      pool_(&system),
      ticker_(metrics) {}

Loop::~Loop() {
  stop();
}

void Loop::start(const std::string& thread_name) {
  thread_ = std::thread([this] { run(); });
  pthread_setname_np(thread_.native_handle(), thread_name.c_str());
}

void Loop::stop() {
  io_.stop();
  if (thread_.joinable()) thread_.join();
}

void Loop::Pool::exec_later(caf::resumable* actor) {
  system().scheduler().enqueue(actor);
}

bool Loop::is_current() const {
  return loop_of_this_thread == this;
}

void Loop::exec_later(caf::resumable* actor) {
  if (is_current()) return ready_.push_back({static_cast<caf::scheduled_actor*>(actor)});
  {
    const std::lock_guard lock(mutex_);
    inbox_.push_back(actor);
  }
  if (wakes_for_actors_) wake();
}

void Loop::hand_over(caf::scheduled_actor& actor, caf::mailbox_element_ptr message,
                     Handler handler) {
  intrusive_ptr_add_ref(actor.ctrl());
  ready_.push_back({&actor, std::move(message), handler});
}

void Loop::wake() {
  std::unique_lock lock(mutex_);
  const Waiting waiting = std::exchange(waiting_, Waiting::no);
  lock.unlock();
  if (waiting == Waiting::on_signal) signal_.notify_one();
  if (waiting == Waiting::on_sockets) boost::asio::post(io_, [] {});
}

void Loop::run() {
  loop_of_this_thread = this;
  const auto keep_running = boost::asio::make_work_guard(io_);
  while (!io_.stopped()) {
    const bool is_for_peers_only = wait();
    io_.poll();
    peers_.poll();
    if (!is_for_peers_only) clients_.poll();
    take_inbox();
    run_actors();
    ticker_.run(Clock::now(), [this] { run_actors(); });
    end_turn();
  }
}

/// Returns true if the turn that follows is only for what other nodes have sent.
bool Loop::wait() {
  std::unique_lock lock(mutex_);
  if (turn_began_) worked_ += Clock::now() - *std::exchange(turn_began_, std::nullopt);
  const bool has_work = !inbox_.empty() || !unfinished_.empty() ||
                        ticker_.next_deadline().value_or(Clock::time_point::max()) <= Clock::now();
  if (has_work) {
    turn_began_ = Clock::now();
    return false;
  }
  bool is_for_peers_only = false;
  if (clients_.size() >= many_clients) {
    is_for_peers_only = sleep_to_next_beat(lock);
  } else {
    wait_on_sockets(lock);
  }
  waiting_ = Waiting::no;
  turn_began_ = rested_at_ = Clock::now();
  return is_for_peers_only;
}

// Waking for each input would cost more than handling it, so sockets are read once a phase. Frames
// from other nodes are also looked for in mid-phase, which halves their wait.
bool Loop::sleep_to_next_beat(std::unique_lock<std::mutex>& lock) {
  const auto now = Clock::now();
  const auto phase_ends = ticker_.next_deadline().value_or(Ticker::end_of_phase(now));
  const auto mid_phase = phase_ends - Ticker::phase_length / 2;
  const bool stops_short = peers_.size() > 0 && now < mid_phase;
  waiting_ = Waiting::on_signal;
  const bool is_woken = signal_.wait_until(lock, stops_short ? mid_phase : phase_ends,
                                           [this] { return !inbox_.empty(); });
  return stops_short && !is_woken && Clock::now() < phase_ends;
}

void Loop::wait_on_sockets(std::unique_lock<std::mutex>& lock) {
  waiting_ = Waiting::on_sockets;
  lock.unlock();
  clients_.wake_when_ready();
  peers_.wake_when_ready();
  const auto tick = ticker_.next_deadline();
  tick ? io_.run_one_until(*tick) : io_.run_one();
  lock.lock();
}

Loop::Effort Loop::effort(Clock::time_point now) const {
  const std::lock_guard lock(mutex_);
  const auto this_turn = std::max(now - turn_began_.value_or(now), Clock::duration());
  return {worked_ + this_turn, this_turn, turn_began_ ? now - rested_at_ : Clock::duration()};
}

void Loop::take_inbox() {
  {
    const std::lock_guard lock(mutex_);
    unfinished_.insert(unfinished_.end(), inbox_.begin(), inbox_.end());
    inbox_.clear();
  }
  for (caf::resumable* actor : unfinished_) exec_later(actor);
  unfinished_.clear();
}

void Loop::run_actors() {
  // The list grows as actors message each other.
  for (std::size_t next = 0; next < ready_.size();) run_task(std::move(ready_[next++]));
  ready_.clear();
}

void Loop::run_task(Task task) {
  caf::scheduled_actor& actor = *task.actor;
  if (task.message) {
    if (!actor.getf(caf::abstract_actor::is_terminated_flag))
      task.handler(actor, *task.message, &pool_);
  } else if (actor.resume(&pool_, messages_per_turn) == caf::resumable::resume_later) {
    return unfinished_.push_back(&actor);
  }
  thread_sanitizer::release(actor.ctrl());
  intrusive_ptr_release(actor.ctrl());
}

void Loop::end_turn() {
  while (!to_flush_.empty()) {
    for (const auto& actor : std::exchange(to_flush_, {})) caf::anon_send(actor, Flush{});
    run_actors();
  }
  progress_.send();
  peers_.flush();
  clients_.flush();
  const Traffic traffic = std::exchange(traffic_, {});
  metrics_.frames.Increment(static_cast<double>(traffic.frames));
  metrics_.bytes_sent.Increment(static_cast<double>(traffic.bytes_sent));
  metrics_.bytes_received.Increment(static_cast<double>(traffic.bytes_received));
}

}  // namespace troupe::actors
