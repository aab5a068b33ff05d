#include "troupe/rehearsal.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "rehearsal/take.hpp"
#include "room/encoding.hpp"
#include "troupe/reason.hpp"

namespace troupe::rehearsal {
namespace {

constexpr std::uint32_t mean_absence_ticks = 5;
constexpr std::uint32_t mean_stay_ticks = 200;
constexpr std::uint32_t mean_connection_ticks = 100;
constexpr std::uint32_t mean_ticks_to_a_pause = 10;

room::Origin rehearsal_origin(const Script& script) {
  const auto row = script.content->blueprints.find(script.blueprint);
  if (row == script.content->blueprints.end() || row->second.kind != script.kind.name) {
    throw std::runtime_error(
        fmt::format("the content has no {} called '{}'", script.kind.name, script.blueprint));
  }
  room::Origin origin = room::make_origin(script.kind, script.content, row->second);
  origin.seed = script.seed;
  // With a key, a room that loses its generator's key in a restore gives another state.
  origin.key = {1};
  origin.room = 1;
  if (script.kind.is_service) origin.address = script.address.value_or(script.blueprint);
  return origin;
}

void expect_none(const std::string& difference, const char* fault) {
  if (!difference.empty()) throw std::runtime_error(fmt::format("{} {}", fault, difference));
}

class Rehearsal {
 public:
  explicit Rehearsal(const Script& script) : script_(script) {}

  Review run() {
    while (review_.played < script_.ticks && !review_.effects.settlement) {
      std::vector<Cue> cues;
      try {
        restore_moved();
        pass_idle_time();
        ++review_.ticks;
        cues = draw_cues();
        play(cues);
      } catch (const std::runtime_error& fault) {
        throw std::runtime_error(
            fmt::format("tick {}: {}{}", review_.ticks, fault.what(), describe(cues)));
      }
    }
    return std::move(review_);
  }

 private:
  void restore_moved() {
    const Bytes state = moved_.saved();
    moved_.room = script_.kind.restore(origin_, review_.ticks,
                                       room::PackedReader(state).root<capnp::AnyPointer>());
    expect_none(moved_.saved() == state ? "" : "another state", "a restored room saves");
  }

  // Without this, a rehearsal would end long before a timer of a minute is due.
  void pass_idle_time() {
    const Tick due = live_.room->next_due();
    if (due == never || due <= review_.ticks + 2 || !replies_.empty()) return;
    if (chance_.below(mean_ticks_to_a_pause) == 0) review_.ticks = due - 2;
  }

  std::vector<Cue> draw_cues() {
    std::vector<Cue> cues = std::exchange(replies_, {});
    for (int serial = 1; serial <= script_.players; ++serial) {
      const ObjectId player = make_id(ObjectType::player, serial);
      if (kicked_.erase(player) > 0 && live_.seated.contains(player)) {
        cues.push_back({Cue::Kind::leave, player});
      } else if (auto cue = draw_cue(player)) {
        cues.push_back(std::move(*cue));
      }
    }
    if (!script_.receive) return cues;
    if (auto item = script_.receive(random_)) cues.push_back(receiving(std::move(*item)));
    return cues;
  }

  std::optional<Cue> draw_cue(ObjectId player) {
    const auto now_and_then = [&](Random& random, std::uint32_t mean, Cue::Kind kind) {
      return random.below(mean) == 0 ? std::optional(Cue{kind, player}) : std::nullopt;
    };
    if (!live_.seated.contains(player)) {
      return now_and_then(random_, mean_absence_ticks, Cue::Kind::enter);
    }
    if (auto cue = now_and_then(random_, mean_stay_ticks, Cue::Kind::leave)) return cue;
    if (live_.disconnected.contains(player)) {
      return now_and_then(chance_, mean_absence_ticks, Cue::Kind::resume);
    }
    const auto loss = now_and_then(chance_, mean_connection_ticks, Cue::Kind::disconnect);
    return script_.drops_connections && loss ? loss : draw_turn(player);
  }

  std::optional<Cue> draw_turn(ObjectId player) {
    capnp::MallocMessageBuilder snapshot;
    capnp::MallocMessageBuilder input;
    live_.room->write_snapshot(player, snapshot.getRoot<capnp::AnyPointer>());
    if (!script_.play) return std::nullopt;
    Cue cue{Cue::Kind::send, player};
    script_.play({player, snapshot.getRoot<capnp::AnyPointer>(), random_,
                  input.getRoot<capnp::AnyPointer>(), cue.message});
    if (!cue.message.name.empty()) return cue;
    if (input.getRoot<capnp::AnyPointer>().isNull()) return std::nullopt;
    return Cue{Cue::Kind::play, player, room::pack(input)};
  }

  static Cue receiving(room::InboxItem item) {
    Cue cue{Cue::Kind::receive};
    cue.item = std::move(item);
    return cue;
  }

  void play(const std::vector<Cue>& cues) {
    const Tick tick = review_.ticks;
    for (Take* take : {&live_, &replayed_, &moved_}) take->step(tick, cues);
    cues.empty() && tick < resting_.room->next_due() ? resting_.skip() : resting_.step(tick, cues);
    if (chance_.below(mean_ticks_to_a_pause) == 0) resting_.room->release_memory();
    live_.show();
    expect_none(replayed_.difference_from(live_), "the same inputs gave");
    expect_none(moved_.difference_from(live_), "a restored room gave");
    expect_none(resting_.difference_from(live_),
                "a room that leaves out idle ticks and releases its memory gave");

    ++review_.played;
    review_.inputs += std::ranges::count_if(cues, [](const Cue& cue) {
      return cue.kind == Cue::Kind::play || cue.kind == Cue::Kind::send;
    });
    if (script_.watch) script_.watch(live_.effects);
    answer_requests();
    review_.effects.append(std::move(live_.effects));
  }

  // Each may go well or badly.
  void answer_requests() {
    for (const auto& kick : live_.effects.kicks) kicked_.insert(kick.player);
    for (const room::Request& request : live_.effects.requests) {
      room::check(request);
      const bool fails = chance_.below(4) == 0;
      if (const auto* transfer = std::get_if<room::Transfer>(&request)) {
        const char* refusal = fails ? reason::insufficient_balance : "";
        replies_.push_back(receiving(room::TransferResult{++last_id_, refusal, transfer->context}));
      } else if (const auto* open = std::get_if<room::OpenRoom>(&request)) {
        room::OpenResult result{fails ? 0 : ++last_id_, {}, open->context};
        if (fails) result.missing = open->party;
        replies_.push_back(receiving(std::move(result)));
      } else if (const auto* mail = std::get_if<room::Mail>(&request); mail != nullptr && fails) {
        replies_.push_back(receiving(room::Undelivered{*mail}));
      }
    }
  }

  const Script& script_;
  room::Origin origin_ = rehearsal_origin(script_);
  Take live_{script_.kind.create(origin_)};
  Take replayed_{script_.kind.create(origin_)};
  Take moved_{script_.kind.create(origin_)};
  Take resting_{script_.kind.create(origin_)};

  // The script's draws are apart from the rest, so that a seed keeps giving it the same game.
  Random random_{script_.seed};
  Random chance_{~script_.seed};

  std::vector<Cue> replies_;
  std::set<ObjectId> kicked_;
  std::int64_t last_id_ = 1;
  Review review_;
};

}  // namespace

Review rehearse(const Script& script) {
  return Rehearsal(script).run();
}

}  // namespace troupe::rehearsal
