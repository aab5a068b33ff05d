#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bots/answers.hpp"
#include "bots/clock.hpp"
#include "bots/dialer.hpp"
#include "bots/messages.hpp"
#include "bots/outbox.hpp"
#include "bots/udp_transport.hpp"
#include "room/kept_scenes.hpp"
#include "troupe/grid.hpp"
#include "troupe/wire.hpp"

namespace troupe::bots {

struct ClientOptions {
  /// Tried in turn, from the first. Those that the cluster names serve too.
  std::vector<Gateway> gateways;
  std::string guest;  ///< The account's name, unless there is a token.
  std::string token;
  /// Asks to be sent each large scene only once. The listener gets a `scene` each time all the
  /// same.
  bool keeps_scenes = true;

  TimeSpan ping_after = std::chrono::seconds(1);     ///< Of silence from the gateway.
  TimeSpan ping_timeout = std::chrono::seconds(3);   ///< Then it resumes elsewhere.
  TimeSpan login_timeout = std::chrono::seconds(5);  ///< For each dial, and each login or resume.
  TimeSpan udp_pause = std::chrono::seconds(30);     ///< On TCP, after UDP has fallen silent.
  TimeSpan patience = std::chrono::seconds(30);      ///< How long it keeps trying.
};

/// Why a connection or a login ended.
struct Ending {
  std::string reason;  ///< A goodbye's, or one of those below.
  std::string detail;  ///< For people.

  static constexpr const char* connection_lost = "connectionLost";
  static constexpr const char* unreachable = "unreachable";
  static constexpr const char* unreadable = "unreadable";
};

/// One login to a cluster, for rooms of any kind. It numbers, keeps and resends inputs, and when
/// a connection is lost it resumes on any gateway it knows. Inputs that a crash has undone are sent
/// again too. It lives on the thread of its loop.
class Client : private Dialer::Listener {
 public:
  /// The refusal of an input that was under way when its room fell back to an older checkpoint.
  static constexpr const char* rewound = "rewound";

  /// Its functions may call the client, but not destroy it.
  class Listener {
   public:
    /// Every message but those of another room or an older epoch, once the client has noted it.
    virtual void on_message(wire::ServerMessage::Reader message) = 0;
    /// The client will try to resume. A request that was not answered is forgotten.
    virtual void on_disconnect(const Ending& ending) = 0;
    /// The login is over, or could not be made.
    virtual void on_end(const Ending& ending) = 0;
    /// The player is seated again. It comes just before the acknowledgement that follows `joined`.
    virtual void on_recovery(const Recovery& /*recovery*/) {}
    /// The room has refused an input that had a result already. `on_message` does not get this.
    virtual void on_repeated_refusal(std::uint32_t /*input*/) {}
    /// The one result of a `send` or a `call`. It comes before `on_message` gets what caused it.
    virtual void on_answer(const Answer& /*answer*/) {}

   protected:
    ~Listener() = default;
  };

  /// Starts to log in.
  Client(boost::asio::io_context& loop, ClientOptions options, Listener& listener, Time now);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  virtual ~Client() = default;

  /// Pings, retries and sends what was held back. Call it about ten times a second.
  void update(Time now);

  /// Requests return the number that the answer will carry, or 0 unless `online()`.
  /// The server takes one of these at a time: wait until the client is not `busy()`.
  std::uint32_t list_rooms(std::uint64_t after = 0);
  std::uint32_t create(const std::string& name, const std::string& blueprint = {});
  std::uint32_t join(const std::string& name, const std::string& blueprint = {});
  std::uint32_t join(std::uint64_t room);
  std::uint32_t leave();
  /// The backend's ticket, for a room that needs one. It goes with each create and join until one
  /// succeeds.
  void set_ticket(std::string ticket) { ticket_ = std::move(ticket); }
  /// These two may be sent at any time.
  std::uint32_t ping();
  std::uint32_t resync();
  /// Asks a service, at any time. `on_answer` gets the result, which is `Answer::lost` if the
  /// connection ends first.
  std::uint32_t call(const std::string& address, const std::string& name, const Value& value = {});

  /// Inputs return their number, or 0 if the player is in no room or too many are waiting.
  /// `fill` writes the Input of the room's kind.
  std::uint32_t play(const std::function<void(capnp::AnyPointer::Builder)>& fill);
  std::uint32_t chat(const std::string& text);
  /// A message for the room's script. `on_answer` gets the result, which is `notInRoom` if the
  /// stay ends first.
  std::uint32_t send(const std::string& name, const Value& value = {});

  /// Closes the connection and resumes, as if it had broken.
  void reconnect() { lose_connection({Ending::connection_lost, "closed by the client"}); }

  bool online() const { return state_ == State::online; }
  bool is_on_udp() const { return is_on_udp_; }
  bool ended() const { return state_ == State::ended; }
  /// A request is unanswered, or the player is on its way into a room.
  bool busy() const { return pending_request_ != 0 || joined_follows_; }
  const std::string& account() const { return account_; }
  std::uint32_t player() const { return player_; }
  /// 0 outside a room. It stays while the client resumes.
  std::uint64_t room() const { return room_; }
  std::uint32_t epoch() const { return epoch_; }
  /// The length of a tick in the last room that it entered, without rounding.
  TimeSpan tick() const { return tick_; }
  /// The last one that it sent a login to.
  const Gateway& gateway() const { return gateway_; }
  std::size_t unacknowledged() const { return outbox_.size(); }
  std::uint64_t bytes_received() const { return bytes_received_; }

 private:
  enum class State : std::uint8_t { dialing, logging_in, online, ended };
  /// Inputs go out only when `seated`: the room's acknowledgement says where to go on from.
  enum class Seating : std::uint8_t { awaiting_joined, awaiting_ack, seated };

  // client_connection.cpp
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
  void learn(capnp::List<wire::Address>::Reader addresses);
  void lose_connection(const Ending& ending);
  bool gives_up(const Ending& ending);
  void end(const Ending& ending);
  void transmit(ByteSpan message);

  // client.cpp
  void receive(ByteSpan packed);
  void receive_kept_scene(wire::KeptScene::Reader scene);
  bool note(wire::ServerMessage::Reader message);
  bool on_joined(wire::Joined::Reader joined);
  void on_ack(std::uint32_t number);
  bool on_refusal(wire::ServerMessage::Reader message);
  void on_left(wire::Left::Reader left);
  bool on_answer(wire::ServerMessage::Reader message);
  void void_inputs(const char* refusal);
  bool is_current(wire::RoomData::Reader data) const;
  std::uint32_t ask(const MessageWriter& compose);
  std::uint32_t ask_alone(const MessageWriter& compose);
  std::uint32_t ask_to_enter(const MessageWriter& compose);
  std::uint32_t add_input(bool is_chat, const std::function<void(wire::Input::Builder)>& fill);
  void release_inputs();

  boost::asio::io_context& loop_;
  ClientOptions options_;
  Listener& listener_;

  State state_ = State::dialing;
  GatewayList gateways_;
  Dialer dialer_{loop_, gateways_, *this};
  Gateway gateway_;
  std::unique_ptr<Transport> transport_;
  std::unique_ptr<UdpTransport> offered_udp_;
  bool is_on_udp_ = false;
  Time udp_paused_until_;
  net::MessageSplitter splitter_;
  bool was_answered_ = false;  // A gateway has said something in this login.
  std::uint64_t bytes_received_ = 0;

  Time now_;
  Time state_since_;
  Time offline_since_;
  Time heard_at_;
  Time spoke_at_;
  std::optional<Time> pinged_at_;
  TimeSpan heartbeat_{};

  std::string account_;
  Bytes resume_secret_;
  std::string ticket_;
  std::uint32_t player_ = 0;
  std::uint32_t last_request_ = 0;
  std::uint32_t pending_request_ = 0;

  std::uint64_t room_ = 0;
  std::uint64_t last_left_ = 0;
  std::uint32_t epoch_ = 0;
  bool joined_follows_ = false;
  std::uint32_t rewound_epoch_ = 0;
  std::uint64_t stay_ = 0;
  Seating seating_ = Seating::awaiting_joined;
  TimeSpan tick_{};
  room::KeptScenes<room::SharedScene> kept_scenes_{wire::KEPT_SCENE_COUNT};
  room::SceneId scene_to_keep_ = 0;  // The id of the scene that comes next.
  Outbox outbox_;
  PendingAnswers answers_{[this](const Answer& answer) { listener_.on_answer(answer); }};
};

/// A scene's walls, in the form that the path finder takes.
inline grid::Map map_of(const room::Terrain& terrain) {
  const grid::Area bounds = terrain.bounds();
  grid::Map map(bounds);
  for (int y = bounds.min.y; y <= bounds.max.y; ++y) {
    for (int x = bounds.min.x; x <= bounds.max.x; ++x) {
      if (!terrain.is_floor({x, y})) map.set_wall({x, y});
    }
  }
  return map;
}

}  // namespace troupe::bots
