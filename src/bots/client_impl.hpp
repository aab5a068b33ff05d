#pragma once

#include <memory>
#include <optional>
#include <string>

#include "bots/dialer.hpp"
#include "bots/messages.hpp"
#include "bots/outbox.hpp"
#include "bots/pending_answers.hpp"
#include "bots/udp_transport.hpp"
#include "room/kept_scenes.hpp"
#include "troupe/client.hpp"

namespace troupe::bots {

/// The state behind a Client. client_connection.cpp keeps the login connected, and client_room.cpp
/// handles the requests, the inputs and the room's messages.
class Client::Impl final : private Dialer::Listener {
 public:
  Impl(boost::asio::io_context& loop, ClientOptions options, Client::Listener& listener, Time now);

 private:
  friend class Client;

  enum class State : std::uint8_t {
    dialing,     ///< No connection has the login.
    logging_in,  ///< The login or resume was sent, and has no answer yet.
    online,      ///< The node has sent its `welcome`.
    ended,       ///< The login is over.
  };

  enum class RoomState : std::uint8_t {
    awaiting_joined,  ///< The player is in no room, or the connection is new.
    awaiting_ack,     ///< The `ack` after `joined` will tell which inputs the room still needs.
    ready,            ///< Inputs may be sent.
  };

  bool is_online() const { return state_ == State::online; }

  // client_connection.cpp
  void update(Time now);
  void connect_if_due();
  void log_in(Dialer::Opened connection);
  void keep_alive();
  void on_open() override;
  void on_failed_dial(const Gateway& gateway, const std::string& cause) override;
  void on_bytes(ByteSpan bytes) override;
  void on_closed(const std::string& cause) override;
  void on_welcome(wire::Welcome::Reader welcome);
  void try_udp(wire::UdpOffer::Reader offer);
  void move_to_udp();
  void close_transports();
  void on_goodbye(wire::Goodbye::Reader goodbye);
  void learn_gateways(capnp::List<wire::Address>::Reader addresses);
  void lose_connection(const Ending& ending);
  bool end_if_out_of_patience(const Ending& ending);
  void end(const Ending& ending);
  void transmit(ByteSpan message);

  // client_room.cpp
  std::uint32_t send_request(const MessageWriter& write);
  /// For the requests of which the server takes one at a time.
  std::uint32_t send_exclusive_request(const MessageWriter& write);
  std::uint32_t send_entry_request(const MessageWriter& write);
  std::uint32_t add_input(Outbox::InputType type,
                          const std::function<void(wire::Input::Builder)>& fill);
  void send_due_inputs();
  void discard_inputs(const char* refusal);
  void receive(ByteSpan packed);
  void receive_kept_scene(wire::KeptScene::Reader scene);
  bool is_current(wire::RoomData::Reader data) const;
  void on_ack(std::uint32_t number);
  void on_left(wire::Left::Reader left);
  // These four return whether the listener should get the message.
  bool handle(wire::ServerMessage::Reader message);
  bool on_joined(wire::Joined::Reader joined);
  bool on_refusal(wire::ServerMessage::Reader message);
  bool on_answer(wire::ServerMessage::Reader message);

  boost::asio::io_context& loop_;
  ClientOptions options_;
  Client::Listener& listener_;

  // The connection.
  State state_ = State::dialing;
  GatewayList gateways_;
  Dialer dialer_{loop_, gateways_, *this};
  Gateway gateway_;
  std::unique_ptr<Transport> transport_;
  std::unique_ptr<UdpTransport> offered_udp_;
  bool is_on_udp_ = false;
  Time udp_paused_until_;
  net::MessageSplitter splitter_;
  bool was_answered_ = false;  ///< Some gateway has sent something during this login.
  std::uint64_t bytes_received_ = 0;

  // The timeouts. `now_` is the time of the last update().
  Time now_;
  Time login_sent_at_;
  Time offline_since_;
  Time received_at_;
  Time sent_at_;
  std::optional<Time> pinged_at_;
  TimeSpan heartbeat_{};

  // The login.
  std::string account_;
  Bytes resume_secret_;
  std::string ticket_;
  std::uint32_t player_ = 0;
  std::uint32_t last_request_ = 0;
  std::uint32_t exclusive_request_ = 0;  ///< The one that has no answer yet, or 0.

  // The room.
  std::uint64_t room_ = 0;
  std::uint64_t last_left_room_ = 0;
  std::uint32_t epoch_ = 0;
  bool expects_joined_ = false;  ///< After a portal, or a `welcome` that names a room.
  std::uint32_t rewound_epoch_ = 0;
  std::uint64_t visit_ = 0;
  RoomState room_state_ = RoomState::awaiting_joined;
  TimeSpan tick_{};
  room::KeptScenes<room::SharedScene> kept_scenes_{wire::KEPT_SCENE_COUNT};
  room::SceneId scene_to_keep_ = 0;  ///< The id under which to keep the next scene, or 0.
  Outbox outbox_;
  PendingAnswers answers_{[this](const Answer& answer) { listener_.on_answer(answer); }};
};

}  // namespace troupe::bots
