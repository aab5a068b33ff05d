#include "actors/runtime/loop.hpp"

#include <pthread.h>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <caf/actor_system.hpp>
#include <caf/scheduled_actor.hpp>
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

void Loop::hand_over(caf::scheduled_actor& actor, caf::mailbox_element_ptr message) {
  intrusive_ptr_add_ref(actor.ctrl());
  ready_.push_back({&actor, std::move(message)});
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
  {
    const std::lock_guard lock(mutex_);
    unfinished_.insert(unfinished_.end(), inbox_.begin(), inbox_.end());
    inbox_.clear();
  }
  for (caf::resumable* actor : unfinished_) exec_later(actor);
  unfinished_.clear();

  // The list grows as actors message each other.
  for (std::size_t next = 0; next < ready_.size();) run_task(std::move(ready_[next++]));
  ready_.clear();
  sends_.flush();
}

void Loop::run_task(Task task) {
  caf::scheduled_actor& actor = *task.actor;
  if (task.message) {
    if (!actor.getf(caf::abstract_actor::is_terminated_flag)) actor.activate(&pool_, *task.message);
  } else if (actor.resume(&pool_, messages_per_turn) == caf::resumable::resume_later) {
    return unfinished_.push_back(&actor);
  }
  intrusive_ptr_release(actor.ctrl());
}

}  // namespace troupe::actors
