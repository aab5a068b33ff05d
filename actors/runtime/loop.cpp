#include "actors/runtime/loop.hpp"

#include <pthread.h>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <caf/actor_system.hpp>
#include <caf/resumable.hpp>
#include <caf/scheduler/abstract_coordinator.hpp>

namespace troupe::actors {
namespace {

constexpr int many_sessions = 64;
constexpr std::size_t messages_per_turn = 1024;

thread_local const Loop* loop_of_this_thread = nullptr;

}  // namespace

Loop::Loop(caf::actor_system& system, Metrics& metrics)
    : execution_unit(&system), pool_(&system), ticker_(metrics) {}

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

void Loop::exec_later(caf::resumable* actor) {
  if (loop_of_this_thread == this) return ready_.push_back(actor);
  std::unique_lock lock(mutex_);
  inbox_.push_back(actor);
  const Waiting waiting = std::exchange(waiting_, Waiting::no);
  lock.unlock();
  if (waiting == Waiting::on_signal) signal_.notify_one();
  if (waiting == Waiting::on_sockets) boost::asio::post(io_, [] {});
}

void Loop::run() {
  loop_of_this_thread = this;
  const auto keep_running = boost::asio::make_work_guard(io_);
  while (!io_.stopped()) {
    wait();
    io_.poll();
    run_actors();
    ticker_.run(Clock::now());
    run_actors();
  }
}

void Loop::wait() {
  const auto tick = ticker_.next_deadline();
  std::unique_lock lock(mutex_);
  if (turn_began_) worked_ += Clock::now() - *std::exchange(turn_began_, std::nullopt);

  if (!inbox_.empty() || !unfinished_.empty()) {
    // There is work already.
  } else if (sessions_ >= many_sessions) {
    waiting_ = Waiting::on_signal;
    signal_.wait_until(lock, tick.value_or(Clock::now() + Ticker::phase_length),
                       [this] { return !inbox_.empty(); });
  } else {
    waiting_ = Waiting::on_sockets;
    lock.unlock();
    tick ? io_.run_one_until(*tick) : io_.run_one();
    lock.lock();
  }
  waiting_ = Waiting::no;
  turn_began_ = Clock::now();
}

Loop::Effort Loop::effort(Clock::time_point now) const {
  const std::lock_guard lock(mutex_);
  const auto this_turn = std::max(now - turn_began_.value_or(now), Clock::duration());
  return {worked_ + this_turn, this_turn};
}

void Loop::run_actors() {
  ready_.insert(ready_.end(), unfinished_.begin(), unfinished_.end());
  unfinished_.clear();
  {
    const std::lock_guard lock(mutex_);
    ready_.insert(ready_.end(), inbox_.begin(), inbox_.end());
    inbox_.clear();
  }
  // The list grows as actors message each other.
  for (std::size_t i = 0; i < ready_.size(); ++i) {  // NOLINT(modernize-loop-convert)
    caf::resumable* const actor = ready_[i];
    if (actor->resume(&pool_, messages_per_turn) == caf::resumable::resume_later) {
      unfinished_.push_back(actor);
    } else {
      intrusive_ptr_release(actor);
    }
  }
  ready_.clear();
}

}  // namespace troupe::actors
