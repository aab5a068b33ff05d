#pragma once

#include <string>
#include <variant>

#include "actors/session/input_tail.hpp"
#include "store/seats.hpp"
#include "troupe/simulation.hpp"

/// A client's requests as plain structs. Decoding checks only their form, not whether they are
/// allowed. schema/protocol.capnp explains the fields.
namespace troupe::actors::request {

struct Login {
  std::uint16_t version = 0;
  bool wants_plain = false;
  store::Credentials::Kind kind{};
  std::string text;  ///< The account's name, or the token.
  Bytes secret;
  room::RoomId room = 0;
  room::RoomId last_left = 0;
  bool wants_udp = false;
  bool keeps_scenes = false;
  std::vector<std::uint64_t> kept_scenes;  ///< Their ids, oldest first.
};

struct Input {
  room::RoomId room = 0;
  PlayerInput what;  ///< The session fills in its `login`.
};

struct ListRooms {
  room::RoomId after = 0;
};

struct Call {
  std::string address;
  room::Message message;  ///< Limits::begin_call() checks it.
};

struct Leave {};
struct Ping {};
struct Resync {};
struct MovedToUdp {};

struct Request {
  std::uint32_t id = 0;  ///< The client's number for the request, which the answer repeats.
  std::variant<Input, Login, ListRooms, store::Destination, Leave, Ping, Resync, Call, MovedToUdp>
      what;
};

/// Throws std::invalid_argument with the cause, if the bytes are not a request.
Request decode(ByteSpan message);

}  // namespace troupe::actors::request
