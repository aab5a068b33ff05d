// How a session finds its player's room and attaches to it.

#include <algorithm>

#include "actors/session/travel_step.hpp"
#include "troupe/reason.hpp"

namespace troupe::actors {
namespace {

/// An attach can get lost, for example when it reaches a room that is just ending.
constexpr std::chrono::seconds attach_timeout{2};

/// The pause between two attempts of one search doubles, from the first of these to the second.
constexpr std::chrono::milliseconds min_backoff{10};
constexpr std::chrono::milliseconds max_backoff{200};

/// How long after `joined` a client may still be sending its inputs again.
constexpr std::chrono::seconds client_resend_time{1};

}  // namespace

// The session's own events

void Travel::Step::on(Resume resume) {
  self_.client_room_ = resume.room;
  locate();
}

void Travel::Step::on(FramesMissed) {
  if (self_.state_ == State::playing) attach(State::rejoining);
}

void Travel::Step::on(Timeout) {
  if (!self_.deadline_ || now_ < *self_.deadline_) return;
  self_.deadline_.reset();
  if (self_.is_settled()) return continue_request();
  if (self_.state_ == State::backing_off) return retry();
  // An attach has had no reply.
  must_locate() ? locate() : find_room();
}

void Travel::Step::on(ConnectionClosed) {
  set_state(State::closed);
}

// The room's messages

void Travel::Step::on(Attached& attached) {
  if (!self_.is_attaching() || attached.attach_id != self_.attach_id_) return;
  // If the room has fallen back to a checkpoint, the inputs that it lost are not sent again.
  if (self_.epoch_ < attached.rewound_epoch) self_.inputs_.void_sent_inputs();
  // A crash has undone inputs that only the client has. The room would skip them if it took a later
  // input first, and some may be on their way. A resume makes the client send all of them in order.
  if (self_.inputs_.has_missed_inputs_after(attached.last_input)) {
    return disconnect({reason::node_lost, true});
  }
  const bool is_recovery =
      self_.client_room_ != 0 && !self_.entry_ && self_.epoch_ != attached.epoch;
  set_state(State::playing);
  self_.entry_.reset();
  self_.must_locate_ = false;
  self_.epoch_ = attached.epoch;
  self_.client_room_ = self_.room_.id;
  self_.refused_up_to_ = self_.refused_up_to_.value_or(attached.last_input);

  // A client that has just arrived has no inputs to send again. Any other client may have some.
  const bool has_arrived = self_.phase() == Phase::arriving;
  self_.resending_until_ = has_arrived ? Clock::time_point() : now_ + client_resend_time;
  self_.expects_resend_ = !has_arrived && attached.last_input == 0;

  auto missing_inputs = self_.inputs_.resend_after(attached.last_input, now_);
  emit(SendJoined{has_arrived ? finish_request() : 0, self_.room_, self_.visit_,
                  std::move(attached), is_recovery});
  for (PlayerInput& input : missing_inputs) emit(self_.to_message(std::move(input), true));
  continue_request();
}

void Travel::Step::on(const Detached& detached) {
  if (!self_.is_attached() || detached.attach_id != self_.attach_id_) return;
  has_room_detached_ = true;
  switch (detached.cause) {
    case Detached::Cause::visit_ended:
      self_.must_locate_ = true;
      return back_off();
    case Detached::Cause::moved:
      self_.room_.owner = detached.moved_to;
      return attach(State::following_move);
    case Detached::Cause::link_lost:
      return must_locate() ? back_off() : attach(State::reconnecting);
    case Detached::Cause::no_route:
      return find_room();
  }
}

// The database's messages

// If the player is in a room, that room ends its visit, and the session then asks where the account
// is. So only a session in the lobby has to act here.
void Travel::Step::on(SeatAssigned) {
  self_.has_assigned_seat_ = true;
  if (self_.state_ == State::lobby) locate();
}

void Travel::Step::on(const FindRoomReply& reply) {
  if (self_.state_ != State::finding_room || reply.room != self_.room_.id) return;
  if (reply.has_ended) self_.must_locate_ = true;
  // Without a new owner the old one is tried again. It may still run the room, for example while
  // the database is unavailable.
  if (reply.owner == 0 || reply.owner == self_.room_.owner) return back_off();
  self_.room_.owner = reply.owner;
  self_.retries_ = 0;
  retry();
}

void Travel::Step::on(LocateReply& reply) {
  if (self_.state_ != State::locating) return;
  if (!reply.location) {
    // The database is unavailable. Even an overdue search goes on, because no other gateway could
    // take the client now.
    if (self_.phase() == Phase::queued) refuse_request(reason::store_unavailable);
    return self_.must_locate_ ? back_off() : attach(State::rejoining);
  }
  store::AccountLocation& location = *reply.location;
  if (!location.dismissal.empty()) {
    return disconnect({location.dismissal, false, {}, location.ban_reason});
  }
  const bool is_same_visit =
      location.room && location.room->id == self_.room_.id && location.attach.visit == self_.visit_;
  if (is_same_visit && is_search_overdue()) {
    return disconnect({reason::room_unreachable, true, reply.view->gateways(location.room->owner)});
  }
  follow(location, reply.view);
}

// The parts of a search

void Travel::Step::set_state(State state) {
  if (self_.is_attached() && state != State::playing && !std::exchange(has_room_detached_, false)) {
    route({self_.identity_.player, room::Detach{self_.identity_.connection, self_.grace_ms_}});
  }
  if (self_.is_settled()) begin_search();
  self_.state_ = state;
  self_.deadline_.reset();
}

void Travel::Step::locate() {
  if (self_.room_.id == 0) self_.must_locate_ = true;
  if (self_.phase() == Phase::reserving) return set_state(State::awaiting_reservation);
  set_state(State::locating);
  self_.has_assigned_seat_ = false;
  emit(LocateRequest{{}, self_.identity_});
}

void Travel::Step::find_room() {
  set_state(State::finding_room);
  emit(FindRoomRequest{{}, self_.room_.id});
}

void Travel::Step::attach(State state) {
  set_state(state);
  self_.deadline_ = now_ + attach_timeout;
  ++self_.attach_id_.serial;
  const store::Identity& who = self_.identity_;
  const room::Attach rejoin{who.account, self_.visit_, who.login, who.connection, true};
  route({who.player, self_.entry_ ? *self_.entry_ : rejoin});
}

void Travel::Step::retry() {
  must_locate() ? locate() : attach(State::rejoining);
}

// The first retry of a search has no pause.
void Travel::Step::back_off() {
  set_state(State::backing_off);
  const int earlier_retries = self_.retries_++;
  if (earlier_retries == 0) return retry();
  const int factor = 1 << std::min(earlier_retries - 1, 8);
  self_.deadline_ = now_ + std::min(min_backoff * factor, max_backoff);
}

void Travel::Step::follow(store::AccountLocation& location, const SharedClusterView& view) {
  if (should_try_another_room(location)) return try_another_room();
  const RoomId room = location.room ? location.room->id : 0;
  const bool is_new_visit = room != self_.room_.id || location.attach.visit != self_.visit_;
  report_leaving(location, room, view);
  if (self_.request_) update_request(location, room, is_new_visit);
  if (is_new_visit) {
    self_.inputs_.void_sent_inputs();
    begin_search();
  }

  // The state changes before the visit does, because a detach must name the old room.
  set_state(room == 0 ? State::lobby : State::locating);
  if (room == 0) {
    set_visit({}, {.entered = true});
    return self_.has_assigned_seat_ ? locate() : continue_request();
  }
  set_visit(std::move(*location.room), std::move(location.attach));
  if (self_.room_.owner == 0) return find_room();
  attach(self_.entry_ ? State::entering : State::rejoining);
}

void Travel::Step::set_visit(store::Room room, room::Attach attach) {
  self_.room_ = {room.id,
                 room.owner,
                 room.party_id(),
                 room.capacity,
                 std::move(room.name),
                 std::move(room.blueprint),
                 std::move(room.kind)};
  self_.visit_ = attach.visit;
  self_.entry_ = attach.entered ? nullptr : std::make_unique<room::Attach>(std::move(attach));
  // A retry must ask the database again in two cases. A reservation can expire, and the row of a
  // room without an owner may lack the name that the client needs.
  self_.must_locate_ = self_.entry_ || self_.room_.owner == 0;
}

void Travel::Step::report_leaving(store::AccountLocation& location, RoomId new_room,
                                  const SharedClusterView& view) {
  // A battle can be over before its client has been told that it joined.
  const bool has_ended_unseen = self_.client_room_ == 0 && !location.settlement.empty() &&
                                location.left_room == self_.room_.id;
  const RoomId old_room = has_ended_unseen ? self_.room_.id : self_.client_room_;
  if (old_room == 0 || old_room == new_room) return;

  // The database keeps the reason and the settlement only for the last room that the account left.
  const bool is_last_left = location.left_room == old_room;
  if (is_last_left && !location.settlement.empty()) {
    emit(SendSettlement{std::move(location.settlement), std::move(location.profile), view});
  }
  const bool has_asked_to_leave = self_.request_ && self_.request_->kind == Request::Kind::leave;
  emit(SendLeft{has_asked_to_leave ? finish_request() : 0, old_room,
                is_last_left ? location.left_reason : reason::seat_lost});
  self_.client_room_ = 0;
  self_.inputs_.clear();
}

void Travel::Step::disconnect(Disconnect message) {
  set_state(State::closed);
  emit(std::move(message));
}

void Travel::Step::route(room::Input input) {
  emit(RouteToRoom{self_.room_.owner,
                   self_.room_.id,
                   self_.attach_id_,
                   std::move(input),
                   {},
                   self_.refused_up_to_});
}

void Travel::Step::begin_search() {
  self_.search_began_ = now_;
  self_.retries_ = 0;
}

bool Travel::Step::is_search_overdue() const {
  return !self_.is_settled() && now_ - self_.search_began_ > self_.timing_.room_search();
}

}  // namespace troupe::actors
