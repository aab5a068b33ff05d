#include "actors/session/session.hpp"

#include <algorithm>
#include <utility>

#include "actors/spawn.hpp"
#include "core/invariant.hpp"
#include "core/overloaded.hpp"
#include "troupe/reason.hpp"

namespace troupe::actors {
namespace {

constexpr std::chrono::milliseconds backlog_check_interval{250};

/// A session numbers its attaches from its actor's id, which is unique on the node, shifted left by
/// this many bits.
constexpr int attach_counter_bits = 24;

/// A detail can quote what a client has sent. So it is cut short, and escaped so that it cannot
/// forge a line of the log or control a terminal.
std::string detail_for_log(const std::string& detail) {
  constexpr std::size_t max_bytes = 300;
  return detail.empty() ? "" : fmt::format(": {:?}", detail.substr(0, max_bytes));
}

}  // namespace

Session::Session(caf::actor_config& config, Loop& loop, const Context& node,
                 std::shared_ptr<net::Transport> transport)
    : LoopActor(config, loop, node),
      client_(std::move(transport), loop, node.metrics),
      limits_(node.settings),
      alarm_(loop) {}

void Session::start() {
  node().metrics.connections.Increment();
  client_.transport().start(*this);
  set_alarm();
}

// Messages from other actors

void Session::on(LoginReply& reply) {
  if (state_ == State::closed) return;
  check_invariant(state_ == State::logging_in, "a login is answered once");
  const store::LoginResult& login = reply.login;
  if (!login.refusal.empty()) {
    return disconnect({login.refusal, login.refusal == reason::store_unavailable,
                       reply.view->gateways(), login.detail});
  }

  const auto pending = std::exchange(pending_login_, nullptr);
  state_ = State::logged_in;
  last_heard_ = Clock::now();
  travel_.emplace(login.identity, AttachId{reply.view->self.id, id() << attach_counter_bits},
                  settings().timing, settings().grace_ms());
  node().metrics.players.Increment();
  on(Mute{std::chrono::milliseconds(login.muted_ms)});
  if (pending->wants_udp && settings().offers_udp) {
    udp_switch_ = std::make_unique<UdpSwitch>(loop().udp_clients(), client_);
  }
  client_.send_welcome(pending->request, reply, pending->resume_secret, settings(),
                       udp_switch_ ? &udp_switch_->offer() : nullptr);

  // The client must hear what became of its last room, even if the account left it while offline.
  const RoomId account_room = login.left_unseen != 0 ? login.left_unseen : login.room;
  const RoomId last_room = pending->client_room != 0 ? pending->client_room : account_room;
  if (last_room != 0) step_travel(Travel::Resume{last_room});
  set_alarm();
}

void Session::on(const DeliverFrame& frame) {
  const room::Delivery& delivery = frame.frames->deliveries[frame.delivery];
  if (!is_logged_in() || !travel_->accept(delivery)) return;
  if (delivery.is_malformed) return disconnect(reason::malformed, "the room cannot read an input");
  check_backlog();
  if (!behind_since_) client_.send_tick(*frame.frames, delivery);
}

void Session::on(const ListRoomsReply& reply) {
  if (!is_logged_in()) return;
  check_invariant(list_request_.has_value(), "a list of rooms comes only when it was asked for");
  const std::uint32_t request = *std::exchange(list_request_, std::nullopt);
  reply.rooms ? client_.send_rooms(request, reply, node().kinds)
              : client_.send_refusal(request, reason::store_unavailable);
}

void Session::on(const CallReply& reply) {
  if (!is_logged_in()) return;
  limits_.end_call();
  reply.refusal.empty() ? client_.send_answer(reply.request, reply.result)
                        : client_.send_refusal(reply.request, reply.refusal);
}

// Unlike a frame, such a message is not replaced by a snapshot. So a client that is behind gets it
// too, and the time limit for being behind bounds its backlog.
void Session::on(const SendToClient& message) {
  if (!is_logged_in()) return;
  check_backlog();
  client_.send_encoded(*message.messages);
}

void Session::on(Mute mute) {
  limits_.mute_until(Clock::now() + mute.length);
}

void Session::on(Alarm) {
  if (state_ == State::closed) return quit();
  if (state_ == State::login_read) {
    state_ = State::logging_in;
    tell(node().admission,
         LoginRequest{handle(), std::move(pending_login_->credentials), pending_login_->read_at});
  }
  check_deadlines();
  set_alarm();
}

// The player's travel

void Session::step_travel(Travel::Event event) {
  if (!is_logged_in()) return;
  for (Travel::Action& action : travel_->step(std::move(event), Clock::now())) perform(action);
  if (!is_logged_in() || travel_->state() != Travel::State::playing) {
    room_ = nullptr;
    fast_polling_.reset();
  }
  set_alarm();
}

void Session::perform(Travel::Action& action) {
  const auto ask = [this](const auto& actor, auto& request) {
    request.session = handle();
    tell(actor, std::move(request));
  };
  const Overloaded handlers{
      [this](RouteToRoom& route) {
        route.sender = handle();
        tell(node().shard, std::move(route));
      },
      [this](SubmitInput& submit) { tell(room_, std::move(submit)); },
      [&](ReserveRequest& request) { ask(node().joins, request); },
      [&](LocateRequest& request) { ask(node().reader, request); },
      [&](FindRoomRequest& request) { ask(node().reader, request); },
      [this](Travel::SendJoined& joined) {
        room_ = std::move(joined.attached.room);
        if (FastPolling::is_needed_for(joined.attached.tick)) fast_polling_.emplace();
        if (joined.is_recovery) limits_.allow_resending(Clock::now());
        client_.send_joined(joined);
      },
      [this](const Travel::SendSettlement& settlement) { client_.send_settlement(settlement); },
      [this](const Travel::SendLeft& left) { client_.send_left(left); },
      [this](const Travel::SendRefusal& refusal) {
        refusal.is_reason_from_game ? client_.send_game_refusal(refusal.request, refusal.reason)
                                    : client_.send_refusal(refusal.request, refusal.reason);
      },
      [this](const Disconnect& message) { disconnect(message); }};
  std::visit(handlers, action);
}

// Deadlines

void Session::check_backlog() {
  if (behind_since_ || client_.backlog() <= settings().client_backlog_bytes) return;
  behind_since_ = Clock::now();
  node().metrics.clients_behind.Increment();
  set_alarm();
}

void Session::check_deadlines() {
  const auto now = Clock::now();
  if (now >= silence_deadline()) {
    return disconnect({is_logged_in() ? reason::silent : reason::login_required, is_logged_in()});
  }
  if (behind_since_ && client_.transport().backlog() == 0) {
    behind_since_.reset();
    node().metrics.clients_behind.Decrement();
    step_travel(Travel::FramesMissed{});
  }
  if (behind_since_ && now - *behind_since_ > settings().max_time_behind) {
    return disconnect({reason::too_slow, true});
  }
  if (is_logged_in() && travel_->deadline() && now >= *travel_->deadline()) {
    step_travel(Travel::Timeout{});
  }
}

Clock::time_point Session::silence_deadline() const {
  return last_heard_ + (is_logged_in() ? settings().heartbeat : settings().login_time);
}

void Session::set_alarm() {
  if (state_ == State::closed) return;
  auto time = silence_deadline();
  if (is_logged_in()) time = std::min(time, travel_->deadline().value_or(time));
  if (behind_since_) time = std::min(time, Clock::now() + backlog_check_interval);
  alarm_.ring_by(time, handle());
}

// The end of the connection

void Session::disconnect(const char* reason, std::string detail) {
  disconnect({.reason = reason, .detail = std::move(detail)});
}

void Session::disconnect(const Disconnect& message) {
  if (state_ == State::closed) return;
  // Most resumable goodbyes are routine, and a drain sends thousands of them.
  if (!message.is_resumable || message.reason == reason::too_slow) {
    spdlog::info("disconnecting {} at {}: {}{}",
                 is_logged_in() ? travel_->identity().account : "a client", address_.to_string(),
                 message.reason, detail_for_log(message.detail));
  }
  client_.send_goodbye(message);
  close();
}

void Session::close() {
  check_invariant(state_ != State::closed, "a session closes once");
  if (is_logged_in()) {
    step_travel(Travel::ConnectionClosed{});
    travel_.reset();
    node().metrics.players.Decrement();
  }
  state_ = State::closed;
  if (udp_switch_) std::exchange(udp_switch_, nullptr)->finish();
  client_.close();
  tell(node().admission, SessionClosed{handle()});
  node().metrics.connections.Decrement();
  if (is_on_udp_) node().metrics.udp_players.Decrement();
  if (behind_since_) node().metrics.clients_behind.Decrement();

  // This may run in a socket's callback. An actor can quit only in a handler, so the Alarm does it.
  alarm_.cancel();
  tell(handle(), Alarm{});
}

SessionActor spawn_session(Loop& loop, const Context& node,
                           std::shared_ptr<net::Transport> transport) {
  return spawn_on<Session>(loop, node, std::move(transport));
}

}  // namespace troupe::actors
