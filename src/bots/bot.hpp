#pragma once

#include <memory>
#include <optional>
#include <string>

#include "bots/stay.hpp"

namespace troupe::bots {

/// A simulated player: it logs in, gets into its room, plays there, and does so again if the stay
/// ends.
class Bot final : private Client::Listener {
 public:
  struct Role {
    ClientOptions login;
    const Group& group;
    std::string room;  ///< The name to join or create.
    std::uint64_t seed;
    bool verify;
    std::string ticket;  ///< If any, it has one stay.
  };

  Bot(boost::asio::io_context& loop, Role role, Tally& tally);

  /// Does what is due, and returns when to call it again.
  Time wake(Time now);

  /// From now on it only waits for its acknowledgements, and leaves.
  void retire() { retiring_ = true; }

  /// Ends it as a failure, unless it is done.
  void fail(const std::string& reason, const std::string& detail = {});

  bool has_played() const { return has_played_; }
  bool is_playing() const { return stay_ != nullptr; }
  /// The last word that it had on getting in was `busy`. It keeps trying.
  bool is_turned_away() const { return is_turned_away_; }
  bool is_done() const { return done_; }
  /// For people. Empty unless it failed.
  const std::string& failure() const { return failure_; }

 private:
  void on_message(wire::ServerMessage::Reader message) override;
  void on_disconnect(const Ending& ending) override;
  void on_end(const Ending& ending) override;
  void on_joined(wire::Joined::Reader joined);
  void on_left(const std::string& why);
  void on_refusal(wire::ServerMessage::Reader message);
  void on_busy();

  Time play(Time now);
  void enter(Time now);
  void count_bytes();

  boost::asio::io_context& loop_;
  Role role_;
  Tally& tally_;
  Random random_;
  std::optional<Client> client_;
  std::unique_ptr<Stay> stay_;
  std::uint64_t counted_bytes_ = 0;
  std::optional<Time> outside_since_;
  Time next_request_at_;
  Backoff backoff_;
  std::string last_refusal_;
  std::string failure_;
  bool resuming_ = false;
  bool login_is_spent_ = false;
  bool has_played_ = false;
  bool is_turned_away_ = false;
  bool retiring_ = false;
  bool done_ = false;
};

}  // namespace troupe::bots
