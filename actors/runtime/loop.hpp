#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "actors/runtime/caf_internals.hpp"
#include "actors/runtime/progress_batch.hpp"
#include "actors/runtime/ticker.hpp"
#include "net/socket_set.hpp"
#include "net/udp/server.hpp"

namespace troupe::actors {

/// One thread that serves sockets and timers, and runs the actors that live on it. A message
/// between two of them, or a socket's bytes to its actor, then costs no lock and no wake-up.
///
/// The loop works in turns. In each it reads its sockets, runs the actors that have messages, runs
/// the ticks that are due, and writes what all of that has produced. The game comes first: the
/// handshakes of new connections get only the time that is left before the next tick.
class Loop final : public Executor {
 public:
  /// The clients' traffic in this turn. It is added to the metrics once a turn, because that costs
  /// a lock.
  struct Traffic {
    std::size_t frames = 0;
    std::size_t bytes_sent = 0;
    std::size_t bytes_received = 0;
  };

  /// How much the loop has been working.
  struct Activity {
    /// The total time spent on inputs, ticks and frames. Handshakes, logins and joins are left out,
    /// because a burst of them says nothing about how many players the loop can hold.
    Clock::duration game_time{};
    Clock::duration this_turn{};   ///< How long the current turn has lasted.
    Clock::duration since_idle{};  ///< How long ago the loop last had nothing to do.
    bool has_handshakes_left = false;
  };

  Loop(caf::actor_system& system, Metrics& metrics);
  ~Loop() override;

  void start(const std::string& thread_name);
  void stop();
  bool is_current() const override;

  // Any thread may call these three.
  void post(Job job) override;
  void wake();
  Activity activity(Clock::time_point now) const;

  /// Sends the actor a Flush once this turn has nothing else to do.
  void flush_later(Accepting<Flush> actor) { to_flush_.push_back(std::move(actor)); }

  /// From now on, a message from another thread does not wake the loop. It waits for the loop's
  /// next turn, or for wake(). Call this before start().
  void wake_only_on_request() { wakes_for_actors_ = false; }

  boost::asio::io_context& io() { return io_; }
  net::SocketSet& clients() { return clients_; }
  net::udp::Server& udp_clients() { return udp_clients_; }
  net::SocketSet& peers() { return peers_; }
  Ticker& ticker() { return ticker_; }
  ProgressBatch& progress() { return progress_; }
  Traffic& traffic() { return traffic_; }

  /// Scratch space, for use within one handler.
  Bytes& scratch() { return scratch_; }

 private:
  /// What the thread is blocked on. wake() needs to know that.
  enum class Waiting : std::uint8_t { no, on_sockets, on_signal };

  /// The jobs that other threads have posted.
  struct PostedJobs {
    std::vector<Job> from_game_loops;  ///< Their time counts as game time.
    std::vector<Job> other;            ///< Such as new sessions, and answers to logins and joins.

    bool empty() const { return from_game_loops.empty() && other.empty(); }
  };

  void run_turns();
  bool wait();
  bool reads_in_batches(Clock::time_point now);
  Clock::time_point next_wake_up(Clock::time_point now) const;
  bool sleep_until_next_read(std::unique_lock<std::mutex>& lock);
  void wait_on_sockets(std::unique_lock<std::mutex>& lock);
  std::size_t client_count() const { return clients_.size() + udp_clients_.size(); }
  bool is_running_games() const;
  void count_as_game_time(bool is_game);
  void run_posted_jobs();
  void run_actors();
  void serve_handshakes();
  void drain_udp();
  void flush_clients();
  void end_turn();

  Metrics& metrics_;
  boost::asio::io_context io_{1};
  net::SocketSet clients_;
  net::udp::Server udp_clients_{io_};
  net::SocketSet peers_;
  Ticker ticker_;
  /// It ends a wait on the sockets for a tick. A plain timeout would round up to milliseconds.
  boost::asio::steady_timer tick_timer_{io_};
  bool is_tick_timer_set_ = false;

  // How many sockets had something to read, in the current period and in the one before.
  Clock::time_point reads_counted_since_;
  std::size_t reads_ = 0;
  std::size_t earlier_reads_ = 0;

  ProgressBatch progress_;
  Traffic traffic_;
  Bytes scratch_;
  bool wakes_for_actors_ = true;
  std::vector<Job> ready_;
  std::vector<Job> unfinished_;  ///< Actors that had more messages than one turn takes.
  std::vector<Accepting<Flush>> to_flush_;

  // Other threads use the members from here on, under this mutex.
  mutable std::mutex mutex_;
  std::condition_variable signal_;
  PostedJobs posted_;
  Waiting waiting_ = Waiting::no;
  Clock::duration game_time_{};
  std::optional<Clock::time_point> game_time_since_;
  std::optional<Clock::time_point> turn_began_;
  Clock::time_point idle_at_;
  bool has_handshakes_left_ = false;

  std::thread thread_;
};

}  // namespace troupe::actors
