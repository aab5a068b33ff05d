#pragma once

#include <boost/asio/io_context.hpp>
#include <caf/execution_unit.hpp>
#include <caf/mailbox_element.hpp>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "actors/runtime/progress_batch.hpp"
#include "actors/runtime/ticker.hpp"
#include "net/socket_set.hpp"

namespace troupe::actors {

/// One thread that serves sockets and timers, and runs the actors that live on it. A message
/// between two of them, or a socket's bytes to its actor, then costs no lock and no wake-up.
class Loop final : public caf::execution_unit {
 public:
  /// Makes an actor handle one message.
  using Handler = void (*)(caf::scheduled_actor&, caf::mailbox_element&, caf::execution_unit*);

  /// The clients' traffic of this turn. Adding each frame to the metrics would cost a lock.
  struct Traffic {
    std::size_t frames = 0;
    std::size_t bytes_sent = 0;
    std::size_t bytes_received = 0;
  };

  /// How long the loop has worked and not waited.
  struct Effort {
    Clock::duration total{};
    Clock::duration this_turn{};
    Clock::duration since_rest{};  ///< Since it last had time to spare.
  };

  Loop(caf::actor_system& system, Metrics& metrics);
  ~Loop() override;

  void start(const std::string& thread_name);
  void stop();
  bool is_current() const;

  /// Any thread may call these three.
  void exec_later(caf::resumable* actor) override;
  void wake();
  Effort effort(Clock::time_point now) const;

  /// For a message from this loop's thread to one of its actors whose mailbox is empty. It keeps
  /// its place in the loop's order, and is handled without the mailbox's atomic queues.
  void hand_over(caf::scheduled_actor& actor, caf::mailbox_element_ptr message, Handler handler);

  /// Sends the actor a Flush once this turn has nothing else to do.
  void flush_later(Accepting<Flush> actor) { to_flush_.push_back(std::move(actor)); }

  /// From now on, an actor that another thread makes ready waits for the loop's next turn, or
  /// for wake(). Call it before start().
  void wake_only_on_request() { wakes_for_actors_ = false; }

  boost::asio::io_context& io() { return io_; }
  net::SocketSet& clients() { return clients_; }
  net::SocketSet& peers() { return peers_; }
  Ticker& ticker() { return ticker_; }
  ProgressBatch& progress() { return progress_; }
  Traffic& traffic() { return traffic_; }

  /// Scratch space, for use within one handler.
  Bytes& scratch() { return scratch_; }

 private:
  /// What the loop's actors pass to those they message, so that any others stay on CAF's threads.
  struct Pool final : caf::execution_unit {
    using execution_unit::execution_unit;
    void exec_later(caf::resumable* actor) override;
  };

  enum class Waiting : std::uint8_t { no, on_sockets, on_signal };

  /// An actor to resume, or if there is a message, to give just that. It holds a reference.
  struct Task {
    caf::scheduled_actor* actor = nullptr;
    caf::mailbox_element_ptr message;
    Handler handler = nullptr;
  };

  void run();
  bool wait();
  bool sleep_to_next_beat(std::unique_lock<std::mutex>& lock);
  void wait_on_sockets(std::unique_lock<std::mutex>& lock);
  void take_inbox();
  void run_actors();
  void run_task(Task task);
  void end_turn();

  Metrics& metrics_;
  boost::asio::io_context io_{1};
  net::SocketSet clients_;
  net::SocketSet peers_;
  Pool pool_;
  Ticker ticker_;
  ProgressBatch progress_;
  Traffic traffic_;
  Bytes scratch_;
  bool wakes_for_actors_ = true;
  std::vector<Task> ready_;
  std::vector<caf::resumable*> unfinished_;
  std::vector<Accepting<Flush>> to_flush_;

  mutable std::mutex mutex_;
  std::condition_variable signal_;
  std::vector<caf::resumable*> inbox_;
  Waiting waiting_ = Waiting::no;
  Clock::duration worked_{};
  std::optional<Clock::time_point> turn_began_;
  Clock::time_point rested_at_;

  std::thread thread_;
};

}  // namespace troupe::actors
