// How the client sends requests and inputs, and handles what its room sends.
#include <utility>

#include "bots/client_impl.hpp"
#include "room/encoding.hpp"
#include "troupe/reason.hpp"

namespace troupe::bots {
namespace {

TimeSpan tick_of(wire::Joined::Reader joined) {
  if (joined.getTickHz() == 0) return std::chrono::milliseconds(joined.getTickMs());
  return TimeSpan(std::chrono::seconds(1)) / joined.getTickHz();
}

}  // namespace

std::uint32_t Client::Impl::send_request(const MessageWriter& write) {
  if (!is_online()) return 0;
  transmit(encode([&](auto message) {
    message.setRequest(++last_request_);
    write(message);
  }));
  return last_request_;
}

std::uint32_t Client::Impl::send_exclusive_request(const MessageWriter& write) {
  const std::uint32_t request = send_request(write);
  if (exclusive_request_ == 0) exclusive_request_ = request;
  return request;
}

std::uint32_t Client::Impl::send_entry_request(const MessageWriter& write) {
  return send_exclusive_request([&](wire::ClientMessage::Builder message) {
    write(message);
    if (!ticket_.empty()) message.setTicket(ticket_);
  });
}

std::uint32_t Client::Impl::add_input(Outbox::InputType type,
                                      const std::function<void(wire::Input::Builder)>& fill) {
  if (room_ == 0 || outbox_.full()) return 0;
  Bytes encoded = encode([&](wire::ClientMessage::Builder message) {
    auto input = message.initInput();
    input.setNumber(outbox_.next_number());
    input.setRoom(room_);
    fill(input);
  });
  const std::uint32_t number = outbox_.add(std::move(encoded), type);
  send_due_inputs();
  return number;
}

void Client::Impl::send_due_inputs() {
  if (room_state_ != RoomState::ready) return;
  outbox_.send_due(epoch_, [this](ByteSpan input) { transmit(input); });
}

void Client::Impl::receive(ByteSpan packed) {
  capnp::word scratch[1024];
  kj::ArrayInputStream stream(room::as_data(packed));
  capnp::PackedMessageReader reader(stream, {}, scratch);
  const auto message = reader.getRoot<wire::ServerMessage>();

  if (message.getRequest() == exclusive_request_) exclusive_request_ = 0;
  if (handle(message)) listener_.on_message(message);
  if (message.isGoodbye()) on_goodbye(message.getGoodbye());
}

void Client::Impl::receive_kept_scene(wire::KeptScene::Reader scene) {
  const room::SharedScene* kept = kept_scenes_.find(scene.getId());
  if (kept == nullptr) {
    kept_scenes_.clear();
    return lose_connection({Ending::connection_lost, "the node named a scene that was not kept"});
  }
  Bytes framed;
  room::append_scene(framed, room::read_room_tick(scene), **kept);
  receive(ByteSpan(framed).subspan(net::MessageSplitter::header_bytes));
}

// Updates the client's state. The listener does not get a message that is out of date, repeats an
// earlier one, or is only for the client itself.
bool Client::Impl::handle(wire::ServerMessage::Reader message) {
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

bool Client::Impl::is_current(wire::RoomData::Reader data) const {
  return data.getRoom() == room_ && data.getEpoch() >= epoch_;
}

bool Client::Impl::on_joined(wire::Joined::Reader joined) {
  const std::uint64_t room = joined.getRoom().getId();
  if (room == room_ && joined.getEpoch() < epoch_) return false;
  const bool is_new_visit = room != room_ || joined.getStay() != visit_;
  room_ = room;
  epoch_ = joined.getEpoch();
  visit_ = joined.getStay();
  rewound_epoch_ = joined.getRewoundEpoch();
  expects_joined_ = false;
  room_state_ = RoomState::awaiting_ack;
  tick_ = tick_of(joined);
  if (is_new_visit) discard_inputs(Answer::lost);
  return true;
}

void Client::Impl::on_ack(std::uint32_t number) {
  if (room_state_ == RoomState::awaiting_ack) {
    room_state_ = RoomState::ready;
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
  send_due_inputs();
}

bool Client::Impl::on_refusal(wire::ServerMessage::Reader message) {
  const std::uint32_t input = message.getRefusal().getInput();
  answers_.resolve({.input = input,
                    .request = message.getRequest(),
                    .refusal = room::as_string(message.getRefusal().getReason())});
  if (input == 0) {
    // A refusal of neither an input nor a request means that a portal has failed.
    if (message.getRequest() == 0) expects_joined_ = false;
    return true;
  }
  if (outbox_.refuse(input)) return true;
  listener_.on_repeated_refusal(input);
  return false;
}

void Client::Impl::on_left(wire::Left::Reader left) {
  expects_joined_ = left.getReason() == reason::portal;
  last_left_room_ = left.getRoom();
  room_ = 0;
  room_state_ = RoomState::awaiting_joined;
  discard_inputs(reason::not_in_room);
}

bool Client::Impl::on_answer(wire::ServerMessage::Reader message) {
  const auto in = message.getAnswer();
  Answer answer{.input = in.getInput(), .request = message.getRequest()};
  answer.value = room::as_value(in.getValue());
  answer.refusal = room::as_string(in.getRefusal());
  return answers_.resolve(answer);
}

void Client::Impl::discard_inputs(const char* refusal) {
  outbox_.clear();
  answers_.resolve_messages(outbox_.next_number() - 1, refusal);
}

}  // namespace troupe::bots
