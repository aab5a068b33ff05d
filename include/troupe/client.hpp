#pragma once

// The C++ client, for bots and tests. It plays rooms of any kind.
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "schema/protocol.capnp.h"
#include "troupe/grid.hpp"
#include "troupe/value.hpp"
#include "troupe/wire.hpp"

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming)
namespace ssl {
class context;  // NOLINT(readability-identifier-naming)
}
}  // namespace boost::asio

namespace troupe::bots {

using Clock = std::chrono::steady_clock;
using Time = Clock::time_point;
using TimeSpan = Clock::duration;

/// The certificate authorities that a client trusts.
using TrustStore = std::shared_ptr<boost::asio::ssl::context>;

/// Loads the authorities in a PEM file, or the system's if no file is given. Throws
/// std::invalid_argument if they cannot be read.
TrustStore load_trust_store(const std::string& file = {});

/// The transport to a gateway. With `udp`, a client logs in over TLS and then moves to UDP.
enum class Scheme : std::uint8_t { tcp, websocket, udp };

/// The address of a node to which a client can connect.
struct Gateway {
  std::string host;
  std::uint16_t port = 0;
  Scheme scheme = Scheme::tcp;
  TrustStore tls;  ///< Null for a connection without TLS.

  friend bool operator==(const Gateway&, const Gateway&) = default;
};

/// Reads a list of addresses, separated by commas. Each is `HOST:PORT`, alone or after `tls://`,
/// `udp://`, `ws://` or `wss://`. An IPv6 host is in brackets. `authorities` is passed to
/// load_trust_store(). Throws std::invalid_argument.
std::vector<Gateway> parse_gateways(const std::string& list, const std::string& authorities = {});

/// Returns the address in the form that parse_gateways() reads.
std::string to_string(const Gateway& gateway);

/// Where and as whom a client logs in, and how long it waits.
struct ClientOptions {
  /// They are tried in turn, from the first. A resume also uses those that the cluster names.
  std::vector<Gateway> gateways;
  std::string guest;  ///< The account's name. It is used only if there is no token.
  std::string token;  ///< A login token.
  /// Asks the node to send each large scene only once. The listener still gets every `scene`.
  bool keeps_scenes = true;

  /// The client pings a gateway that has been silent for this long.
  TimeSpan ping_after = std::chrono::seconds(1);
  /// If a ping has no answer in this time, the client resumes on another connection.
  TimeSpan ping_timeout = std::chrono::seconds(3);
  /// The time limit for each attempt to connect, and for each login or resume.
  TimeSpan login_timeout = std::chrono::seconds(5);
  /// After UDP has stopped working, the client uses TLS for this long before it tries UDP again.
  TimeSpan udp_pause = std::chrono::seconds(30);
  /// How long the client keeps trying to log in or resume.
  TimeSpan patience = std::chrono::seconds(30);
};

/// Why a connection or a login ended.
struct Ending {
  std::string reason;  ///< The reason in the node's `goodbye`, or one of those below.
  std::string detail;  ///< An explanation for people to read.

  /// The connection broke, or the gateway stopped answering.
  static constexpr const char* connection_lost = "connectionLost";
  /// No gateway answered the first login.
  static constexpr const char* unreachable = "unreachable";
  /// The gateway sent something that is not a message.
  static constexpr const char* unreadable = "unreadable";
};

/// The result of a message to the room's script, or of a call to a service.
struct Answer {
  /// The refusal of a message or a call that may have run, but whose answer will never come.
  static constexpr const char* lost = "answerLost";

  std::uint32_t input = 0;    ///< What `Client::send` returned, or 0 for a call.
  std::uint32_t request = 0;  ///< What `Client::call` returned, or 0 for a message.
  Value value;
  std::string refusal;  ///< Empty unless the game or the server refused it.
};

/// What a `joined` means for the inputs that were sent before it. Inputs are named by their
/// sequence numbers.
struct Recovery {
  /// These were acknowledged, but a crash undid them. They are sent again.
  std::vector<std::uint32_t> repeated;
  /// How many other inputs a crash undid, which cannot be sent again.
  std::size_t lost = 0;
  /// These had no result yet, and are dropped because the room fell back to an older checkpoint.
  std::vector<std::uint32_t> cancelled;
  /// The room has taken these, but whether it refused them is unknown, because a refusal may have
  /// been lost. So the `ack` that follows does not mean that they were accepted.
  std::vector<std::uint32_t> unknown;
};

/// One player's login to a cluster. When the connection is lost, the client resumes on any gateway
/// that it knows, and sends again the inputs that the room does not have, also after a crash. Use
/// it only on the thread that runs its loop.
class Client {
 public:
  /// The refusal of an input that was in flight when its room fell back to an older checkpoint.
  static constexpr const char* rewound = "rewound";

  /// Receives the client's events. Its functions may call the client, but must not destroy it.
  class Listener {
   public:
    /// Gets each message from the node, after the client has updated its own state. Messages of
    /// another room or of an older epoch are left out.
    virtual void on_message(wire::ServerMessage::Reader message) = 0;
    /// The connection is lost, and the client will try to resume. Unanswered requests are dropped.
    virtual void on_disconnect(const Ending& ending) = 0;
    /// The login is over, or could not be made.
    virtual void on_end(const Ending& ending) = 0;
    /// Called just before `on_message` gets the `ack` that follows a `joined`.
    virtual void on_recovery(const Recovery& /*recovery*/) {}
    /// The room has refused an input that had a result already. `on_message` does not get this.
    virtual void on_repeated_refusal(std::uint32_t /*input*/) {}
    /// Called once for each `send` and `call`, before `on_message` gets the message that caused it.
    virtual void on_answer(const Answer& /*answer*/) {}

   protected:
    ~Listener() = default;
  };

  /// Starts to log in. The loop and the listener must outlive the client.
  Client(boost::asio::io_context& loop, ClientOptions options, Listener& listener, Time now);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client();

  /// Sends pings and waiting inputs, and checks the timeouts. Call it about ten times a second.
  void update(Time now);

  // A request returns the number that its answer will carry, or 0 if the client is not `online()`.
  // The server takes only one of these five at a time, so wait until the client is not `busy()`.
  std::uint32_t list_rooms(std::uint64_t after = 0);
  std::uint32_t create(const std::string& name, const std::string& blueprint = {});
  std::uint32_t join(const std::string& name, const std::string& blueprint = {});
  std::uint32_t join(std::uint64_t room);
  std::uint32_t leave();

  // These three requests may be sent at any time.
  std::uint32_t ping();
  /// Asks for a fresh snapshot of the room.
  std::uint32_t resync();
  /// Calls a service. `on_answer` gets the result, which is `Answer::lost` if the connection ends
  /// first.
  std::uint32_t call(const std::string& address, const std::string& name, const Value& value = {});

  /// Sets the backend's ticket, for a room that requires one. It is sent with each create and join
  /// until one succeeds.
  void set_ticket(std::string ticket);

  // An input returns its sequence number, or 0 if the player is in no room or too many inputs are
  // waiting. Inputs are sent no faster than a gateway allows by default.

  /// Sends an input. `fill` writes the Input struct of the room's kind.
  std::uint32_t play(const std::function<void(capnp::AnyPointer::Builder)>& fill);
  std::uint32_t chat(const std::string& text);
  /// Sends a message to the room's script. `on_answer` gets the result, which is the refusal
  /// `notInRoom` if the player leaves first.
  std::uint32_t send(const std::string& name, const Value& value = {});

  /// Closes the connection and resumes, as if it had broken.
  void reconnect();

  /// Whether the client is logged in and connected.
  bool online() const;
  /// Whether the connection has moved to UDP.
  bool is_on_udp() const;
  /// Whether the login is over.
  bool ended() const;
  /// Whether a create, join, leave or list is unanswered, or the player is on its way into a room.
  bool busy() const;
  const std::string& account() const;
  /// The player's object id.
  std::uint32_t player() const;
  /// The room's id, or 0 outside a room. It does not change while the client resumes.
  std::uint64_t room() const;
  std::uint32_t epoch() const;
  /// The exact length of a tick in the room that the player entered last.
  TimeSpan tick() const;
  /// The gateway to which the client last sent a login.
  const Gateway& gateway() const;
  /// How many inputs the room has not acknowledged yet.
  std::size_t unacknowledged() const;
  std::uint64_t bytes_received() const;

 private:
  class Impl;

  std::unique_ptr<Impl> impl_;
};

/// A client's copy of a script's `state` and `view`, as JSON. It reads the snapshots and frames of
/// a scripted room, a world or a battle.
class ScriptMirror {
 public:
  /// Which of the two it keeps. A part that is not kept stays empty, and takes no time to apply.
  struct Parts {
    bool state;
    bool view;
  };

  /// Starts empty. `kind` is the room's. In a room of any other kind, the mirror stays empty.
  explicit ScriptMirror(std::string_view kind = {}, Parts parts = {true, true});
  ScriptMirror(ScriptMirror&& other) noexcept;
  ScriptMirror& operator=(ScriptMirror&& other) noexcept;
  ~ScriptMirror();

  /// Whether it can read rooms of its kind.
  bool knows_kind() const;

  // These three throw BadValue if the update is malformed or does not fit what came before.
  void apply_snapshot(wire::RoomData::Reader snapshot);
  void apply_frame(wire::RoomData::Reader frame);
  /// Whether the frames since the last snapshot have led to the same state as this snapshot has.
  bool matches(wire::RoomData::Reader snapshot) const;

  const nlohmann::json& state() const;
  const nlohmann::json& view() const;

 private:
  struct Impl;

  std::unique_ptr<Impl> impl_;
};

/// Converts a scene's walls to the form that the path finder takes.
grid::Map map_of(const room::Terrain& terrain);

}  // namespace troupe::bots
