#include "cluster/support/raw_player.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>

#include "room/encoding.hpp"

namespace troupe::harness {
namespace {

int connect_to(const bots::Gateway& gateway) {
  using boost::asio::ip::tcp;
  tcp::socket socket(loop());
  socket.connect({boost::asio::ip::make_address(gateway.host), gateway.port});
  socket.set_option(tcp::no_delay(true));
  return socket.release();
}

}  // namespace

RawPlayer::RawPlayer(const bots::Gateway& gateway) : socket_(connect_to(gateway)) {}

RawPlayer::~RawPlayer() {
  close(socket_);
}

bool RawPlayer::send_bytes(ByteSpan bytes) {
  wait_for("room in a socket", [&] {
    const ssize_t sent = ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent < 0) return errno != EAGAIN;
    bytes = bytes.subspan(sent);
    return bytes.empty();
  });
  return bytes.empty();
}

Message::Reader RawPlayer::ask(const bots::MessageWriter& compose) {
  send([&](wire::ClientMessage::Builder message) {
    message.setRequest(++last_request_);
    compose(message);
  });
  return inbox_.answer_to(last_request_);
}

wire::Welcome::Reader RawPlayer::log_in(const std::string& guest, bool plain) {
  plain_ = plain;
  last_request_ = 1;
  send_bytes(guest_login(guest, plain));
  return inbox_.next(Message::WELCOME).getWelcome();
}

void RawPlayer::resume(wire::Welcome::Reader welcome, std::uint64_t room) {
  plain_ = true;
  const Message::Reader answer = ask([&](wire::ClientMessage::Builder message) {
    auto login = message.initLogin();
    login.setVersion(wire::PROTOCOL_VERSION);
    login.setPlain(true);
    auto resume = login.initResume();
    resume.setAccount(welcome.getAccount());
    resume.setSecret(welcome.getResumeSecret());
    resume.setRoom(room);
  });
  if (!answer.isWelcome()) throw std::runtime_error("could not resume: " + reason_of(answer));
}

Message::Reader RawPlayer::join(const std::string& name) {
  return ask([&](auto message) { message.initJoinByName().setName(name); });
}

bool RawPlayer::is_closed() {
  fetch();
  return closed_;
}

std::string RawPlayer::wait_until_closed(TimeSpan timeout) {
  wait_for("the end of the connection", [&] { return is_closed(); }, timeout);
  const auto& messages = inbox_.all();
  return !messages.empty() && messages.back().isGoodbye() ? reason_of(messages.back()) : "";
}

void RawPlayer::fetch() {
  const auto keep = [&](ByteSpan message) {
    if (plain_) {
      room::read_plain(message, [&](auto root) { inbox_.add(root.template getAs<Message>()); });
    } else {
      inbox_.add(room::PackedReader(message).root<Message>());
    }
    return true;
  };
  std::array<std::uint8_t, 16384> buffer;
  while (!closed_) {
    const ssize_t size = recv(socket_, buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (size < 0 && errno == EAGAIN) return;
    closed_ = size <= 0;
    if (closed_) return;
    append(received_, ByteSpan(buffer.data(), size));
    splitter_.feed(ByteSpan(buffer.data(), size), bots::max_message_size, keep);
  }
}

Bytes framed(ByteSpan message) {
  Bytes bytes(bots::length_prefix_size);
  boost::endian::store_little_u32(bytes.data(), message.size());
  append(bytes, message);
  return bytes;
}

Bytes guest_login(const std::string& guest, bool plain) {
  return bots::encode([&](wire::ClientMessage::Builder message) {
    message.setRequest(1);
    auto login = message.initLogin();
    login.setVersion(wire::PROTOCOL_VERSION);
    login.setPlain(plain);
    login.setGuest({guest.data(), guest.size()});
  });
}

}  // namespace troupe::harness
