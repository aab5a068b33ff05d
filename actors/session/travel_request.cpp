// How a session carries out its player's join, portal or leave.

#include "actors/session/travel_step.hpp"
#include "core/invariant.hpp"
#include "troupe/reason.hpp"

namespace troupe::actors {
namespace {

/// A reservation is early if it comes before the player's last arrival is stored. The database
/// refuses it, and the session tries again after a pause.
constexpr std::chrono::milliseconds early_reservation_pause{100};
constexpr int max_early_reservations = 10;

/// A join by name that rooms keep turning away gives up at either of these limits.
constexpr int max_times_turned_away = 64;
constexpr int max_rooms_opened = 3;

bool is_early_reservation(const store::ReservationResult& result, RoomId client_room) {
  return result.refusal == reason::request_pending ||
         (result.refusal == reason::summoned && result.room == client_room);
}

/// Whether the reason for which the account last left a room also says why a request has failed.
bool explains_failed_request(const store::AccountLocation& location) {
  const std::string& why = location.left_reason;
  return !location.left_by_rules && !why.empty() && why != reason::asked && why != reason::portal &&
         why != reason::summoned;
}

}  // namespace

void Travel::Step::on(JoinRequest& join) {
  if (self_.request_) return emit(SendRefusal{join.request, reason::request_pending});
  begin_request({Request::Kind::join, Phase::queued, join.request, std::move(join.destination)});
}

void Travel::Step::on(LeaveRequest leave) {
  if (self_.request_) return emit(SendRefusal{leave.request, reason::request_pending});
  begin_request({Request::Kind::leave, Phase::leaving, leave.request});
}

void Travel::Step::on(PortalReached& portal) {
  if (self_.state_ != State::playing || portal.attach_id != self_.attach_id_) return;
  if (self_.request_) {
    // An input that is sent again after a crash can step into the same portal a second time. That
    // needs no refusal.
    if (self_.request_->kind != Request::Kind::portal) {
      emit(SendRefusal{0, reason::request_pending});
    }
    return;
  }
  Request request{Request::Kind::portal, Phase::queued};
  request.destination.kind = store::Destination::Kind::by_name;
  request.destination.name = std::move(portal.destination);
  request.destination.entry = portal.entry;
  request.destination.party = self_.room_.party;
  begin_request(std::move(request));
}

void Travel::Step::on(ReserveReply& reply) {
  if (self_.phase() != Phase::reserving) return;
  store::ReservationResult& result = reply.reservation;
  Request& request = *self_.request_;
  if (result.refusal.empty()) {
    request.reserved_room = result.room;
    if (result.has_opened_room) ++request.rooms_opened;
    request.phase = Phase::leaving;
    // The location comes along if the player has no room to leave first.
    if (result.location) return follow(*result.location, reply.view);
  } else if (is_early_reservation(result, self_.client_room_) &&
             ++request.early_reservations < max_early_reservations) {
    request.phase = Phase::queued;
    if (self_.is_settled()) self_.deadline_ = now_ + early_reservation_pause;
  } else {
    refuse_request(result.refusal);
  }

  // The database may have the account in a room that this session does not know of. That happens
  // when a reservation was stored, but the connection to the database broke before the reply.
  const bool may_have_room = result.refusal.empty() || result.refusal == reason::store_unavailable;
  if (self_.state_ == State::awaiting_reservation ||
      (self_.state_ == State::lobby && may_have_room)) {
    return locate();
  }
  if (self_.phase() == Phase::leaving) continue_request();
}

void Travel::Step::begin_request(Request request) {
  self_.request_ = std::make_unique<Request>(std::move(request));
  continue_request();
}

void Travel::Step::continue_request() {
  if (!self_.request_ || !self_.is_settled()) return;
  Request& request = *self_.request_;
  if (request.phase == Phase::queued) {
    request.phase = Phase::reserving;
    emit(ReserveRequest{{}, self_.identity_, request.destination});
  } else if (request.phase == Phase::leaving && self_.state_ == State::lobby) {
    refuse_request(reason::not_in_room);
  } else if (request.phase == Phase::leaving) {
    const char* const why = request.kind == Request::Kind::portal ? reason::portal : reason::asked;
    const room::Remove remove{why, request.reserved_room, request.destination.entry};
    emit(SubmitInput{self_.attach_id_, {self_.identity_.player, remove}});
  }
}

void Travel::Step::update_request(const store::AccountLocation& location, RoomId room,
                                  bool is_new_visit) {
  Request& request = *self_.request_;
  const bool is_join = request.kind == Request::Kind::join;
  const bool has_reservation = request.reserved_room != 0;
  if (request.kind == Request::Kind::leave || (is_join && !has_reservation)) return;

  const bool has_left_reserved_room = location.left_room == request.reserved_room;
  if (has_reservation && room == request.reserved_room) {
    request.phase = Phase::arriving;
  } else if (request.phase == Phase::arriving && has_left_reserved_room && location.left_by_rules) {
    // The game has refused the player, with a reason of its own.
    emit(SendRefusal{finish_request(), location.left_reason, true});
  } else if (room == 0 && is_join && !std::exchange(request.has_lost_a_reservation, true)) {
    // The reservation is gone, for example because the old room ended first. It is made once more.
    request.phase = Phase::queued;
    request.reserved_room = 0;
  } else if (room == 0 || (is_new_visit && self_.room_.id != 0)) {
    // The player has ended up somewhere else, so the request has failed.
    const bool is_about_request = has_left_reserved_room || location.left_room == self_.room_.id;
    refuse_request(is_about_request && explains_failed_request(location) ? location.left_reason
                                                                         : reason::seat_lost);
  }
}

// A portal into a room that is full tries no other room: the player stays where it was.
bool Travel::Step::should_try_another_room(const store::AccountLocation& location) const {
  if (self_.phase() != Phase::arriving) return false;
  const Request& request = *self_.request_;
  const bool is_out_of_reserved_room =
      location.left_room == request.reserved_room &&
      (!location.room || location.room->id != request.reserved_room);
  const bool was_turned_away =
      !location.left_by_rules &&
      (location.left_reason == reason::room_locked ||
       (location.left_reason == reason::room_full && request.kind == Request::Kind::join));
  return is_out_of_reserved_room && was_turned_away &&
         request.destination.kind == store::Destination::Kind::by_name &&
         request.times_turned_away < max_times_turned_away &&
         request.rooms_opened < max_rooms_opened;
}

// The account may be on its way back to the room that it came from. The session does not enter that
// room, but asks for another seat at once.
void Travel::Step::try_another_room() {
  Request& request = *self_.request_;
  ++request.times_turned_away;
  request.reserved_room = 0;
  request.phase = Phase::reserving;
  request.destination.is_retry = true;
  set_state(State::awaiting_reservation);
  emit(ReserveRequest{{}, self_.identity_, request.destination});
}

std::uint32_t Travel::Step::finish_request() {
  check_invariant(self_.request_ != nullptr, "only a request that is under way is answered");
  return std::exchange(self_.request_, nullptr)->id;
}

void Travel::Step::refuse_request(std::string reason) {
  emit(SendRefusal{finish_request(), std::move(reason)});
}

}  // namespace troupe::actors
