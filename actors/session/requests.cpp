#include "actors/session/requests.hpp"

#include <cstring>

#include "core/crypto.hpp"
#include "room/encoding.hpp"

// GCC 12 reports an impossible read in moving a small_vector.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wstringop-overread"
#endif

namespace troupe::actors::request {
namespace {

constexpr int max_nesting = 16;

Login read_login(wire::Login::Reader in) {
  using Kind = store::Credentials::Kind;
  Login login{in.getVersion(), in.getPlain()};
  if (in.isGuest()) {
    login.kind = Kind::guest;
    login.text = room::as_string(in.getGuest());
  } else if (in.isToken()) {
    login.kind = Kind::token;
    login.text = room::as_string(in.getToken());
  } else if (in.isResume()) {
    login.kind = Kind::resume;
    login.text = room::as_string(in.getResume().getAccount());
    login.secret = copy_of(room::as_bytes(in.getResume().getSecret()));
    login.room = static_cast<room::RoomId>(in.getResume().getRoom());
    login.last_left = static_cast<room::RoomId>(in.getResume().getLastLeft());
  }
  login.wants_udp = in.getUdp();
  login.keeps_scenes = in.getKeepsScenes();
  const auto ids = in.getKeptScenes();
  for (auto i = ids.size() - std::min<unsigned>(ids.size(), wire::KEPT_SCENE_COUNT); i < ids.size();
       ++i) {
    login.kept_scenes.push_back(ids[i]);
  }
  return login;
}

Input read_room_input(wire::Input::Reader in) {
  const auto room = static_cast<room::RoomId>(in.getRoom());
  if (in.getNumber() == 0) throw std::invalid_argument("inputs are numbered from 1");
  if (in.isChat()) return {room, room::ChatInput{0, in.getNumber(), room::as_string(in.getChat())}};
  if (in.isMessage() ? !in.hasMessage() : !in.isPlay() || !in.getPlay().isStruct()) {
    throw std::invalid_argument("the input is empty");
  }

  const capnp::AnyStruct::Reader body = in.isMessage() ? capnp::AnyStruct::Reader(in.getMessage())
                                                       : in.getPlay().getAs<capnp::AnyStruct>();
  room::Payload words(body.totalSize().wordCount + 1);
  capnp::copyToUnchecked(body,
                         kj::arrayPtr(reinterpret_cast<capnp::word*>(words.data()), words.size()));
  return {room, room::GameInput{0, in.getNumber(), std::move(words), false, in.isMessage()}};
}

store::Destination read_room_name(store::Destination::Kind kind, wire::RoomName::Reader in) {
  store::Destination destination{.kind = kind,
                                 .name = room::as_string(in.getName()),
                                 .blueprint = room::as_string(in.getBlueprint())};
  if (destination.name.empty()) destination.name = destination.blueprint;
  return destination;
}

Call read_call(wire::Call::Reader in) {
  Call call;
  call.address = room::as_string(in.getAddress());
  call.message.name = room::as_string(in.getMessage().getName());
  call.message.value = room::as_value(in.getMessage().getValue());
  return call;
}

Request read_request(wire::ClientMessage::Reader in) {
  using Kind = store::Destination::Kind;
  const std::uint32_t id = in.getRequest();
  switch (in.which()) {
    case wire::ClientMessage::INPUT:
      return {id, read_room_input(in.getInput())};
    case wire::ClientMessage::LOGIN:
      return {id, read_login(in.getLogin())};
    case wire::ClientMessage::LIST_ROOMS:
      return {id, ListRooms{static_cast<room::RoomId>(in.getListRooms().getAfter())}};
    case wire::ClientMessage::CREATE:
      return {id, read_room_name(Kind::create, in.getCreate())};
    case wire::ClientMessage::JOIN_BY_NAME:
      return {id, read_room_name(Kind::by_name, in.getJoinByName())};
    case wire::ClientMessage::JOIN_BY_ID:
      return {id, store::Destination{Kind::by_id, static_cast<room::RoomId>(in.getJoinById())}};
    case wire::ClientMessage::LEAVE:
      return {id, Leave{}};
    case wire::ClientMessage::PING:
      return {id, Ping{}};
    case wire::ClientMessage::RESYNC:
      return {id, Resync{}};
    case wire::ClientMessage::CALL:
      return {id, read_call(in.getCall())};
    case wire::ClientMessage::MOVED_TO_UDP:
      return {id, MovedToUdp{}};
  }
  throw std::invalid_argument("this server does not know that kind of message");
}

}  // namespace

Request decode(ByteSpan message) {
  if (message.empty() || message.size() % sizeof(capnp::word) != 0) {
    throw std::invalid_argument("a message is a whole number of 8-byte words, not packed");
  }
  boost::container::small_vector<std::uint64_t, 32> aligned(message.size() / sizeof(capnp::word));
  std::memcpy(aligned.data(), message.data(), message.size());
  try {
    // Reading an honest message visits each word only a few times. The limit stops a message whose
    // pointers overlap to make it seem much larger.
    capnp::FlatArrayMessageReader reader(
        kj::arrayPtr(reinterpret_cast<const capnp::word*>(aligned.data()), aligned.size()),
        {.traversalLimitInWords = aligned.size() * 8, .nestingLimit = max_nesting});
    const auto root = reader.getRoot<wire::ClientMessage>();
    Request request = read_request(root);
    if (auto* destination = std::get_if<store::Destination>(&request.what);
        destination != nullptr && root.hasTicket()) {
      destination->ticket_hash = hash_of(room::as_bytes(root.getTicket().asBytes()));
    }
    return request;
  } catch (const kj::Exception& error) {
    throw std::invalid_argument(error.getDescription().cStr());
  }
}

}  // namespace troupe::actors::request
