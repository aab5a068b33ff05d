#include "bots/bot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "room/encoding.hpp"
#include "troupe/reason.hpp"

namespace troupe::bots {
namespace {

using namespace std::chrono_literals;

constexpr TimeSpan update_period = 100ms;
constexpr TimeSpan request_pause = 250ms;

bool is_worth_retrying(const std::string& refusal) {
  return refusal == reason::store_unavailable || refusal == reason::no_room_host ||
         refusal == reason::request_pending;
}

}  // namespace

Bot::Bot(boost::asio::io_context& loop, Role role, Tally& tally, WakeQueue& wakes)
    : loop_(loop), role_(std::move(role)), tally_(tally), wakes_(wakes), random_{role_.seed} {
  wake_by(Clock::now());
}

void Bot::wake_by(Time time) {
  if (time >= wake_at_) return;
  wake_at_ = time;
  wakes_.emplace(time, this);
}

void Bot::wake(Time now) {
  wake_at_ = Time::max();
  count_bytes();
  if (retiring_ && !stay_ && !(client_ && client_->busy())) done_ = true;
  if (done_ || std::exchange(login_is_spent_, false)) {
    stay_.reset();
    client_.reset();
    counted_bytes_ = 0;
  }
  if (done_) return;

  if (!client_) {
    client_.emplace(loop_, role_.login, static_cast<Listener&>(*this), now);
    client_->set_ticket(role_.ticket);
  }
  client_->update(now);
  if (stay_ && !done_) return wake_by(std::min(play(now), now + update_period));
  enter(now);
  wake_by(now + update_period);
}

void Bot::count_bytes() {
  if (!client_) return;
  const std::uint64_t received = client_->bytes_received();
  tally_.traffic.bytes += received - std::exchange(counted_bytes_, received);
}

Time Bot::play(Time now) {
  stay_->note_silence(now);
  if (!retiring_ && !stay_->is_over(now)) return stay_->act(now);
  if (stay_->wind_up() && !client_->busy()) client_->leave();
  return Time::max();
}

void Bot::enter(Time now) {
  if (!outside_since_) outside_since_ = now;
  if (now - *outside_since_ > role_.login.patience) {
    return fail(last_refusal_.empty() ? "neverEntered" : last_refusal_,
                fmt::format("could not enter '{}' in time", role_.group.blueprint));
  }
  if (!client_->online() || client_->busy() || now < next_request_at_) return;
  next_request_at_ = now + request_pause;
  entry_request_ = role_.group.players_per_room == 1
                       ? client_->create(role_.room, role_.group.blueprint)
                       : client_->join(role_.room, role_.group.blueprint);
}

void Bot::on_message(wire::ServerMessage::Reader message) {
  if (done_) return;
  switch (message.which()) {
    case wire::ServerMessage::WELCOME:
      ++(std::exchange(resuming_, false) ? tally_.outcomes.resumes : tally_.outcomes.logins);
      wants_udp_ |= client_->gateway().scheme == Scheme::udp;
      break;
    case wire::ServerMessage::MOVED_TO_UDP:
      if (!std::exchange(has_used_udp_, true)) ++tally_.outcomes.udp_players;
      break;
    case wire::ServerMessage::JOINED:
      on_joined(message.getJoined());
      break;
    case wire::ServerMessage::LEFT:
      on_left(room::as_string(message.getLeft().getReason()));
      break;
    case wire::ServerMessage::REFUSAL:
      on_refusal(message);
      break;
    case wire::ServerMessage::ANSWER:
      if (const auto refusal = message.getAnswer().getRefusal(); refusal.size() > 0) {
        ++tally_.outcomes.refusals[room::as_string(refusal)];
      }
      break;
    case wire::ServerMessage::GOODBYE:
      if (message.getGoodbye().getReason() == reason::busy) on_busy();
      break;
    case wire::ServerMessage::SETTLEMENT:
      ++tally_.outcomes.settlements;
      break;
    case wire::ServerMessage::REWARD:
      for (const Amount& item : room::read_amounts(message.getReward().getItems())) {
        tally_.rewards[client_->account()][item.name] += item.amount;
      }
      break;
    default:
      break;
  }
  if (stay_) stay_->see(message);
  // These may let it ask for a room, or begin to act in one.
  if (!stay_ || message.isSnapshot()) wake_by(Clock::now());
}

void Bot::on_joined(wire::Joined::Reader joined) {
  if (!std::exchange(has_played_, true)) {
    ++tally_.outcomes.sessions;
    tally_.last_entry = Clock::now();
  }
  outside_since_.reset();
  last_refusal_.clear();
  is_turned_away_ = false;
  backoff_ = {};
  if (stay_ && stay_->is_continued_by(joined)) return;
  stay_ = std::make_unique<Stay>(Tactics::Means{*client_, tally_, random_, role_.verify},
                                 role_.group, joined);
}

void Bot::on_recovery(const Recovery& recovery) {
  if (stay_) stay_->receipts().recover(recovery);
}

void Bot::on_repeated_refusal(std::uint32_t input) {
  if (stay_) stay_->receipts().refused(input);
}

void Bot::on_answer(const Answer& answer) {
  if (stay_) stay_->see(answer);
}

void Bot::on_left(const std::string& why) {
  if (why != reason::asked && why != reason::portal && why != reason::finished) {
    ++tally_.outcomes.errors[why];
    if (stay_) stay_->give_up(Clock::now());
  }
  stay_.reset();
  login_is_spent_ = role_.group.log_in_again && why != reason::portal;
  if (!role_.ticket.empty() && why != reason::portal) retire();
}

void Bot::on_refusal(wire::ServerMessage::Reader message) {
  const std::string why = room::as_string(message.getRefusal().getReason());
  if (why == reason::busy && !stay_) {
    next_request_at_ = Clock::now() + backoff_.next();
    return on_busy();
  }
  ++tally_.outcomes.refusals[why];
  // A call, or a request to resync, can cross the end of a stay.
  if (stay_ || message.getRequest() != entry_request_ || entry_request_ == 0) return;
  last_refusal_ = why;
  if (!is_worth_retrying(why)) {
    fail(why, fmt::format("could not enter a room of the blueprint '{}'", role_.group.blueprint));
  }
}

void Bot::on_busy() {
  ++tally_.outcomes.refusals[reason::busy];
  is_turned_away_ = !stay_;
  outside_since_.reset();
}

void Bot::on_disconnect(const Ending& /*ending*/) {
  ++tally_.outcomes.disconnects;
  resuming_ = true;
}

void Bot::on_end(const Ending& ending) {
  if (ending.reason == reason::busy && !stay_) {
    login_is_spent_ = true;
    return;
  }
  if (has_played_ && !resuming_) ++tally_.outcomes.disconnects;
  fail(ending.reason, ending.detail);
}

void Bot::fail(const std::string& reason, const std::string& detail) {
  if (std::exchange(done_, true)) return;
  ++tally_.outcomes.errors[reason];
  failure_ = detail.empty() ? reason : fmt::format("{} ({})", detail, reason);
  if (stay_) stay_->give_up(Clock::now());
  stay_.reset();
}

}  // namespace troupe::bots
