#include "actors/session/travel.hpp"

#include <utility>

#include "actors/session/travel_step.hpp"
#include "core/invariant.hpp"

namespace troupe::actors {

// A node that is cut off from the database plays on for one lease, and a takeover undoes all of
// that. It also undoes the ticks that were waiting for a checkpoint. So the input tail must reach
// back further than both together.
Travel::Travel(store::Identity identity, AttachId base_attach_id, store::Timing timing,
               std::uint32_t grace_ms)
    : attach_id_(base_attach_id),
      inputs_(timing.lease + store::max_pause_between_saves + std::chrono::seconds(1)),
      identity_(std::move(identity)),
      timing_(timing),
      grace_ms_(grace_ms) {}

Travel::Actions Travel::step(Event event, Clock::time_point now) {
  if (state_ == State::closed) return {};
  Actions actions = Step(*this, now).run(event);
  check_invariants();
  return actions;
}

std::optional<SubmitInput> Travel::submit(PlayerInput input, Clock::time_point now) {
  inputs_.add(input, now);
  if (state_ != State::playing) return std::nullopt;
  inputs_.mark_sent();
  const bool is_expected_resend =
      std::holds_alternative<room::GameInput>(input) && std::exchange(expects_resend_, false);
  return to_message(std::move(input), is_expected_resend || now < resending_until_);
}

SubmitInput Travel::to_message(PlayerInput input, bool is_late) const {
  if (auto* game_input = std::get_if<room::GameInput>(&input)) game_input->is_late = is_late;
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
  if (state_ == State::closed)
    return check_invariant(!deadline_, "a closed session has no deadline");

  check_invariant(client_room_ == 0 || room_.id == 0 || client_room_ == room_.id,
                  "a session and its client are in the same room");
  check_invariant(client_room_ != 0 || inputs_.unacknowledged() == 0,
                  "only a client that is in a room has unacknowledged inputs");
  check_invariant(state_ != State::lobby || (room_.id == 0 && client_room_ == 0),
                  "a player in the lobby has no room");
  check_invariant(state_ != State::playing || (client_room_ != 0 && !entry_ && refused_up_to_),
                  "a playing session has had its attach confirmed");
  check_invariant(!is_attached() || (room_.id != 0 && room_.owner != 0),
                  "an attached session knows its room and that room's owner");
  check_invariant(state_ != State::entering || entry_, "an entering session has the avatar");
  check_invariant(!entry_ || must_locate_,
                  "a session asks the database before it tries to enter again");

  // The session always waits for something that is sure to come: a reply from the database, the end
  // of a visit, or its deadline.
  const bool needs_deadline =
      is_attaching() || state_ == State::backing_off || (is_settled() && phase() == Phase::queued);
  check_invariant(deadline_.has_value() == needs_deadline,
                  "a session has a deadline exactly when it waits for one");
  check_invariant(state_ != State::awaiting_reservation || phase() == Phase::reserving,
                  "a session awaits only a reservation that it has asked for");
  check_invariant(state_ != State::locating || phase() != Phase::reserving,
                  "a session has one open question about its account at a time");
  check_invariant(state_ != State::lobby || phase() != Phase::leaving,
                  "a player who is leaving has a room");
  check_invariant(
      phase() != Phase::arriving || (!is_settled() && request_->reserved_room == room_.id),
      "an arriving player is on its way to the reserved room");
}

}  // namespace troupe::actors
