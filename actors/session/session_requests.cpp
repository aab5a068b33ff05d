// How a session reads and serves its client's requests.

#include <stdexcept>
#include <utility>

#include "actors/session/session.hpp"
#include "core/crypto.hpp"
#include "core/text.hpp"
#include "troupe/reason.hpp"

namespace troupe::actors {

void Session::on_address(const boost::asio::ip::address& client) {
  address_ = client;
  tell(node().admission, SessionOpened{handle(), client.to_string()});
}

void Session::on_bytes(ByteSpan bytes) {
  loop().traffic().bytes_received += bytes.size();
  const auto now = Clock::now();
  // Bytes do not extend the time to log in, or a client could hold a connection without a login.
  if (is_logged_in()) last_heard_ = now;
  const std::size_t limit =
      is_logged_in() ? settings().max_message_bytes : settings().max_login_bytes();
  const bool fits = splitter_.feed(bytes, limit, [&](ByteSpan message) {
    read_request(message, now);
    return state_ != State::closed;
  });
  if (!fits) disconnect(reason::too_large, fmt::format("a message may have {} bytes", limit));
}

void Session::read_request(ByteSpan message, Clock::time_point now) {
  request::Request request;
  try {
    request = request::decode(message);
  } catch (const std::invalid_argument& error) {
    return disconnect(reason::malformed, error.what());
  }
  if (!limits_.allow(request, now)) {
    return disconnect(reason::flooding, fmt::format("a client may send {} messages a second",
                                                    settings().messages.per_second));
  }
  if (!is_logged_in() && !std::holds_alternative<request::Login>(request.what)) {
    return disconnect(reason::login_required, "log in first, and wait for the welcome");
  }
  check_backlog();
  std::visit([&](auto& what) { serve(request.id, what); }, request.what);
}

void Session::serve(std::uint32_t id, request::Login& login) {
  constexpr std::size_t resume_secret_bytes = 24;
  if (state_ != State::connected) return disconnect(reason::malformed, "a connection logs in once");
  if (login.wants_plain) client_.disable_packing();
  if (login.keeps_scenes) client_.enable_kept_scenes(login.kept_scenes);
  if (login.version != wire::PROTOCOL_VERSION) {
    return disconnect(reason::wrong_version,
                      fmt::format("this server speaks version {}", wire::PROTOCOL_VERSION));
  }
  if (login.kind != store::Credentials::Kind::resume) {
    login.secret = secure_random_bytes(resume_secret_bytes);
  }
  const store::Credentials credentials{login.kind, login.text, hash_of(login.secret),
                                       login.last_left};
  pending_login_ = std::make_unique<PendingLogin>(
      PendingLogin{id, credentials, std::move(login.secret), login.room, login.wants_udp});
  state_ = State::login_read;
  tell(handle(), Alarm{});
}

void Session::serve(std::uint32_t /*id*/, request::Input& input) {
  const room::InputNumber number = number_of(input.what);
  if (input.room == 0 || input.room != travel_->client_room()) {
    return client_.send_refusal(0, reason::not_in_room, number);
  }
  if (!travel_->inputs().is_new(number)) return;
  if (travel_->inputs().unacknowledged() >= settings().max_unacknowledged_inputs) {
    return disconnect(reason::flooding, fmt::format("at most {} inputs may be unacknowledged",
                                                    settings().max_unacknowledged_inputs));
  }
  if (auto* chat = std::get_if<room::ChatInput>(&input.what)) check_chat(*chat);
  if (auto submit = travel_->submit(std::move(input.what), last_heard_)) {
    tell(room_, std::move(*submit));
  }
}

// A refused line still goes to the room, but empty, so that its number is acknowledged in its turn.
void Session::check_chat(room::ChatInput& chat) {
  const char* refusal = limits_.check_chat(chat.text, Clock::now());
  if (refusal == nullptr) return;
  client_.send_refusal(0, refusal, chat.number);
  chat.text.clear();
}

void Session::serve(std::uint32_t id, store::Destination& destination) {
  const bool has_valid_names =
      is_plain_line(destination.name, max_name_bytes) &&
      (destination.blueprint.empty() || is_plain_line(destination.blueprint, max_name_bytes));
  if (destination.kind != store::Destination::Kind::by_id && !has_valid_names) {
    return client_.send_refusal(id, reason::bad_name);
  }
  // A player who only changes rooms adds no load, so a busy node refuses only those in the lobby.
  if (travel_->client_room() == 0 && node().metrics.is_busy.Value() > 0) {
    return client_.send_refusal(id, reason::busy);
  }
  step_travel(Travel::JoinRequest{id, std::move(destination)});
}

void Session::serve(std::uint32_t id, request::Leave) {
  step_travel(Travel::LeaveRequest{id});
}

void Session::serve(std::uint32_t id, request::ListRooms list) {
  if (list_request_) return client_.send_refusal(id, reason::request_pending);
  list_request_ = id;
  tell(node().reader, ListRoomsRequest{handle(), list.after});
}

void Session::serve(std::uint32_t id, request::Resync) {
  if (travel_->client_room() == 0) return client_.send_refusal(id, reason::not_in_room);
  // In any other state an attach is to come, and that brings a snapshot anyway.
  if (travel_->state() != Travel::State::playing) return;
  tell(room_, ResyncRequest{travel_->attach_id(), travel_->identity().player});
}

void Session::serve(std::uint32_t id, request::Call& call) {
  if (const char* refusal = limits_.begin_call(call)) return client_.send_refusal(id, refusal);
  CallRequest request{handle(), id, std::move(call.address)};
  request.call.caller = travel_->identity().account;
  request.call.display_name = travel_->identity().display_name;
  request.call.is_muted = limits_.is_muted(Clock::now());
  request.call.message = std::move(call.message);
  tell(node().calls, std::move(request));
}

void Session::serve(std::uint32_t /*id*/, request::MovedToUdp) {
  if (!udp_switch_ || !udp_switch_->has_writer_switched()) {
    return disconnect(reason::malformed, "movedToUdp answers the node's movedToUdp");
  }
  std::exchange(udp_switch_, nullptr)->finish();
  client_.transport().start(*this);
  is_on_udp_ = true;
  node().metrics.udp_players.Increment();
}

void Session::serve(std::uint32_t id, request::Ping) {
  client_.send_pong(id);
}

}  // namespace troupe::actors
