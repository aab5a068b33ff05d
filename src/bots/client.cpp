// The client's public functions. They write the messages, and leave the rest to Client::Impl.
#include "troupe/client.hpp"

#include <utility>

#include "bots/client_impl.hpp"
#include "room/encoding.hpp"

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

}  // namespace

Client::Client(boost::asio::io_context& loop, ClientOptions options, Listener& listener, Time now)
    : impl_(std::make_unique<Impl>(loop, std::move(options), listener, now)) {}

Client::~Client() = default;

void Client::update(Time now) {
  impl_->update(now);
}

std::uint32_t Client::list_rooms(std::uint64_t after) {
  return impl_->send_exclusive_request(
      [&](auto message) { message.initListRooms().setAfter(after); });
}

std::uint32_t Client::create(const std::string& name, const std::string& blueprint) {
  return impl_->send_entry_request(
      [&](auto message) { write_name(message.initCreate(), name, blueprint); });
}

std::uint32_t Client::join(const std::string& name, const std::string& blueprint) {
  return impl_->send_entry_request(
      [&](auto message) { write_name(message.initJoinByName(), name, blueprint); });
}

std::uint32_t Client::join(std::uint64_t room) {
  return impl_->send_entry_request([&](auto message) { message.setJoinById(room); });
}

std::uint32_t Client::leave() {
  return impl_->send_exclusive_request([](auto message) { message.setLeave(); });
}

std::uint32_t Client::ping() {
  return impl_->send_request([](auto message) { message.setPing(); });
}

std::uint32_t Client::resync() {
  return impl_->send_request([](auto message) { message.setResync(); });
}

std::uint32_t Client::call(const std::string& address, const std::string& name,
                           const Value& value) {
  const std::uint32_t request = impl_->send_request([&](wire::ClientMessage::Builder message) {
    auto call = message.initCall();
    call.setAddress({address.data(), address.size()});
    write_message(call.initMessage(), name, value);
  });
  if (request != 0) impl_->answers_.add_call(request);
  return request;
}

std::uint32_t Client::play(const std::function<void(capnp::AnyPointer::Builder)>& fill) {
  return impl_->add_input(Outbox::InputType::game, [&](auto input) { fill(input.initPlay()); });
}

std::uint32_t Client::chat(const std::string& text) {
  return impl_->add_input(Outbox::InputType::chat,
                          [&](auto input) { input.setChat({text.data(), text.size()}); });
}

std::uint32_t Client::send(const std::string& name, const Value& value) {
  const std::uint32_t number = impl_->add_input(Outbox::InputType::message, [&](auto input) {
    write_message(input.initMessage(), name, value);
  });
  if (number != 0) impl_->answers_.add_message(number);
  return number;
}

void Client::set_ticket(std::string ticket) {
  impl_->ticket_ = std::move(ticket);
}

void Client::reconnect() {
  impl_->lose_connection({Ending::connection_lost, "closed by the client"});
}

bool Client::online() const {
  return impl_->is_online();
}

bool Client::is_on_udp() const {
  return impl_->is_on_udp_;
}

bool Client::ended() const {
  return impl_->state_ == Impl::State::ended;
}

bool Client::busy() const {
  return impl_->exclusive_request_ != 0 || impl_->expects_joined_;
}

const std::string& Client::account() const {
  return impl_->account_;
}

std::uint32_t Client::player() const {
  return impl_->player_;
}

std::uint64_t Client::room() const {
  return impl_->room_;
}

std::uint32_t Client::epoch() const {
  return impl_->epoch_;
}

TimeSpan Client::tick() const {
  return impl_->tick_;
}

const Gateway& Client::gateway() const {
  return impl_->gateway_;
}

std::size_t Client::unacknowledged() const {
  return impl_->outbox_.size();
}

std::uint64_t Client::bytes_received() const {
  return impl_->bytes_received_;
}

}  // namespace troupe::bots
