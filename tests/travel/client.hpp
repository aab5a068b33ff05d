#pragma once

#include "travel/session.hpp"

namespace troupe::simulation {

/// A player who acts at random while there are faults, and who knows what it was promised.
class Client {
 public:
  using Travel = actors::Travel;

  /// Without a tail it is a client of release 0.1.0, and forgets an input once it is acknowledged.
  Client(Cluster& cluster, std::string account, bool keeps_tail)
      : account(std::move(account)), cluster_(cluster), keeps_tail_(keeps_tail) {}

  void start();
  void reconnect();

  /// Closes the connection for good, without leaving.
  void quit();

  bool is_on(const Session& session) const { return session_ == &session; }
  void on_welcome(std::int64_t login);
  void on(const Travel::SendJoined& joined);
  void on(const Travel::SendLeft& left);
  void on_ack(room::InputNumber ack);
  void on_answer(std::uint32_t request);

  /// Fails unless the avatar has each promised input of this visit, up to the seat's last input.
  void check_counted(const room::Seat& seat, const Tally& tally, room::Epoch rewound_epoch) const;

  /// Null if each request is answered, each input has counted, and the client, its session, the
  /// database and the room agree on where the player is.
  const char* why_not_at_rest();

  const std::string account;

 private:
  struct Input {
    InputId id = 0;
    Action action{};
    std::int64_t login = 0;
    std::int64_t visit = 0;
    room::InputNumber number = 0;
    room::Epoch epoch = 0;  ///< When it was made.
    bool is_excused = false;
  };

  void act();
  void play(Action action);
  void send(const Input& input);
  void ask(const std::function<Travel::Event(std::uint32_t request)>& make);
  void join(store::Destination destination);
  void hang_up();
  bool is_current(const Input& input) const {
    return input.login == login_ && input.visit == visit_;
  }

  Cluster& cluster_;
  bool keeps_tail_;
  bool has_quit_ = false;
  Session* session_ = nullptr;
  bool is_online_ = false;
  std::int64_t login_ = 0;  ///< 0 until it has a login to resume.
  std::set<std::uint32_t> open_requests_;
  std::uint32_t last_request_ = 0;

  RoomId room_ = 0;
  RoomId last_left_ = 0;
  std::int64_t visit_ = 0;
  room::Epoch epoch_ = 0;
  room::Epoch rewound_epoch_ = 0;
  bool awaits_first_ack_ = false;
  bool may_play_ = false;

  std::vector<Input> inputs_;  ///< All that it ever made.
  room::InputNumber last_number_ = 0;
  room::InputNumber acknowledged_ = 0;
};

}  // namespace troupe::simulation
