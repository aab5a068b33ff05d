#include "actors/session/travel.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "troupe/reason.hpp"

namespace troupe::actors {
namespace {

using namespace std::chrono_literals;

/// An attach can get lost, as when it meets a room that is just ending.
constexpr auto attach_timeout = 2s;

/// The pause between two tries of one search doubles from the first to the last of these.
constexpr auto shortest_backoff = 10ms;
constexpr auto longest_backoff = 200ms;

/// For a reservation that comes before the database has heard of the player's last arrival.
constexpr auto early_reservation_pause = 100ms;
constexpr int max_early_reservations = 10;

/// A join by name that rooms turn away gives up after this many tries, or this many new rooms.
constexpr int max_times_turned_away = 64;
constexpr int max_rooms_opened = 3;

/// How long after `joined` a client may still be sending its inputs again.
constexpr auto client_resend_time = 1s;

}  // namespace

class Travel::Transition {
 public:
  Transition(Travel& travel, Clock::time_point now) : self_(travel), now_(now) {}

  Commands run(Event& event) && {
    std::visit([this](auto& what) { on(what); }, event);
    return std::move(commands_);
  }

 private:
  using Kind = Request::Kind;

  // The session's events.

  void on(Resume resume) {
    self_.client_room_ = resume.room;
    locate();
  }

  void on(JoinRequest& join) {
    if (self_.request_) return emit(SendRefusal{join.request, reason::request_pending});
    begin({Kind::join, Phase::queued, join.request, std::move(join.destination)});
  }

  void on(LeaveRequest leave) {
    if (self_.request_) return emit(SendRefusal{leave.request, reason::request_pending});
    begin({Kind::leave, Phase::leaving, leave.request});
  }

  void on(Refresh) {
    if (self_.state_ == State::playing) attach(State::rejoining);
  }

  void on(Timeout) {
    if (!self_.deadline_ || now_ < *self_.deadline_) return;
    self_.deadline_.reset();
    if (is_settled()) return continue_request();
    if (self_.state_ == State::backing_off) return retry();
    must_locate() ? locate() : find_room();
  }

  void on(ConnectionClosed) { close(); }

  // The room's events.

  void on(Attached& seated) {
    if (!self_.is_attaching() || seated.attach_id != self_.attach_id_) return;
    // The room went back to a checkpoint, and what the inputs since then earned may be stored.
    if (self_.epoch_ < seated.rewound_epoch) self_.inputs_.void_sent();
    const bool follows_failure =
        self_.client_room_ != 0 && !self_.entry_ && self_.epoch_ != seated.epoch;
    enter(State::playing);
    self_.entry_.reset();
    self_.must_locate_ = false;
    self_.epoch_ = seated.epoch;
    self_.client_room_ = self_.room_.id;
    self_.refused_up_to_ = self_.refused_up_to_.value_or(seated.last_input);

    const bool has_arrived = self_.phase() == Phase::arriving;
    self_.late_until_ = has_arrived ? Clock::time_point() : now_ + client_resend_time;
    self_.expects_resend_ = !has_arrived && seated.last_input == 0;
    auto missing = self_.inputs_.resend_after(seated.last_input, now_);
    emit(SendJoined{has_arrived ? finish_request() : 0, self_.room_, self_.stay_, std::move(seated),
                    follows_failure});
    for (PlayerInput& input : missing) emit(self_.to_submit(std::move(input), true));
    continue_request();
  }

  void on(PortalReached& portal) {
    if (self_.state_ != State::playing || portal.attach_id != self_.attach_id_) return;
    if (self_.request_) {
      // A move that is sent again after a crash can step into the same portal again.
      if (self_.request_->kind != Kind::portal) emit(SendRefusal{0, reason::request_pending});
      return;
    }
    begin({.kind = Kind::portal,
           .phase = Phase::queued,
           .destination = {.kind = store::Destination::Kind::by_name,
                           .name = std::move(portal.destination),
                           .entry = portal.entry,
                           .party = self_.room_.party_id()}});
  }

  void on(const Detached& unseated) {
    if (!self_.is_attached() || unseated.attach_id != self_.attach_id_) return;
    is_attach_spent_ = true;
    switch (unseated.cause) {
      case Detached::Cause::visit_ended:
        self_.must_locate_ = true;
        return back_off();
      case Detached::Cause::moved:
        self_.room_.owner = unseated.moved_to;
        return attach(State::following_move);
      case Detached::Cause::link_lost:
        return must_locate() ? back_off() : attach(State::reconnecting);
      case Detached::Cause::no_route:
        return find_room();
    }
  }

  // The store's events.

  // A room ends the stay of a player who is summoned, so only the lobby has to be told.
  void on(SeatAssigned) {
    self_.was_summoned_ = true;
    if (self_.state_ == State::lobby) locate();
  }

  void on(const FindRoomReply& found) {
    if (self_.state_ != State::finding_room || found.room != self_.room_.id) return;
    if (found.has_ended) self_.must_locate_ = true;
    // Without news the old owner is tried again: it may play on while the database is away.
    if (found.owner == 0 || found.owner == self_.room_.owner) return back_off();
    self_.room_.owner = found.owner;
    self_.retries_ = 0;
    retry();
  }

  void on(LocateReply& located) {
    if (self_.state_ != State::locating) return;
    if (!located.location) {
      if (self_.phase() == Phase::queued) refuse_request(reason::store_unavailable);
      // A search that is overdue goes on while the database cannot say where to send the client.
      return self_.must_locate_ ? back_off() : attach(State::rejoining);
    }
    store::AccountLocation& found = *located.location;
    if (!found.dismissal.empty()) return dismiss({found.dismissal, false, {}, found.ban_reason});
    if (found.room && found.room->id == self_.room_.id && found.attach.visit == self_.stay_ &&
        is_overdue()) {
      return dismiss({reason::room_unreachable, true, located.view->gateways(found.room->owner)});
    }
    follow(found, located.view);
  }

  void on(ReserveReply& reserved) {
    if (self_.phase() != Phase::reserving) return;
    store::ReservationResult& answer = reserved.reservation;
    Request& request = *self_.request_;
    if (answer.refusal.empty()) {
      request.reserved = answer.room;
      if (answer.has_opened_room) ++request.rooms_opened;
      request.phase = Phase::leaving;
      if (answer.location) return follow(*answer.location, reserved.view);
    } else if (is_early(answer) && ++request.early_tries < max_early_reservations) {
      request.phase = Phase::queued;
      if (is_settled()) self_.deadline_ = now_ + early_reservation_pause;
    } else {
      refuse_request(answer.refusal);
    }

    // The database may know of a room that this session does not, as after a commit in doubt.
    const bool may_have_room =
        answer.refusal.empty() || answer.refusal == reason::store_unavailable;
    if (self_.state_ == State::awaiting_reservation ||
        (self_.state_ == State::lobby && may_have_room)) {
      return locate();
    }
    if (self_.phase() == Phase::leaving) continue_request();
  }

  /// Whether it was refused because the database has not heard of the player's last arrival.
  bool is_early(const store::ReservationResult& answer) const {
    return answer.refusal == reason::request_pending ||
           (answer.refusal == reason::summoned && answer.room == self_.client_room_);
  }

  // The way to the room. Each of these ends in a new state.

  void enter(State state) {
    if (self_.is_attached() && state != State::playing && !std::exchange(is_attach_spent_, false)) {
      route(room::Detach{self_.identity_.connection, self_.grace_ms_});
    }
    if (is_settled()) begin_search();
    self_.state_ = state;
    self_.deadline_.reset();
  }

  void locate() {
    if (self_.room_.id == 0) self_.must_locate_ = true;
    if (self_.phase() == Phase::reserving) return enter(State::awaiting_reservation);
    enter(State::locating);
    self_.was_summoned_ = false;
    emit(LocateRequest{{}, self_.identity_});
  }

  void find_room() {
    enter(State::finding_room);
    emit(FindRoomRequest{{}, self_.room_.id});
  }

  void attach(State state) {
    enter(state);
    self_.deadline_ = now_ + attach_timeout;
    ++self_.attach_id_.serial;
    const store::Identity& who = self_.identity_;
    route(self_.entry_ ? *self_.entry_
                       : room::Attach{who.account, self_.stay_, who.login, who.connection, true});
  }

  void retry() { must_locate() ? locate() : attach(State::rejoining); }

  /// The first retry of a search is made at once.
  void back_off() {
    enter(State::backing_off);
    const int earlier = self_.retries_++;
    if (earlier == 0) return retry();
    self_.deadline_ =
        now_ + std::min(shortest_backoff * (1 << std::min(earlier - 1, 8)), longest_backoff);
  }

  void close() { enter(State::closed); }

  void dismiss(Disconnect dismissal) {
    close();
    emit(std::move(dismissal));
  }

  /// Acts on where the database has the account.
  void follow(store::AccountLocation& found, const SharedClusterView& view) {
    const RoomId room = found.room ? found.room->id : 0;
    if (should_try_another_room(found)) return try_another_room();
    const bool is_new_stay = room != self_.room_.id || found.attach.visit != self_.stay_;
    tell_of_leaving(found, room, view);
    if (self_.request_) track_request(found, room, is_new_stay);
    if (is_new_stay) {
      self_.inputs_.void_sent();
      begin_search();
    }

    if (room == 0) {
      enter(State::lobby);
      take_stay({}, {.entered = true});
      return self_.was_summoned_ ? locate() : continue_request();
    }
    // The detach must name the old room.
    enter(State::locating);
    take_stay(std::move(*found.room), std::move(found.attach));
    if (self_.room_.owner == 0) return find_room();
    attach(self_.entry_ ? State::entering : State::rejoining);
  }

  void take_stay(store::Room room, room::Attach attach) {
    self_.room_ = std::move(room);
    std::string().swap(self_.room_.content);  // A hash, of no use to a session.
    self_.stay_ = attach.visit;
    self_.entry_ = attach.entered ? nullptr : std::make_unique<room::Attach>(std::move(attach));
    // A reserved seat can expire, and a room without an owner comes without its name.
    self_.must_locate_ = self_.entry_ || self_.room_.owner == 0;
  }

  /// Tells the client, if the room that it knows is not `room`.
  void tell_of_leaving(store::AccountLocation& found, RoomId room, const SharedClusterView& view) {
    // A battle can be over before its player has been shown it.
    const bool was_settled_unseen =
        self_.client_room_ == 0 && !found.settlement.empty() && found.left_room == self_.room_.id;
    const RoomId left = was_settled_unseen ? self_.room_.id : self_.client_room_;
    if (left == 0 || left == room) return;

    const bool is_known = found.left_room == left;
    if (is_known && !found.settlement.empty()) {
      emit(SendSettlement{std::move(found.settlement), std::move(found.profile), view});
    }
    const bool was_asked = self_.request_ && self_.request_->kind == Kind::leave;
    emit(SendLeft{was_asked ? finish_request() : 0, left,
                  is_known ? found.left_reason : reason::seat_lost});
    self_.client_room_ = 0;
    self_.inputs_.clear();
  }

  // The player's join, portal or leave.

  void begin(Request request) {
    self_.request_ = std::make_unique<Request>(std::move(request));
    continue_request();
  }

  /// Takes the request's next step, unless a search must end first.
  void continue_request() {
    if (!self_.request_ || !is_settled()) return;
    Request& request = *self_.request_;
    if (request.phase == Phase::queued) {
      request.phase = Phase::reserving;
      emit(ReserveRequest{{}, self_.identity_, request.destination});
    } else if (request.phase == Phase::leaving && self_.state_ == State::lobby) {
      refuse_request(reason::not_in_room);
    } else if (request.phase == Phase::leaving) {
      const room::Remove remove{request.kind == Kind::portal ? reason::portal : reason::asked,
                                request.reserved, request.destination.entry};
      emit(SubmitInput{self_.attach_id_, {self_.identity_.player, remove}});
    }
  }

  /// A portal that leads where there is no place to stand leaves the player where it was.
  bool should_try_another_room(const store::AccountLocation& found) const {
    if (self_.phase() != Phase::arriving) return false;
    const Request& request = *self_.request_;
    const bool was_turned_away =
        found.left_room == request.reserved && !found.left_by_rules &&
        (!found.room || found.room->id != request.reserved) &&
        (found.left_reason == reason::room_locked ||
         (found.left_reason == reason::room_full && request.kind == Kind::join));
    return was_turned_away && request.destination.kind == store::Destination::Kind::by_name &&
           request.times_turned_away < max_times_turned_away &&
           request.rooms_opened < max_rooms_opened;
  }

  /// It asks at once, without entering the room that the account may be on its way back to.
  void try_another_room() {
    Request& request = *self_.request_;
    ++request.times_turned_away;
    request.reserved = 0;
    request.phase = Phase::reserving;
    request.destination.is_retry = true;
    enter(State::awaiting_reservation);
    emit(ReserveRequest{{}, self_.identity_, request.destination});
  }

  /// Works out what became of a join or a portal, now that the account is in `room`.
  void track_request(const store::AccountLocation& found, RoomId room, bool is_new_stay) {
    Request& request = *self_.request_;
    const bool has_seat = request.reserved != 0;
    if (request.kind == Kind::leave || (request.kind == Kind::join && !has_seat)) return;
    if (has_seat && room == request.reserved) {
      request.phase = Phase::arriving;
    } else if (request.phase == Phase::arriving && found.left_room == request.reserved &&
               found.left_by_rules) {
      emit(SendRefusal{finish_request(), found.left_reason, true});
    } else if (room == 0 && request.kind == Kind::join &&
               !std::exchange(request.has_lost_a_seat, true)) {
      // As when the room that it was to leave ended first.
      request.phase = Phase::queued;
      request.reserved = 0;
    } else if (room == 0 || (is_new_stay && self_.room_.id != 0)) {
      // The database has the reason for the last stay's end, which may not be about this request.
      const std::string& why = found.left_reason;
      const bool explains_it =
          (found.left_room == self_.room_.id || found.left_room == request.reserved) &&
          !found.left_by_rules && !why.empty() && why != reason::asked && why != reason::portal &&
          why != reason::summoned;
      refuse_request(explains_it ? why : reason::seat_lost);
    }
  }

  /// Returns the number that its answer must have.
  std::uint32_t finish_request() { return std::exchange(self_.request_, nullptr)->id; }
  void refuse_request(std::string why) { emit(SendRefusal{finish_request(), std::move(why)}); }

  bool is_settled() const { return self_.state_ == State::lobby || self_.state_ == State::playing; }

  void begin_search() {
    self_.search_began_ = now_;
    self_.retries_ = 0;
  }

  /// The search has outlasted a takeover, so the client is better off on another node.
  bool is_overdue() const {
    return !is_settled() && now_ - self_.search_began_ > self_.timing_.room_search();
  }
  bool must_locate() const { return self_.must_locate_ || is_overdue(); }

  template <class Change>
  void route(Change change) {
    emit(RouteToRoom{self_.room_.owner,
                     self_.room_.id,
                     self_.attach_id_,
                     {self_.identity_.player, std::move(change)},
                     {},
                     self_.refused_up_to_});
  }

  void emit(Command command) { commands_.push_back(std::move(command)); }

  Travel& self_;
  Clock::time_point now_;
  Commands commands_;
  bool is_attach_spent_ = false;  ///< The other side has ended it, so it needs no detach.
};

// A node that is cut off from the database plays on for a lease, and all of that is undone.
Travel::Travel(store::Identity identity, AttachId first, store::Timing timing,
               std::uint32_t grace_ms)
    : attach_id_(first),
      inputs_(timing.lease + 1s),
      identity_(std::move(identity)),
      timing_(timing),
      grace_ms_(grace_ms) {}

Travel::Commands Travel::step(Event event, Clock::time_point now) {
  if (state_ == State::closed) return {};
  Commands commands = Transition(*this, now).run(event);
  check_invariants();
  return commands;
}

std::optional<SubmitInput> Travel::submit(PlayerInput input, Clock::time_point now) {
  inputs_.add(input, now);
  if (state_ != State::playing) return std::nullopt;
  inputs_.mark_sent();
  const bool is_first_since_attach =
      std::holds_alternative<room::GameInput>(input) && std::exchange(expects_resend_, false);
  return to_submit(std::move(input), is_first_since_attach || now < late_until_);
}

SubmitInput Travel::to_submit(PlayerInput input, bool is_late) const {
  if (auto* play = std::get_if<room::GameInput>(&input)) play->is_late = is_late;
  return std::visit(
      [this](auto& what) {
        what.login = identity_.login;
        return SubmitInput{attach_id_, {identity_.player, std::move(what)}};
      },
      input);
}

bool Travel::is_attaching() const {
  return state_ == State::entering || state_ == State::following_move ||
         state_ == State::reconnecting || state_ == State::rejoining;
}

void Travel::check_invariants() const {
  const auto require = [this](bool holds, const char* what) {
    if (holds) return;
    throw std::logic_error(fmt::format("the travel of {} is in state {} and phase {}, but {}",
                                       identity_.account, static_cast<int>(state_),
                                       static_cast<int>(phase()), what));
  };
  if (state_ == State::closed) return require(!deadline_, "it has a deadline");

  require(client_room_ == 0 || room_.id == 0 || client_room_ == room_.id,
          "its client is in another room");
  require(client_room_ != 0 || inputs_.unacknowledged() == 0, "it has inputs for no room");
  require(state_ != State::lobby || (room_.id == 0 && client_room_ == 0), "it has a room");
  require(state_ != State::playing || (client_room_ != 0 && !entry_ && refused_up_to_),
          "it was never seated");
  require(!is_attached() || (room_.id != 0 && room_.owner != 0), "it is attached to nothing");
  require(state_ != State::entering || entry_, "it has no avatar");
  require(!entry_ || must_locate_, "it would enter again without asking");

  // Whatever it waits for is sure to come: an answer of the store, the end of a stay or a deadline.
  const bool is_settled = state_ == State::lobby || state_ == State::playing;
  const bool needs_deadline =
      is_attaching() || state_ == State::backing_off || (is_settled && phase() == Phase::queued);
  require(deadline_.has_value() == needs_deadline, "its deadline does not fit");
  require(state_ != State::awaiting_reservation || phase() == Phase::reserving,
          "no reservation is being made");
  require(state_ != State::locating || phase() != Phase::reserving, "it has two questions open");
  require(state_ != State::lobby || phase() != Phase::leaving, "it has no room to leave");
  require(phase() != Phase::arriving || (!is_settled && request_->reserved == room_.id),
          "it is not on its way to the reserved room");
}

}  // namespace troupe::actors
