#include "actors/session/itinerary.hpp"

#include "actors/runtime/loop_actor.hpp"
#include "core/reason.hpp"

namespace troupe::actors {
namespace {

constexpr std::chrono::milliseconds retry_pause{100};
constexpr std::chrono::seconds attach_patience{2};
constexpr int most_reservations = 5;

// Longer than a takeover. After that the client is sent to try from another node.
constexpr std::chrono::seconds search_patience{7};

}  // namespace

Itinerary::Itinerary(const Context& node, SessionActor session, Outlet& outlet,
                     store::Identity identity, NodeId gateway)
    : node_(node),
      session_(std::move(session)),
      outlet_(outlet),
      identity_(std::move(identity)),
      attachment_(node, session_, gateway, identity_) {}

void Itinerary::resume(RoomId room) {
  shown_room_ = room;
  locate();
}

void Itinerary::join(std::uint32_t request, store::Destination destination,
                     std::optional<room::Way> portal) {
  if (errand_) return outlet_.refusal(request, reason::request_pending);
  const room::Remove exit{portal ? reason::portal : reason::asked, 0, portal.value_or(room::Way{})};
  errand_ = std::make_unique<Errand>(Errand{request, std::move(destination), exit});
  if (!searching_since_) reserve();
}

void Itinerary::leave(std::uint32_t request) {
  if (errand_) return outlet_.refusal(request, reason::request_pending);
  if (shown_room_ == 0 && !searching_since_) return outlet_.refusal(request, reason::not_in_room);
  errand_ = std::make_unique<Errand>(
      Errand{.request = request, .exit = {reason::asked}, .must_exit = true});
  attachment_.remove(errand_->exit);
}

void Itinerary::reserve() {
  errand_->is_asking = true;
  errand_->must_exit = false;
  errand_->reserved = 0;
  tell(node_.store, Reserve{session_, identity_, *errand_->destination});
}

void Itinerary::on(Reserved& reserved) {
  store::Reservation& reservation = reserved.reservation;
  errand_->is_asking = false;
  errand_->reserved = errand_->exit.destination = reservation.room;
  if (reservation.whereabouts) return follow(*reservation.whereabouts, *reserved.view->content);

  // The store has not yet heard from the room that the player has just entered.
  if (reservation.refusal == reason::request_pending && ++errand_->waits < most_reservations) {
    return wake_in(retry_pause);
  }
  if (reservation.refusal.empty()) {
    errand_->must_exit = true;
    attachment_.remove(errand_->exit);
  } else {
    refuse_errand(reservation.refusal);
  }
  // The store may know of a room that this session does not, as after a commit in doubt.
  const bool is_in_doubt =
      reservation.refusal.empty() || reservation.refusal == reason::store_unavailable;
  if (is_in_doubt && room_.id == 0) locate();
}

void Itinerary::on(Seated& seated) {
  if (!attachment_.is_current(seated.ticket)) return;
  searching_since_.reset();
  deadline_.reset();
  shown_room_ = room_.id;
  const bool has_arrived = errand_ && errand_->reserved == room_.id;
  outlet_.joined(has_arrived ? std::exchange(errand_, nullptr)->request : 0, room_, seated);
  attachment_.on_seated(std::move(seated.room));

  if (!errand_ || errand_->is_asking) return;
  if (errand_->must_exit) return attachment_.remove(errand_->exit);
  errand_->reserved == 0 ? reserve() : refuse_errand(reason::seat_lost);
}

void Itinerary::on(const AtPortal& portal) {
  if (!attachment_.is_current(portal.ticket)) return;
  join(0, {.kind = store::Destination::Kind::by_name, .name = portal.destination}, portal.way);
}

void Itinerary::on(const Unseated& unseated) {
  if (!attachment_.is_current(unseated.ticket)) return;
  const bool was_seated = attachment_.is_seated();
  attachment_.detach();
  begin_search();
  if (unseated.moved_to != 0) {
    attachment_.attach_again(unseated.moved_to);
    return wake_in(attach_patience);
  }
  was_seated ? locate() : wake_in(retry_pause);
}

void Itinerary::start_afresh() {
  if (!attachment_.is_seated()) return;
  begin_search();
  attachment_.attach_again();
  wake_in(attach_patience);
}

void Itinerary::wake() {
  deadline_.reset();
  if (searching_since_) return locate();
  if (errand_ && errand_->destination && !errand_->is_asking && errand_->reserved == 0) reserve();
}

void Itinerary::begin_search() {
  if (!searching_since_) searching_since_ = Clock::now();
}

void Itinerary::locate() {
  attachment_.detach();
  begin_search();
  deadline_.reset();
  if (!std::exchange(is_locating_, true)) tell(node_.store, Locate{session_, identity_});
}

std::optional<Dismiss> Itinerary::on(Located& located) {
  is_locating_ = false;
  if (!searching_since_) return std::nullopt;
  auto& whereabouts = located.whereabouts;
  if (whereabouts && !whereabouts->dismissal.empty()) return Dismiss{whereabouts->dismissal};

  const bool is_same_room = whereabouts && whereabouts->room && whereabouts->room->id == room_.id;
  if (is_same_room && Clock::now() - *searching_since_ > search_patience) {
    return Dismiss{reason::room_unreachable, true,
                   located.view->gateways(whereabouts->room->owner)};
  }
  if (whereabouts) {
    follow(*whereabouts, *located.view->content);
  } else if (attachment_.can_attach_again()) {
    attachment_.attach_again();
    wake_in(attach_patience);
  } else {
    wake_in(retry_pause * 2);
  }
  return std::nullopt;
}

void Itinerary::follow(store::Whereabouts& whereabouts, const content::Bundle& content) {
  const RoomId room = whereabouts.room ? whereabouts.room->id : 0;
  // A battle can be over before its player has been shown it.
  const bool was_settled_unseen = shown_room_ == 0 && room_.id != 0 && room != room_.id &&
                                  whereabouts.left_room == room_.id &&
                                  !whereabouts.settlement.empty();
  if (was_settled_unseen) shown_room_ = room_.id;
  if (shown_room_ != 0 && room != shown_room_) end_stay(whereabouts, content);
  if (room != 0 && was_sent_back(whereabouts)) refuse_errand(whereabouts.left_reason);
  if (room != 0) {
    if (room != room_.id) searching_since_ = Clock::now();
    begin_search();
    room_ = std::move(*whereabouts.room);
    std::string().swap(room_.content);  // A hash, of no use to a session.
    if (room_.owner == 0) return wake_in(retry_pause * 5);
    attachment_.attach(room_.owner, room_.id, std::move(whereabouts.attach));
    return wake_in(attach_patience);
  }

  attachment_.forget();
  room_ = {};
  searching_since_.reset();
  deadline_.reset();
  if (!errand_ || errand_->is_asking) return;
  if (!errand_->destination) return refuse_errand(reason::not_in_room);
  const bool is_worth_retrying = !errand_->exit.way.by_portal && errand_->seats_lost++ == 0;
  is_worth_retrying ? reserve() : refuse_errand(whereabouts.left_reason);
}

// The avatar set out for the reserved seat, and has a new stay somewhere else.
bool Itinerary::was_sent_back(const store::Whereabouts& whereabouts) const {
  if (!errand_ || errand_->reserved == 0 || whereabouts.room->id == errand_->reserved) return false;
  return room_.id == errand_->reserved ||
         (room_.id == whereabouts.room->id && whereabouts.attach.stay != attachment_.stay());
}

void Itinerary::end_stay(const store::Whereabouts& whereabouts, const content::Bundle& content) {
  const bool is_known = whereabouts.left_room == shown_room_;
  if (is_known && !whereabouts.settlement.empty()) outlet_.settlement(whereabouts, content);
  const bool was_asked = errand_ && !errand_->destination;
  outlet_.left(was_asked ? std::exchange(errand_, nullptr)->request : 0,
               std::exchange(shown_room_, 0),
               is_known ? whereabouts.left_reason : reason::seat_lost);
  if (errand_) errand_->must_exit = false;
  attachment_.forget();
}

void Itinerary::refuse_errand(const std::string& reason) {
  outlet_.refusal(std::exchange(errand_, nullptr)->request,
                  reason.empty() ? reason::seat_lost : reason);
}

}  // namespace troupe::actors
