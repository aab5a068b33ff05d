#include "failures/support/play.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>

#include "room/encoding.hpp"

namespace troupe::harness {

void use(Player& player, combat::SkillId skill) {
  const std::string refusal = player.refusal_of(player.cast(skill, player.id()));
  if (!refusal.empty()) throw std::runtime_error("the cast was refused: " + refusal);
}

std::uint32_t strike_dummy(Player& player) {
  ObjectId dummy{};
  wait_for("a living dummy", [&] {
    for (const auto& [handle, creature] : player.world().creatures()) {
      if (creature.monster != 0 && creature.is_alive()) dummy = creature.id;
    }
    return dummy != ObjectId{};
  });
  return player.cast(skill::strike, dummy);
}

std::int64_t gold_announced(Player& player) {
  std::int64_t gold = 0;
  for (const auto message : player.inbox().all(Message::REWARD)) {
    for (const Amount& item : room::read_amounts(message.getReward().getItems())) {
      if (item.name == "gold") gold += item.amount;
    }
  }
  return gold;
}

int players_in_view(const Player& player) {
  return static_cast<int>(std::ranges::count_if(
      player.world().creatures(), [](const auto& entry) { return entry.second.monster == 0; }));
}

void wait_until_in(Player& player, const std::string& blueprint) {
  wait_for("the way into " + blueprint, [&] {
    return player.client().room() != 0 &&
           room::as_string(player.joined().getRoom().getBlueprint()) == blueprint;
  });
  player.wait_until_in_room();
}

void wait_for_epoch(Player& player, std::int64_t epoch) {
  wait_for(fmt::format("epoch {}", epoch), [&] { return player.client().epoch() >= epoch; });
  player.wait_until_in_room();
}

void wait_for_ticks(Player& player, int ticks) {
  const std::uint64_t goal = player.tick() + ticks;
  wait_for("the room to tick", [&] { return player.tick() >= goal; });
}

struct Repeat::Timer : std::enable_shared_from_this<Timer> {
  void wind() {
    timer.expires_after(period);
    timer.async_wait([weak = weak_from_this()](boost::system::error_code) {
      if (const auto self = weak.lock()) {
        self->action();
        self->wind();
      }
    });
  }

  TimeSpan period{};
  std::function<void()> action;
  boost::asio::steady_timer timer{loop()};
};

Repeat::Repeat(TimeSpan period, std::function<void()> action) : timer_(std::make_shared<Timer>()) {
  timer_->period = period;
  timer_->action = std::move(action);
  timer_->wind();
}

TickLog::TickLog(Player& player)
    : sampler_(1ms, [this, &player] {
        if (!entries_.empty() && entries_.back().tick == player.tick()) return;
        entries_.push_back({Clock::now(), player.client().epoch(), player.tick()});
      }) {}

std::vector<std::pair<TickLog::Entry, TickLog::Entry>> TickLog::changes_of_owner() const {
  std::vector<std::pair<Entry, Entry>> changes;
  for (std::size_t i = 1; i < entries_.size(); ++i) {
    if (entries_[i - 1].epoch != entries_[i].epoch)
      changes.emplace_back(entries_[i - 1], entries_[i]);
  }
  return changes;
}

bots::Time TickLog::origin(bots::Time from, TimeSpan tick_length) const {
  auto earliest = bots::Time::max();
  for (const Entry& entry : entries_) {
    if (entry.time < from) continue;
    earliest = std::min(earliest, entry.time - tick_length * static_cast<std::int64_t>(entry.tick));
  }
  return earliest;
}

void print_measured(const std::string& what, std::vector<std::int64_t> values) {
  std::ranges::sort(values);
  fmt::print("{}: least {}, median {}, most {}, of {}\n", what, values.at(0),
             values[values.size() / 2], values.back(), values.size());
}

}  // namespace troupe::harness
