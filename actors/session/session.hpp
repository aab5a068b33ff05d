#pragma once

#include <memory>
#include <optional>
#include <string>

#include "actors/runtime/fast_polling.hpp"
#include "actors/runtime/loop_actor.hpp"
#include "actors/session/client_writer.hpp"
#include "actors/session/limits.hpp"
#include "actors/session/requests.hpp"
#include "actors/session/travel.hpp"
#include "actors/session/udp_switch.hpp"
#include "net/message_splitter.hpp"

namespace troupe::actors {

/// The actor of one client's connection. It reads the client's requests (session_requests.cpp) and
/// writes to the client what other actors send it (session.cpp). Where the player goes is decided
/// by its Travel.
class Session final : public LoopActor<Session, SessionActor>, private net::Transport::Listener {
 public:
  Session(caf::actor_config& config, Loop& loop, const Context& node,
          std::shared_ptr<net::Transport> transport);

  void start();

  void on(LoginReply& reply);
  void on(const DeliverFrame& frame);
  void on(const ListRoomsReply& reply);
  void on(const CallReply& reply);
  void on(const SendToClient& message);
  void on(Mute mute);
  void on(const Disconnect& message) { disconnect(message); }
  void on(Alarm);

  // These are events of the player's Travel.
  void on(ReserveReply& reply) { step_travel(std::move(reply)); }
  void on(LocateReply& reply) { step_travel(std::move(reply)); }
  void on(const FindRoomReply& reply) { step_travel(reply); }
  void on(Attached& attached) { step_travel(std::move(attached)); }
  void on(const Detached& detached) { step_travel(detached); }
  void on(PortalReached& portal) { step_travel(std::move(portal)); }
  void on(SeatAssigned assigned) { step_travel(assigned); }

 private:
  /// A session goes through these in order, and can go to `closed` from any of them.
  enum class State : std::uint8_t {
    /// The client has connected, and has not sent its login yet.
    connected,
    /// The login has been read. It is passed on once the session has read all else that has
    /// arrived, because the client may have given up and logged in on another node meanwhile. This
    /// login would then replace that newer one.
    login_read,
    /// The session waits for admission and the database to answer the login.
    logging_in,
    /// The client has been welcomed. Only in this state does the session have a Travel.
    logged_in,
    /// The connection has ended. The actor quits at its next Alarm.
    closed,
  };

  /// What the session keeps of a login until it is answered.
  struct PendingLogin {
    std::uint32_t request = 0;
    store::Credentials credentials;
    Bytes resume_secret;
    RoomId client_room = 0;  ///< The room that a resuming client says it is in.
    bool wants_udp = false;
    Clock::time_point read_at = Clock::now();
  };

  // What comes from the client. These are in session_requests.cpp.
  void on_address(const boost::asio::ip::address& client) override;
  void on_bytes(ByteSpan bytes) override;
  void on_closed() override { close(); }
  void read_request(ByteSpan message, Clock::time_point now);
  void serve(std::uint32_t id, request::Login& login);
  void serve(std::uint32_t id, request::Input& input);
  void serve(std::uint32_t id, store::Destination& destination);
  void serve(std::uint32_t id, request::Leave);
  void serve(std::uint32_t id, request::ListRooms list);
  void serve(std::uint32_t id, request::Resync);
  void serve(std::uint32_t id, request::Call& call);
  void serve(std::uint32_t id, request::MovedToUdp);
  void serve(std::uint32_t id, request::Ping);
  void check_chat(room::ChatInput& chat);

  bool is_logged_in() const { return state_ == State::logged_in; }
  void step_travel(Travel::Event event);
  void perform(Travel::Action& action);

  /// Notes whether the client has too much left to read. Such a client is behind: it gets no frames
  /// until it has read everything, and then it gets a new snapshot.
  void check_backlog();

  void check_deadlines();
  Clock::time_point silence_deadline() const;
  void set_alarm();

  /// Says goodbye to the client, and then closes.
  void disconnect(const Disconnect& message);
  void disconnect(const char* reason, std::string detail);
  void close();

  State state_ = State::connected;
  bool is_on_udp_ = false;
  std::optional<FastPolling> fast_polling_;
  ClientWriter client_;
  boost::asio::ip::address address_;
  net::MessageSplitter splitter_;
  Limits limits_;
  AlarmClock alarm_;
  Clock::time_point last_heard_ = Clock::now();
  std::optional<Clock::time_point> behind_since_;
  std::optional<std::uint32_t> list_request_;  ///< The client's number for an open `listRooms`.

  std::unique_ptr<PendingLogin> pending_login_;
  std::unique_ptr<UdpSwitch> udp_switch_;  ///< From the offer of UDP until the client uses it.
  RoomHandle room_;                        ///< Set while the Travel is `playing`.
  std::optional<Travel> travel_;
};

}  // namespace troupe::actors
