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

Bot::Bot(boost::asio::io_context& loop, Options options, RunStats& stats, WakeQueue& wakes)
    : loop_(loop),
      options_(std::move(options)),
      stats_(stats),
      wakes_(wakes),
      random_{options_.seed} {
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
  if (is_stopping_ && !visit_ && !(client_ && client_->busy())) done_ = true;
  if (done_ || std::exchange(needs_new_login_, false)) {
    visit_.reset();
    client_.reset();
    counted_bytes_ = 0;
  }
  if (done_) return;

  if (!client_) {
    client_.emplace(loop_, options_.login, static_cast<Listener&>(*this), now);
    client_->set_ticket(options_.ticket);
  }
  client_->update(now);
  if (visit_ && !done_) return wake_by(std::min(play(now), now + update_period));
  enter(now);
  wake_by(now + update_period);
}

void Bot::count_bytes() {
  if (!client_) return;
  const std::uint64_t received = client_->bytes_received();
  stats_.traffic.bytes += received - std::exchange(counted_bytes_, received);
}

Time Bot::play(Time now) {
  visit_->record_gap(now);
  if (!is_stopping_ && !visit_->is_over(now)) return visit_->act(now);
  if (visit_->prepare_to_leave() && !client_->busy()) client_->leave();
  return Time::max();
}

void Bot::enter(Time now) {
  if (!outside_since_) outside_since_ = now;
  if (now - *outside_since_ > options_.login.patience) {
    return fail(last_refusal_.empty() ? "neverEntered" : last_refusal_,
                fmt::format("could not enter '{}' in time", options_.group.blueprint));
  }
  if (!client_->online() || client_->busy() || now < next_request_at_) return;
  next_request_at_ = now + request_pause;
  entry_request_ = options_.group.players_per_room == 1
                       ? client_->create(options_.room, options_.group.blueprint)
                       : client_->join(options_.room, options_.group.blueprint);
}

void Bot::on_message(wire::ServerMessage::Reader message) {
  if (done_) return;
  switch (message.which()) {
    case wire::ServerMessage::WELCOME:
      ++(std::exchange(resuming_, false) ? stats_.outcomes.resumes : stats_.outcomes.logins);
      wants_udp_ |= client_->gateway().scheme == Scheme::udp;
      break;
    case wire::ServerMessage::MOVED_TO_UDP:
      if (!std::exchange(has_used_udp_, true)) ++stats_.outcomes.udp_players;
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
        ++stats_.outcomes.refusals[room::as_string(refusal)];
      }
      break;
    case wire::ServerMessage::GOODBYE:
      if (message.getGoodbye().getReason() == reason::busy) on_busy();
      break;
    case wire::ServerMessage::SETTLEMENT:
      ++stats_.outcomes.settlements;
      break;
    case wire::ServerMessage::REWARD:
      for (const Amount& item : room::read_amounts(message.getReward().getItems())) {
        stats_.rewards[client_->account()][item.name] += item.amount;
      }
      break;
    default:
      break;
  }
  if (visit_) visit_->on_message(message);
  // Outside a room, any message may allow a join. In a room, a snapshot starts the actions.
  if (!visit_ || message.isSnapshot()) wake_by(Clock::now());
}

void Bot::on_joined(wire::Joined::Reader joined) {
  if (!std::exchange(has_played_, true)) {
    ++stats_.outcomes.sessions;
    stats_.last_first_join = Clock::now();
  }
  outside_since_.reset();
  last_refusal_.clear();
  is_turned_away_ = false;
  backoff_ = {};
  if (visit_ && visit_->is_continued_by(joined)) return;
  visit_ = std::make_unique<Visit>(BotContext{*client_, stats_, random_, options_.verify},
                                   options_.group, joined);
}

void Bot::on_recovery(const Recovery& recovery) {
  if (visit_) visit_->inputs().on_recovery(recovery);
}

void Bot::on_repeated_refusal(std::uint32_t input) {
  if (visit_) visit_->inputs().on_refusal(input);
}

void Bot::on_answer(const Answer& answer) {
  if (visit_) visit_->on_answer(answer);
}

void Bot::on_left(const std::string& why) {
  if (why != reason::asked && why != reason::portal && why != reason::finished) {
    ++stats_.outcomes.errors[why];
    if (visit_) visit_->give_up(Clock::now());
  }
  visit_.reset();
  needs_new_login_ = options_.group.log_in_again && why != reason::portal;
  if (!options_.ticket.empty() && why != reason::portal) stop();
}

void Bot::on_refusal(wire::ServerMessage::Reader message) {
  const std::string why = room::as_string(message.getRefusal().getReason());
  if (why == reason::busy && !visit_) {
    next_request_at_ = Clock::now() + backoff_.next();
    return on_busy();
  }
  ++stats_.outcomes.refusals[why];
  // The refusal of a call or a resync can arrive after the visit has ended, and is no failed join.
  if (visit_ || message.getRequest() != entry_request_ || entry_request_ == 0) return;
  last_refusal_ = why;
  if (!is_worth_retrying(why)) {
    fail(why,
         fmt::format("could not enter a room of the blueprint '{}'", options_.group.blueprint));
  }
}

void Bot::on_busy() {
  ++stats_.outcomes.refusals[reason::busy];
  is_turned_away_ = !visit_;
  outside_since_.reset();
}

void Bot::on_disconnect(const Ending& /*ending*/) {
  ++stats_.outcomes.disconnects;
  resuming_ = true;
}

void Bot::on_end(const Ending& ending) {
  if (ending.reason == reason::busy && !visit_) {
    needs_new_login_ = true;
    return;
  }
  if (has_played_ && !resuming_) ++stats_.outcomes.disconnects;
  fail(ending.reason, ending.detail);
}

void Bot::fail(const std::string& reason, const std::string& detail) {
  if (std::exchange(done_, true)) return;
  ++stats_.outcomes.errors[reason];
  failure_ = detail.empty() ? reason : fmt::format("{} ({})", detail, reason);
  if (visit_) visit_->give_up(Clock::now());
  visit_.reset();
}

}  // namespace troupe::bots
