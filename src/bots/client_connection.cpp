// How the client logs in, notices a lost connection and resumes.
#include <fmt/format.h>
#include <kj/debug.h>

#include <algorithm>
#include <utility>

#include "bots/client_impl.hpp"
#include "core/invariant.hpp"
#include "room/encoding.hpp"
#include "troupe/reason.hpp"

namespace troupe::bots {
namespace {

/// A first login that no node answers gives up sooner than a resume, because its address may be
/// wrong.
constexpr TimeSpan first_login_patience = std::chrono::seconds(3);

net::udp::Key udp_key_of(capnp::Data::Reader bytes) {
  net::udp::Key key;
  KJ_REQUIRE(bytes.size() == key.size(), "a UDP key has the wrong length");
  std::ranges::copy(bytes, key.begin());
  return key;
}

}  // namespace

Client::Impl::Impl(boost::asio::io_context& loop, ClientOptions options, Client::Listener& listener,
                   Time now)
    : loop_(loop),
      options_(std::move(options)),
      listener_(listener),
      gateways_(options_.gateways, std::hash<std::string>()(options_.guest + options_.token)),
      gateway_(options_.gateways.front()),
      now_(now),
      offline_since_(now) {
  connect_if_due();
}

void Client::Impl::update(Time now) {
  outbox_.pass_time(now - std::exchange(now_, now));
  if (state_ == State::online) {
    send_due_inputs();
    keep_alive();
  } else if (state_ == State::logging_in && now - login_sent_at_ >= options_.login_timeout) {
    on_closed("no answer to the login");
  } else if (state_ == State::dialing) {
    dialer_.fail_dials_started_by(now - options_.login_timeout);
  }
  connect_if_due();
}

// Only one connection at a time may send the login, since a newer login replaces an older one.
void Client::Impl::connect_if_due() {
  if (state_ != State::dialing) return;
  if (auto open = dialer_.take_open()) return log_in(std::move(*open));
  dialer_.dial_if_due(now_);
}

void Client::Impl::on_open() {
  connect_if_due();
}

void Client::Impl::on_failed_dial(const Gateway& gateway, const std::string& cause) {
  gateways_.on_failure(gateway, now_);
  if (state_ != State::dialing) return;
  if (!end_if_out_of_patience(
          {Ending::connection_lost, fmt::format("{}: {}", to_string(gateway), cause)})) {
    connect_if_due();
  }
}

void Client::Impl::log_in(Dialer::Opened connection) {
  state_ = State::logging_in;
  login_sent_at_ = now_;
  splitter_ = {};
  scene_to_keep_ = 0;
  gateway_ = std::move(connection.gateway);
  transport_ = std::move(connection.transport);
  transmit(encode([&](wire::ClientMessage::Builder message) {
    message.setRequest(++last_request_);
    auto login = message.initLogin();
    login.setVersion(wire::PROTOCOL_VERSION);
    login.setUdp(gateway_.scheme == Scheme::udp);
    login.setKeepsScenes(options_.keeps_scenes);
    auto ids = login.initKeptScenes(kept_scenes_.entries().size());
    for (unsigned i = 0; const auto& scene : kept_scenes_.entries()) ids.set(i++, scene.id);
    if (!resume_secret_.empty()) {
      auto resume = login.initResume();
      resume.setAccount(account_);
      resume.setSecret(room::as_data(resume_secret_));
      resume.setRoom(room_);
      resume.setLastLeft(last_left_room_);
    } else if (!options_.token.empty()) {
      login.setToken(options_.token);
    } else {
      login.setGuest(options_.guest);
    }
  }));
}

// Only an unanswered ping ends a connection, so a pause of this process is not mistaken for a
// silent gateway.
void Client::Impl::keep_alive() {
  if (pinged_at_) {
    if (now_ - *pinged_at_ < options_.ping_timeout) return;
    if (is_on_udp_) udp_paused_until_ = now_ + options_.udp_pause;
    on_closed("no answer to a ping");
  } else if (now_ - received_at_ >= options_.ping_after || now_ - sent_at_ >= heartbeat_ / 2) {
    pinged_at_ = now_;
    send_request([](wire::ClientMessage::Builder message) { message.setPing(); });
  }
}

void Client::Impl::transmit(ByteSpan message) {
  check_invariant(transport_ != nullptr, "a client sends only while it has a connection");
  sent_at_ = now_;
  transport_->send(message);
}

void Client::Impl::on_bytes(ByteSpan bytes) {
  bytes_received_ += bytes.size();
  received_at_ = now_;
  pinged_at_.reset();
  was_answered_ = true;
  try {
    const bool fits = splitter_.feed(bytes, max_message_size, [this](ByteSpan message) {
      receive(message);
      return transport_ != nullptr;
    });
    KJ_REQUIRE(fits, "a message is too long");
  } catch (const kj::Exception& error) {
    end({Ending::unreadable,
         fmt::format("{}: {}", to_string(gateway_), error.getDescription().cStr())});
  }
  connect_if_due();
}

void Client::Impl::on_closed(const std::string& cause) {
  lose_connection({Ending::connection_lost, fmt::format("{}: {}", to_string(gateway_), cause)});
  connect_if_due();
}

void Client::Impl::on_welcome(wire::Welcome::Reader welcome) {
  state_ = State::online;
  dialer_.stop();
  gateways_.on_welcome(gateway_);
  account_ = room::as_string(welcome.getAccount());
  player_ = welcome.getPlayer();
  resume_secret_ = copy_of(room::as_bytes(welcome.getResumeSecret()));
  heartbeat_ = std::chrono::milliseconds(welcome.getHeartbeatMs());
  expects_joined_ = welcome.getRoom() != 0;
  learn_gateways(welcome.getGateways());
  if (welcome.hasUdp()) try_udp(welcome.getUdp());
}

void Client::Impl::try_udp(wire::UdpOffer::Reader in) {
  UdpOffer offer{room::as_string(in.getHost()), in.getPort(), in.getConnection()};
  if (offer.host.empty()) offer.host = transport_->remote_address();
  offer.client_key = udp_key_of(in.getClientKey());
  offer.node_key = udp_key_of(in.getNodeKey());
  offered_udp_ =
      std::make_unique<UdpTransport>(loop_, offer, std::max(udp_paused_until_, now_) - now_);
}

void Client::Impl::move_to_udp() {
  KJ_REQUIRE(offered_udp_ != nullptr, "the node moved to UDP without an offer");
  transmit(encode([](wire::ClientMessage::Builder message) { message.setMovedToUdp(); }));
  transport_->linger();
  offered_udp_->start(*this);
  transport_ = std::move(offered_udp_);
  is_on_udp_ = true;
}

void Client::Impl::close_transports() {
  transport_.reset();
  offered_udp_.reset();
  is_on_udp_ = false;
}

void Client::Impl::on_goodbye(wire::Goodbye::Reader goodbye) {
  const Ending ending{room::as_string(goodbye.getReason()), room::as_string(goodbye.getDetail())};
  if (!goodbye.getResumable() && ending.reason != reason::store_unavailable) return end(ending);
  gateways_.on_goodbye(gateway_);
  learn_gateways(goodbye.getGateways());
  lose_connection(ending);
}

void Client::Impl::learn_gateways(capnp::List<wire::Address>::Reader addresses) {
  std::vector<Gateway> named;
  for (const auto address : addresses) {
    Gateway& each = named.emplace_back(gateway_);
    each.host = room::as_string(address.getHost());
    each.port = address.getPort() + (each.scheme == Scheme::websocket ? 1 : 0);
  }
  gateways_.learn(named);
}

void Client::Impl::lose_connection(const Ending& ending) {
  if (transport_ == nullptr) return;
  const bool was_online = is_online();
  if (was_online) {
    offline_since_ = now_;
    gateways_.on_loss(gateway_, now_);
  } else {
    const bool is_busy =
        ending.reason == reason::busy || ending.reason == reason::issuer_unavailable;
    gateways_.on_failure(gateway_, now_, is_busy);
  }
  if (end_if_out_of_patience(ending)) return;

  close_transports();
  state_ = State::dialing;
  pinged_at_.reset();
  exclusive_request_ = 0;
  room_state_ = RoomState::awaiting_joined;
  outbox_.lose_connection();
  answers_.refuse_calls(Answer::lost);
  if (was_online) listener_.on_disconnect(ending);
}

bool Client::Impl::end_if_out_of_patience(const Ending& ending) {
  const TimeSpan offline = now_ - offline_since_;
  const bool is_unreachable =
      !was_answered_ && offline >= first_login_patience && gateways_.have_all_failed_twice();
  if (!is_unreachable && offline < options_.patience) return false;
  end(was_answered_ ? ending : Ending{Ending::unreachable, ending.detail});
  return true;
}

void Client::Impl::end(const Ending& ending) {
  dialer_.stop();
  close_transports();
  state_ = State::ended;
  room_ = 0;
  room_state_ = RoomState::awaiting_joined;
  answers_.refuse_calls(Answer::lost);
  answers_.resolve_messages(outbox_.next_number(), Answer::lost);
  listener_.on_end(ending);
}

}  // namespace troupe::bots
