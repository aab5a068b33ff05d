#pragma once

#include <boost/asio/io_context.hpp>
#include <caf/execution_unit.hpp>
#include <caf/mailbox_element.hpp>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "actors/runtime/ticker.hpp"
#include "net/tcp_transport.hpp"

namespace troupe::actors {

/// One thread that serves an Asio context and runs the actors that live on it. A message between
/// two of them, or a socket's bytes to its actor, then costs no lock and no wake-up.
class Loop final : public caf::execution_unit {
 public:
  Loop(caf::actor_system& system, Metrics& metrics);
  ~Loop() override;

  void start(const std::string& thread_name);
  void stop();

  /// Any thread may call this.
  void exec_later(caf::resumable* actor) override;

  /// For a message from this loop's thread to one of its actors whose mailbox is empty. It keeps
  /// its place in the loop's order, and is handled without the mailbox's atomic queues.
  void hand_over(caf::scheduled_actor& actor, caf::mailbox_element_ptr message);

  bool is_current() const;

  /// From now on, an actor that another thread makes ready waits for the loop's next turn, or
  /// for wake(). Call it before start().
  void wake_only_on_request() { wakes_for_actors_ = false; }
  void wake();

  net::SendBatch& sends() { return sends_; }
  boost::asio::io_context& io() { return io_; }
  Ticker& ticker() { return ticker_; }

  /// With many sessions, the loop reads their sockets once a phase and not for each input.
  void count_session(int change) { sessions_ += change; }

  struct Effort {
    Clock::duration total{};
    Clock::duration this_turn{};
  };

  /// How long it has worked and not waited. Any thread may call this.
  Effort effort(Clock::time_point now) const;

  /// Scratch space, for use within one handler.
  Bytes& scratch() { return scratch_; }

 private:
  /// What the loop's actors pass to those they message, so that CAF's own stay on CAF's threads.
  struct Pool final : caf::execution_unit {
    using execution_unit::execution_unit;
    void exec_later(caf::resumable* actor) override;
  };

  enum class Waiting : std::uint8_t { no, on_sockets, on_signal };

  /// An actor to resume, or if there is a message, to give just that. It holds a reference.
  struct Task {
    caf::scheduled_actor* actor = nullptr;
    caf::mailbox_element_ptr message;
  };

  void run();
  void wait();
  void run_actors();
  void run_task(Task task);

  boost::asio::io_context io_{1};
  Pool pool_;
  Ticker ticker_;
  Bytes scratch_;
  int sessions_ = 0;
  bool wakes_for_actors_ = true;
  net::SendBatch sends_;
  std::vector<Task> ready_;
  std::vector<caf::resumable*> unfinished_;

  mutable std::mutex mutex_;
  std::condition_variable signal_;
  std::vector<caf::resumable*> inbox_;
  Waiting waiting_ = Waiting::no;
  Clock::duration worked_{};
  std::optional<Clock::time_point> turn_began_;

  std::thread thread_;
};

}  // namespace troupe::actors
