#include "actors/runtime/fast_polling.hpp"
#include "actors/runtime/loop_actor.hpp"
#include "actors/session/client_writer.hpp"
#include "actors/session/limits.hpp"
#include "actors/session/travel.hpp"
#include "actors/session/udp_move.hpp"
#include "actors/spawn.hpp"
#include "core/crypto.hpp"
#include "core/overloaded.hpp"
#include "core/text.hpp"
#include "net/message_splitter.hpp"
#include "troupe/reason.hpp"

namespace troupe::actors {
namespace {

constexpr std::size_t resume_secret_bytes = 24;
constexpr std::chrono::milliseconds backlog_check_interval{250};

/// One client's connection: its login, its limits, and its requests.
class Session final : public LoopActor<Session, SessionActor>, private net::Transport::Listener {
 public:
  Session(caf::actor_config& config, Loop& loop, const Context& node,
          std::shared_ptr<net::Transport> transport)
      : LoopActor(config, loop, node),
        client_(std::move(transport), loop, node.metrics),
        limits_(node.settings),
        alarm_(loop) {}

  void start() {
    node().metrics.connections.Increment();
    client_.transport().start(*this);
    set_alarm();
  }

  void on(const DeliverFrame& tick) {
    const room::Delivery& delivery = tick.frames->deliveries[tick.delivery];
    if (!travel_ || !travel_->accept(delivery)) return;
    if (delivery.is_malformed) return close(reason::malformed, "the room cannot read an input");
    if (keeps_up()) client_.tick(*tick.frames, delivery);
  }

  void on(LoginReply& admitted) {
    const store::LoginResult& login = admitted.login;
    if (is_closed_) return;
    if (!login.refusal.empty()) {
      return close({login.refusal, login.refusal == reason::store_unavailable,
                    admitted.view->gateways(), login.detail});
    }
    last_heard_ = Clock::now();
    const auto greeting = std::exchange(greeting_, nullptr);
    if (greeting->wants_udp && settings().offers_udp)
      udp_move_ = std::make_unique<UdpMove>(loop().udp_clients(), client_);
    client_.welcome(greeting->request, admitted, greeting->secret, settings(),
                    udp_move_ ? &udp_move_->offer() : nullptr);
    // An actor's id is unique on its node, and leaves room for 16 million attaches.
    travel_.emplace(login.identity, AttachId{admitted.view->self.id, id() << 24}, settings().timing,
                    settings().grace_ms());
    node().metrics.players.Increment();
    on(Mute{std::chrono::milliseconds(login.muted_ms)});
    const RoomId missed_or_held = login.left_unseen != 0 ? login.left_unseen : login.room;
    const RoomId last_known = greeting->room != 0 ? greeting->room : missed_or_held;
    if (last_known != 0) travel(Travel::Resume{last_known});
    set_alarm();
  }

  void on(Attached& message) { travel(std::move(message)); }
  void on(SeatAssigned message) { travel(message); }
  void on(PortalReached& message) { travel(std::move(message)); }
  void on(ReserveReply& message) { travel(std::move(message)); }
  void on(LocateReply& message) { travel(std::move(message)); }
  void on(const Detached& message) { travel(message); }
  void on(const FindRoomReply& message) { travel(message); }

  void on(const ListRoomsReply& page) {
    if (is_closed_) return;
    const std::uint32_t request = *std::exchange(listing_, std::nullopt);
    page.rooms ? client_.rooms(request, page, node().kinds)
               : client_.refusal(request, reason::store_unavailable);
  }

  void on(const Disconnect& dismissal) { close(dismissal); }
  void on(Mute mute) { limits_.mute_until(Clock::now() + mute.length); }

  void on(const SendToClient& notice) {
    if (!travel_) return;
    keeps_up();
    client_.pass_on(*notice.messages);
  }

  void on(const CallReply& call) {
    if (is_closed_) return;
    limits_.end_call();
    call.refusal.empty() ? client_.answer(call.request, call.result)
                         : client_.refusal(call.request, call.refusal);
  }

  void on(Alarm) {
    if (is_closed_) return quit();
    if (greeting_ && greeting_->unsent) {
      tell(node().object_manager,
           LoginRequest{handle(), std::move(*greeting_->unsent), greeting_->read_at});
      greeting_->unsent.reset();
    }
    const auto now = Clock::now();
    if (now >= silence_deadline()) {
      return close({travel_ ? reason::silent : reason::login_required, travel_.has_value()});
    }
    if (behind_since_ && client_.transport().backlog() == 0) {
      behind_since_.reset();
      node().metrics.clients_behind.Decrement();
      travel(Travel::Refresh{});
    }
    if (behind_since_ && now - *behind_since_ > settings().max_time_behind) {
      return close({reason::too_slow, true});
    }
    if (travel_ && travel_->deadline() && now >= *travel_->deadline()) travel(Travel::Timeout{});
    set_alarm();
  }

 private:
  /// A login that the store has yet to answer.
  struct Greeting {
    std::uint32_t request = 0;
    Bytes secret;
    RoomId room = 0;
    bool wants_udp = false;
    std::optional<store::Credentials> unsent;
    Clock::time_point read_at = Clock::now();
  };

  void on_address(const boost::asio::ip::address& client) override {
    address_ = client;
    tell(node().object_manager, Connected{handle(), client.to_string()});
  }

  void on_bytes(ByteSpan bytes) override {
    loop().traffic().bytes_received += bytes.size();
    const auto now = Clock::now();
    if (travel_) last_heard_ = now;
    const std::size_t limit = travel_ ? settings().max_message_bytes : settings().max_login_bytes();
    const bool fits = splitter_.feed(bytes, limit, [&](ByteSpan message) {
      take(message, now);
      return !is_closed_;
    });
    if (!fits) close(reason::too_large, fmt::format("a message may have {} bytes", limit));
  }

  void on_closed() override { end(); }

  void take(ByteSpan message, Clock::time_point now) {
    request::Request request;
    try {
      request = request::decode(message);
    } catch (const std::invalid_argument& error) {
      return close(reason::malformed, error.what());
    }
    if (!limits_.allow(request, now)) {
      return close(reason::flooding, fmt::format("a client may send {} messages a second",
                                                 settings().messages.per_second));
    }
    if (!travel_ && !std::holds_alternative<request::Login>(request.what)) {
      return close(reason::login_required, "log in first, and wait for the welcome");
    }
    keeps_up();
    std::visit([&](auto& what) { serve(request.id, what); }, request.what);
  }

  void serve(std::uint32_t id, request::Login& login) {
    using Kind = store::Credentials::Kind;
    if (travel_ || greeting_) return close(reason::malformed, "a connection logs in once");
    if (login.wants_plain) client_.unpack_from_now_on();
    if (login.keeps_scenes) client_.keep_scenes_from_now_on(login.kept_scenes);
    if (login.version != wire::PROTOCOL_VERSION) {
      return close(reason::wrong_version,
                   fmt::format("this server speaks version {}", wire::PROTOCOL_VERSION));
    }
    if (login.kind != Kind::resume) login.secret = secure_random_bytes(resume_secret_bytes);
    const store::Credentials credentials{login.kind, login.text, hash_of(login.secret),
                                         login.last_left};
    greeting_ = std::make_unique<Greeting>(
        Greeting{id, std::move(login.secret), login.room, login.wants_udp, credentials});
    // After a stall, the client may have closed and logged in elsewhere. This login would throw it
    // out there, so it waits until all that has arrived is read.
    tell(handle(), Alarm{});
  }

  void serve(std::uint32_t, request::Input& input) {
    const room::InputNumber number = number_of(input.what);
    if (input.room == 0 || input.room != travel_->client_room())
      return client_.refusal(0, reason::not_in_room, number);
    if (!travel_->inputs().is_new(number)) return;
    if (travel_->inputs().unacknowledged() >= settings().max_unacknowledged_inputs) {
      return close(reason::flooding, fmt::format("at most {} inputs may be unacknowledged",
                                                 settings().max_unacknowledged_inputs));
    }
    if (auto* say = std::get_if<room::ChatInput>(&input.what)) screen(*say);
    if (auto submit = travel_->submit(std::move(input.what), last_heard_))
      tell(room_, std::move(*submit));
  }

  // A refused line still goes to the room, empty, to be acknowledged in its turn.
  void screen(room::ChatInput& say) {
    const char* refusal = limits_.refusal_of(say.text, Clock::now());
    if (refusal == nullptr) return;
    client_.refusal(0, refusal, say.number);
    say.text.clear();
  }

  void serve(std::uint32_t id, store::Destination& destination) {
    const bool is_named =
        is_plain_line(destination.name, max_name_bytes) &&
        (destination.blueprint.empty() || is_plain_line(destination.blueprint, max_name_bytes));
    if (destination.kind != store::Destination::Kind::by_id && !is_named) {
      return client_.refusal(id, reason::bad_name);
    }
    if (travel_->client_room() == 0 && node().metrics.is_busy.Value() > 0)
      return client_.refusal(id, reason::busy);
    travel(Travel::JoinRequest{id, std::move(destination)});
  }

  void serve(std::uint32_t id, request::ListRooms list) {
    if (listing_) return client_.refusal(id, reason::request_pending);
    listing_ = id;
    tell(node().reader, ListRoomsRequest{handle(), list.after});
  }

  void serve(std::uint32_t id, request::Resync) {
    if (travel_->client_room() == 0) return client_.refusal(id, reason::not_in_room);
    // Any attach that is under way brings a snapshot of its own.
    if (travel_->state() != Travel::State::playing) return;
    tell(room_, ResyncRequest{travel_->attach_id(), travel_->identity().player});
  }

  void serve(std::uint32_t id, request::Call& request) {
    if (const char* refusal = limits_.begin_call(request)) return client_.refusal(id, refusal);
    CallRequest call{handle(), id, std::move(request.address)};
    call.call.caller = travel_->identity().account;
    call.call.display_name = travel_->identity().display_name;
    call.call.is_muted = limits_.is_muted(Clock::now());
    call.call.message = std::move(request.message);
    tell(node().calls, std::move(call));
  }

  void serve(std::uint32_t, request::MovedToUdp) {
    if (!udp_move_ || !udp_move_->has_writer_moved())
      return close(reason::malformed, "movedToUdp answers the node's movedToUdp");
    std::exchange(udp_move_, nullptr)->end();
    client_.transport().start(*this);
    is_on_udp_ = true;
    node().metrics.udp_players.Increment();
  }

  void serve(std::uint32_t id, request::Leave) { travel(Travel::LeaveRequest{id}); }
  void serve(std::uint32_t id, request::Ping) { client_.pong(id); }

  void travel(Travel::Event event) {
    if (!travel_) return;
    for (Travel::Command& command : travel_->step(std::move(event), Clock::now())) obey(command);
    if (!travel_ || travel_->state() != Travel::State::playing) {
      room_ = nullptr;
      fast_polling_.reset();
    }
    set_alarm();
  }

  void obey(Travel::Command& command) {
    const auto ask = [this](const auto& actor, auto& question) {
      question.session = handle();
      tell(actor, std::move(question));
    };
    const Overloaded perform{
        [this](RouteToRoom& route) {
          route.sender = handle();
          tell(node().shard, std::move(route));
        },
        [this](SubmitInput& submit) { tell(room_, std::move(submit)); },
        [&](ReserveRequest& question) { ask(node().joins, question); },
        [&](LocateRequest& question) { ask(node().reader, question); },
        [&](FindRoomRequest& question) { ask(node().reader, question); },
        [this](Travel::SendJoined& joined) {
          room_ = std::move(joined.seated.room);
          if (FastPolling::is_needed_for(joined.seated.tick)) fast_polling_.emplace();
          if (joined.follows_failure) limits_.allow_resending(Clock::now());
          client_.joined(joined);
        },
        [this](const Travel::SendSettlement& settled) { client_.settlement(settled); },
        [this](const Travel::SendLeft& left) {
          client_.left(left.request, left.room, left.reason);
        },
        [this](const Travel::SendRefusal& no) {
          no.is_reason_from_game ? client_.refusal_by_rules(no.request, no.reason)
                                 : client_.refusal(no.request, no.reason);
        },
        [this](const Disconnect& dismissal) { close(dismissal); }};
    std::visit(perform, command);
  }

  /// A client with too much unsent gets no frames until it has read it all, and then a snapshot.
  bool keeps_up() {
    if (!behind_since_ && client_.arrears() > settings().client_backlog_bytes) {
      behind_since_ = Clock::now();
      node().metrics.clients_behind.Increment();
      set_alarm();
    }
    return !behind_since_;
  }

  Clock::time_point silence_deadline() const {
    return last_heard_ + (travel_ ? settings().heartbeat : settings().login_time);
  }

  void set_alarm() {
    if (is_closed_) return;
    auto time = silence_deadline();
    if (travel_) time = std::min(time, travel_->deadline().value_or(time));
    if (behind_since_) time = std::min(time, Clock::now() + backlog_check_interval);
    alarm_.ring_by(time, handle());
  }

  void close(const char* reason, std::string detail) {
    close({.reason = reason, .detail = std::move(detail)});
  }

  void close(const Disconnect& dismissal) {
    if (is_closed_) return;
    if (!dismissal.is_resumable || dismissal.reason == reason::too_slow) {
      spdlog::info("disconnecting {} at {}: {}", travel_ ? travel_->identity().account : "a client",
                   address_.to_string(), dismissal.reason);
    }
    client_.goodbye(dismissal);
    end();
  }

  // This may run in a socket's callback, where an actor cannot quit, so the alarm does that.
  void end() {
    is_closed_ = true;
    if (udp_move_) std::exchange(udp_move_, nullptr)->end();
    client_.close();
    if (is_on_udp_) node().metrics.udp_players.Decrement();
    if (travel_) {
      travel(Travel::ConnectionClosed{});
      node().metrics.players.Decrement();
    }
    travel_.reset();
    tell(node().object_manager, RemovePlayer{handle()});
    node().metrics.connections.Decrement();
    if (behind_since_) node().metrics.clients_behind.Decrement();
    alarm_.cancel();
    tell(handle(), Alarm{});
  }

  ClientWriter client_;
  boost::asio::ip::address address_;
  net::MessageSplitter splitter_;
  Limits limits_;
  AlarmClock alarm_;
  Clock::time_point last_heard_ = Clock::now();
  std::optional<Clock::time_point> behind_since_;
  std::optional<std::uint32_t> listing_;
  bool is_closed_ = false;
  bool is_on_udp_ = false;
  std::optional<FastPolling> fast_polling_;

  std::unique_ptr<Greeting> greeting_;
  std::unique_ptr<UdpMove> udp_move_;
  RoomHandle room_;               ///< While the player is seated.
  std::optional<Travel> travel_;  ///< From the welcome until the connection ends.
};

}  // namespace

SessionActor spawn_session(Loop& loop, const Context& node,
                           std::shared_ptr<net::Transport> transport) {
  return spawn_on<Session>(loop, node, std::move(transport));
}

}  // namespace troupe::actors
