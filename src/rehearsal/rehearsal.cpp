#include "troupe/rehearsal.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "rehearsal/replica.hpp"
#include "room/encoding.hpp"
#include "room/machine.hpp"
#include "troupe/reason.hpp"

namespace troupe::rehearsal {
namespace {

constexpr std::uint32_t mean_absence_ticks = 5;
constexpr std::uint32_t mean_visit_ticks = 200;
constexpr std::uint32_t mean_connection_ticks = 100;
constexpr std::uint32_t mean_ticks_to_a_pause = 10;

room::Origin rehearsal_origin(const Options& options) {
  const auto row = options.content->blueprints.find(options.blueprint);
  if (row == options.content->blueprints.end() || row->second.kind != options.kind.name) {
    throw std::runtime_error(
        fmt::format("the content has no {} called '{}'", options.kind.name, options.blueprint));
  }
  room::Origin origin = room::make_origin(options.kind, options.content, row->second);
  origin.seed = options.seed;
  // The key is not zero, so a room that loses its generator's key when it is restored gives another
  // state.
  origin.key = {1};
  origin.room = 1;
  if (options.kind.is_service) origin.address = options.address.value_or(options.blueprint);
  return origin;
}

void expect_none(const std::string& difference, const char* fault) {
  if (!difference.empty()) throw std::runtime_error(fmt::format("{} {}", fault, difference));
}

/// Draws each tick's actions at random, and gives them to the four replicas of rehearse().
class Rehearsal {
 public:
  explicit Rehearsal(const Options& options) : options_(options) {}

  Review run() {
    while (review_.played < options_.ticks && !review_.effects.settlement) {
      std::vector<Action> actions;
      try {
        restore_moved();
        pass_idle_time();
        ++review_.ticks;
        actions = draw_actions();
        run_tick(actions);
      } catch (const std::runtime_error& fault) {
        throw std::runtime_error(
            fmt::format("tick {}: {}{}", review_.ticks, fault.what(), describe(actions)));
      }
    }
    return std::move(review_);
  }

 private:
  void restore_moved() {
    const Bytes state = moved_.saved();
    moved_.room = options_.kind.restore(origin_, review_.ticks,
                                        room::PackedReader(state).root<capnp::AnyPointer>());
    expect_none(moved_.saved() == state ? "" : "another state", "a restored room saves");
  }

  // Sometimes skips to just before the room's next work. Otherwise a rehearsal would end long
  // before a timer of a minute is due.
  void pass_idle_time() {
    const Tick due = live_.room->next_due();
    if (due == never || due <= review_.ticks + 2 || !results_.empty()) return;
    if (engine_random_.below(mean_ticks_to_a_pause) == 0) review_.ticks = due - 2;
  }

  std::vector<Action> draw_actions() {
    std::vector<Action> actions = std::exchange(results_, {});
    for (int serial = 1; serial <= options_.players; ++serial) {
      const ObjectId player = make_id(ObjectType::player, serial);
      if (kicked_.erase(player) > 0 && live_.seated.contains(player)) {
        actions.push_back({Action::Kind::leave, player});
      } else if (auto action = draw_action(player)) {
        actions.push_back(std::move(*action));
      }
    }
    if (!options_.receive) return actions;
    if (auto item = options_.receive(game_random_))
      actions.push_back(inbox_action(std::move(*item)));
    return actions;
  }

  std::optional<Action> draw_action(ObjectId player) {
    const auto now_and_then = [&](Random& random, std::uint32_t mean, Action::Kind kind) {
      return random.below(mean) == 0 ? std::optional(Action{kind, player}) : std::nullopt;
    };
    if (!live_.seated.contains(player)) {
      return now_and_then(game_random_, mean_absence_ticks, Action::Kind::enter);
    }
    if (auto action = now_and_then(game_random_, mean_visit_ticks, Action::Kind::leave))
      return action;
    if (live_.disconnected.contains(player)) {
      return now_and_then(engine_random_, mean_absence_ticks, Action::Kind::resume);
    }
    const auto loss = now_and_then(engine_random_, mean_connection_ticks, Action::Kind::disconnect);
    return options_.drops_connections && loss ? loss : draw_turn(player);
  }

  std::optional<Action> draw_turn(ObjectId player) {
    capnp::MallocMessageBuilder snapshot;
    capnp::MallocMessageBuilder input;
    live_.room->write_snapshot(player, snapshot.getRoot<capnp::AnyPointer>());
    if (!options_.play) return std::nullopt;
    Action action{Action::Kind::send, player};
    options_.play({player, snapshot.getRoot<capnp::AnyPointer>(), game_random_,
                   input.getRoot<capnp::AnyPointer>(), action.message});
    if (!action.message.name.empty()) return action;
    if (input.getRoot<capnp::AnyPointer>().isNull()) return std::nullopt;
    return Action{Action::Kind::play, player, room::pack(input)};
  }

  static Action inbox_action(room::InboxItem item) {
    Action action{Action::Kind::receive};
    action.item = std::move(item);
    return action;
  }

  void run_tick(const std::vector<Action>& actions) {
    const Tick tick = review_.ticks;
    for (Replica* replica : {&live_, &replayed_, &moved_}) replica->step(tick, actions);
    actions.empty() && tick < idle_.room->next_due() ? idle_.skip() : idle_.step(tick, actions);
    if (engine_random_.below(mean_ticks_to_a_pause) == 0) idle_.room->release_memory();
    live_.write_frames();
    expect_none(replayed_.difference_from(live_), "the same inputs gave");
    expect_none(moved_.difference_from(live_), "a restored room gave");
    expect_none(idle_.difference_from(live_),
                "a room that leaves out idle ticks and releases its memory gave");

    ++review_.played;
    review_.inputs += std::ranges::count_if(actions, [](const Action& action) {
      return action.kind == Action::Kind::play || action.kind == Action::Kind::send;
    });
    if (options_.watch) options_.watch(live_.effects);
    answer_requests();
    review_.effects.append(std::move(live_.effects));
  }

  // Stands in for the cluster. Each request succeeds or fails at random, and its result comes in
  // the next tick.
  void answer_requests() {
    for (const auto& kick : live_.effects.kicks) kicked_.insert(kick.player);
    for (const room::Request& request : live_.effects.requests) {
      room::check(request);
      const bool fails = engine_random_.below(4) == 0;
      if (const auto* transfer = std::get_if<room::Transfer>(&request)) {
        const char* refusal = fails ? reason::insufficient_balance : "";
        results_.push_back(
            inbox_action(room::TransferResult{++last_id_, refusal, transfer->context}));
      } else if (const auto* open = std::get_if<room::OpenRoom>(&request)) {
        room::OpenResult result{fails ? 0 : ++last_id_, {}, open->context};
        if (fails) result.missing = open->party;
        results_.push_back(inbox_action(std::move(result)));
      } else if (const auto* mail = std::get_if<room::Mail>(&request); mail != nullptr && fails) {
        results_.push_back(inbox_action(room::Undelivered{*mail}));
      }
    }
  }

  const Options& options_;
  room::Origin origin_ = rehearsal_origin(options_);
  Replica live_{options_.kind.create(origin_)};
  Replica replayed_{options_.kind.create(origin_)};
  Replica moved_{options_.kind.create(origin_)};
  Replica idle_{options_.kind.create(origin_)};

  // The game's own draws have a generator of their own, so that a seed gives the same game however
  // many draws the rehearsal itself makes.
  Random game_random_{options_.seed};
  Random engine_random_{~options_.seed};

  std::vector<Action> results_;
  std::set<ObjectId> kicked_;
  std::int64_t last_id_ = 1;
  Review review_;
};

}  // namespace

Review rehearse(const Options& options) {
  return Rehearsal(options).run();
}

}  // namespace troupe::rehearsal
