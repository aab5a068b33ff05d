#pragma once

#include <memory>
#include <optional>
#include <queue>
#include <string>

#include "bots/backoff.hpp"
#include "bots/visit.hpp"

namespace troupe::bots {

/// A simulated player. It logs in, enters its room and plays there. When its visit ends, it enters
/// again.
class Bot final : private Client::Listener {
 public:
  struct Options {
    ClientOptions login;
    const Group& group;
    std::string room;  ///< The name of the room to join or create.
    std::uint64_t seed;
    bool verify;
    std::string ticket;  ///< A bot with a ticket makes only one visit.
  };

  /// The times at which bots want to be woken, the earliest first. An entry is stale unless its
  /// time is the bot's `wake_at()`.
  using Wake = std::pair<Time, Bot*>;
  using WakeQueue = std::priority_queue<Wake, std::vector<Wake>, std::greater<>>;

  Bot(boost::asio::io_context& loop, Options options, RunStats& stats, WakeQueue& wakes);

  /// Does what is due, and queues the next wake-up unless the bot is done.
  void wake(Time now);
  Time wake_at() const { return wake_at_; }

  /// From now on, the bot only waits for its acknowledgements and then leaves.
  void stop() { is_stopping_ = true; }

  /// Ends the bot with an error, unless it is done already.
  void fail(const std::string& reason, const std::string& detail = {});

  bool has_played() const { return has_played_; }
  bool is_playing() const { return visit_ != nullptr; }
  /// Whether it is waiting for the answer to its leave, which combat can delay.
  bool is_leaving() const { return visit_ && client_ && client_->online() && client_->busy(); }
  /// Whether its last attempt to get in was refused as `busy`. It keeps trying.
  bool is_turned_away() const { return is_turned_away_; }
  /// Whether it has played at a `udp://` gateway without ever moving to UDP.
  bool lacks_udp() const { return has_played_ && wants_udp_ && !has_used_udp_; }
  bool is_done() const { return done_; }
  /// An explanation for people to read. It is empty unless the bot failed.
  const std::string& failure() const { return failure_; }

 private:
  void on_message(wire::ServerMessage::Reader message) override;
  void on_disconnect(const Ending& ending) override;
  void on_end(const Ending& ending) override;
  void on_recovery(const Recovery& recovery) override;
  void on_repeated_refusal(std::uint32_t input) override;
  void on_answer(const Answer& answer) override;
  void on_joined(wire::Joined::Reader joined);
  void on_left(const std::string& why);
  void on_refusal(wire::ServerMessage::Reader message);
  void on_busy();

  void wake_by(Time time);
  Time play(Time now);
  void enter(Time now);
  void count_bytes();

  boost::asio::io_context& loop_;
  Options options_;
  RunStats& stats_;
  WakeQueue& wakes_;
  Time wake_at_ = Time::max();
  Random random_;
  std::optional<Client> client_;
  std::unique_ptr<Visit> visit_;
  std::uint64_t counted_bytes_ = 0;
  std::optional<Time> outside_since_;
  Time next_request_at_;
  std::uint32_t entry_request_ = 0;
  Backoff backoff_;
  std::string last_refusal_;
  std::string failure_;
  bool resuming_ = false;
  bool needs_new_login_ = false;
  bool has_played_ = false;
  bool wants_udp_ = false;
  bool has_used_udp_ = false;
  bool is_turned_away_ = false;
  bool is_stopping_ = false;
  bool done_ = false;
};

}  // namespace troupe::bots
