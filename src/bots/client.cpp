// The client's requests, inputs and room. Its connection is in client_connection.cpp.
#include "troupe/client.hpp"

#include "room/encoding.hpp"
#include "troupe/reason.hpp"

namespace troupe::bots {
namespace {

void write_name(wire::RoomName::Builder room, const std::string& name,
                const std::string& blueprint) {
  room.setName(name);
  room.setBlueprint(blueprint);
}

void write_message(wire::Message::Builder message, const std::string& name, const Value& value) {
  message.setName({name.data(), name.size()});
  if (!value.is_nil()) message.setValue(room::as_data(value.bytes));
}

TimeSpan tick_of(wire::Joined::Reader joined) {
  if (joined.getTickHz() == 0) return std::chrono::milliseconds(joined.getTickMs());
  return TimeSpan(std::chrono::seconds(1)) / joined.getTickHz();
}

}  // namespace

std::uint32_t Client::list_rooms(std::uint64_t after) {
  return ask_alone([&](auto message) { message.initListRooms().setAfter(after); });
}

std::uint32_t Client::create(const std::string& name, const std::string& blueprint) {
  return ask_to_enter([&](auto message) { write_name(message.initCreate(), name, blueprint); });
}

std::uint32_t Client::join(const std::string& name, const std::string& blueprint) {
  return ask_to_enter([&](auto message) { write_name(message.initJoinByName(), name, blueprint); });
}

std::uint32_t Client::join(std::uint64_t room) {
  return ask_to_enter([&](auto message) { message.setJoinById(room); });
}

std::uint32_t Client::leave() {
  return ask_alone([](auto message) { message.setLeave(); });
}

std::uint32_t Client::ping() {
  return ask([](auto message) { message.setPing(); });
}

std::uint32_t Client::resync() {
  return ask([](auto message) { message.setResync(); });
}

std::uint32_t Client::call(const std::string& address, const std::string& name,
                           const Value& value) {
  const std::uint32_t request = ask([&](wire::ClientMessage::Builder message) {
    auto call = message.initCall();
    call.setAddress({address.data(), address.size()});
    write_message(call.initMessage(), name, value);
  });
  if (request != 0) answers_.add_call(request);
  return request;
}

std::uint32_t Client::play(const std::function<void(capnp::AnyPointer::Builder)>& fill) {
  return add_input(false, [&](auto input) { fill(input.initPlay()); });
}

std::uint32_t Client::chat(const std::string& text) {
  return add_input(true, [&](auto input) { input.setChat({text.data(), text.size()}); });
}

std::uint32_t Client::send(const std::string& name, const Value& value) {
  const std::uint32_t number =
      add_input(false, [&](auto input) { write_message(input.initMessage(), name, value); });
  if (number != 0) answers_.add_message(number);
  return number;
}

std::uint32_t Client::ask(const MessageWriter& compose) {
  if (!online()) return 0;
  transmit(encode([&](auto message) {
    message.setRequest(++last_request_);
    compose(message);
  }));
  return last_request_;
}

std::uint32_t Client::ask_alone(const MessageWriter& compose) {
  const std::uint32_t request = ask(compose);
  if (pending_request_ == 0) pending_request_ = request;
  return request;
}

std::uint32_t Client::ask_to_enter(const MessageWriter& compose) {
  return ask_alone([&](wire::ClientMessage::Builder message) {
    compose(message);
    if (!ticket_.empty()) message.setTicket(ticket_);
  });
}

std::uint32_t Client::add_input(bool is_chat,
                                const std::function<void(wire::Input::Builder)>& fill) {
  if (room_ == 0 || outbox_.full()) return 0;
  Bytes encoded = encode([&](wire::ClientMessage::Builder message) {
    auto input = message.initInput();
    input.setNumber(outbox_.next_number());
    input.setRoom(room_);
    fill(input);
  });
  const std::uint32_t number = outbox_.add(std::move(encoded), is_chat);
  release_inputs();
  return number;
}

void Client::release_inputs() {
  if (seating_ != Seating::seated) return;
  outbox_.release(epoch_, [this](ByteSpan input) { transmit(input); });
}

void Client::receive(ByteSpan packed) {
  capnp::word scratch[1024];
  kj::ArrayInputStream stream(room::as_data(packed));
  capnp::PackedMessageReader reader(stream, {}, scratch);
  const auto message = reader.getRoot<wire::ServerMessage>();

  if (message.getRequest() == pending_request_) pending_request_ = 0;
  if (note(message)) listener_.on_message(message);
  if (message.isGoodbye()) on_goodbye(message.getGoodbye());
}

void Client::receive_kept_scene(wire::KeptScene::Reader scene) {
  const room::SharedScene* kept = kept_scenes_.find(scene.getId());
  if (kept == nullptr) {
    kept_scenes_.clear();
    return lose_connection({Ending::connection_lost, "the node named a scene that was not kept"});
  }
  Bytes framed;
  room::append_scene(framed, room::read_room_tick(scene), **kept);
  receive(ByteSpan(framed).subspan(net::MessageSplitter::header_bytes));
}

// Returns false for a message that is out of date, says the same thing again, or is only for the
// client itself.
bool Client::note(wire::ServerMessage::Reader message) {
  switch (message.which()) {
    case wire::ServerMessage::FRAME:
      return is_current(message.getFrame());
    case wire::ServerMessage::SCENE:
      if (const room::SceneId id = std::exchange(scene_to_keep_, 0); id != 0) {
        kept_scenes_.keep(id, room::encode_scene(message.getScene().getBody()));
      }
      return is_current(message.getScene());
    case wire::ServerMessage::KEEP_SCENE:
      scene_to_keep_ = message.getKeepScene();
      return false;
    case wire::ServerMessage::KEPT_SCENE:
      receive_kept_scene(message.getKeptScene());
      return false;
    case wire::ServerMessage::SNAPSHOT:
      return is_current(message.getSnapshot());
    case wire::ServerMessage::JOINED:
      if (message.getRequest() != 0) ticket_.clear();
      return on_joined(message.getJoined());
    case wire::ServerMessage::ACK:
      on_ack(message.getAck());
      return true;
    case wire::ServerMessage::WELCOME:
      on_welcome(message.getWelcome());
      return true;
    case wire::ServerMessage::MOVED_TO_UDP:
      move_to_udp();
      return true;
    case wire::ServerMessage::REFUSAL:
      return on_refusal(message);
    case wire::ServerMessage::LEFT:
      on_left(message.getLeft());
      return true;
    case wire::ServerMessage::ANSWER:
      return on_answer(message);
    default:
      return true;
  }
}

bool Client::is_current(wire::RoomData::Reader data) const {
  return data.getRoom() == room_ && data.getEpoch() >= epoch_;
}

bool Client::on_joined(wire::Joined::Reader joined) {
  const std::uint64_t room = joined.getRoom().getId();
  if (room == room_ && joined.getEpoch() < epoch_) return false;
  const bool is_new_stay = room != room_ || joined.getStay() != stay_;
  room_ = room;
  epoch_ = joined.getEpoch();
  stay_ = joined.getStay();
  rewound_epoch_ = joined.getRewoundEpoch();
  joined_follows_ = false;
  seating_ = Seating::awaiting_ack;
  tick_ = tick_of(joined);
  if (is_new_stay) void_inputs(Answer::lost);
  return true;
}

void Client::on_ack(std::uint32_t number) {
  if (seating_ == Seating::awaiting_ack) {
    seating_ = Seating::seated;
    const Recovery recovery = outbox_.recover(number, rewound_epoch_);
    listener_.on_recovery(recovery);
    answers_.resolve_messages(number, Answer::lost);
    for (const std::uint32_t input : recovery.cancelled) {
      answers_.resolve({.input = input, .refusal = rewound});
      capnp::MallocMessageBuilder builder;
      auto message = builder.initRoot<wire::ServerMessage>();
      message.initRefusal().setReason(rewound);
      message.getRefusal().setInput(input);
      listener_.on_message(message.asReader());
    }
  } else {
    outbox_.acknowledge(number);
    answers_.resolve_messages(number, {});
  }
  release_inputs();
}

bool Client::on_refusal(wire::ServerMessage::Reader message) {
  const std::uint32_t input = message.getRefusal().getInput();
  answers_.resolve({.input = input,
                    .request = message.getRequest(),
                    .refusal = room::as_string(message.getRefusal().getReason())});
  if (input == 0) {
    // One that answers nothing is about the way through a portal.
    if (message.getRequest() == 0) joined_follows_ = false;
    return true;
  }
  if (outbox_.refuse(input)) return true;
  listener_.on_repeated_refusal(input);
  return false;
}

void Client::on_left(wire::Left::Reader left) {
  joined_follows_ = left.getReason() == reason::portal;
  last_left_ = left.getRoom();
  room_ = 0;
  seating_ = Seating::awaiting_joined;
  void_inputs(reason::not_in_room);
}

bool Client::on_answer(wire::ServerMessage::Reader message) {
  const auto in = message.getAnswer();
  Answer answer{.input = in.getInput(), .request = message.getRequest()};
  answer.value = room::as_value(in.getValue());
  answer.refusal = room::as_string(in.getRefusal());
  return answers_.resolve(answer);
}

void Client::void_inputs(const char* refusal) {
  outbox_.clear();
  answers_.resolve_messages(outbox_.next_number() - 1, refusal);
}

}  // namespace troupe::bots
