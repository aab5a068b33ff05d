#include <map>
#include <set>

#include "actors/runtime/loop_actor.hpp"
#include "actors/spawn.hpp"
#include "content/load.hpp"
#include "core/crypto.hpp"
#include "troupe/reason.hpp"

namespace troupe::actors {
namespace {

// A service that is further behind the clock than this jumps ahead, and does not run each tick.
constexpr std::int64_t max_service_lag_ms = 2000;

/// Makes the room's seats agree with the database, which decides who is in the room. They can
/// differ if the room has fallen back to a checkpoint, or if its last owner died before it removed
/// a player.
void reconcile_players(const std::vector<store::StoredRoom::Player>& players, RoomReady& ready) {
  std::set<ObjectId> present;
  for (const auto& [who, account_state] : players) {
    const room::Seat* seat = ready.machine->seat_of(who.player);
    if (seat != nullptr && seat->account == who.account && seat->visit == who.visit) {
      present.insert(who.player);
      // The last owner may have died after a reward was stored, but before the room heard of that.
      ready.first_inputs.push_back({who.player, account_state});
    } else {
      ready.first_record.consequences.emplace_back(room::LostArrival{who});
    }
  }
  for (const auto& [player, seat] : ready.machine->seats()) {
    if (present.contains(player)) continue;
    ready.first_inputs.push_back({player, room::Remove{reason::seat_lost}});
  }
}

/// A service's time goes on while it sleeps. Returns whether it had to jump over work that is due.
bool catch_up_with_clock(const store::StoredRoom& stored, room::Machine& machine) {
  const TickLength length = machine.origin().tick_length();
  const Tick now =
      length.tick_at(std::max<std::int64_t>(0, stored.now - stored.service->started_at));
  machine.skip_to(now);
  if (now - machine.tick() <= length.tick_at(max_service_lag_ms)) return false;
  machine.jump_to(now);
  return true;
}

/// Turns what the database has of a room into a machine that is ready to run, and loads new
/// content.
class Loader final : public LoopActor<Loader, LoaderActor> {
 public:
  using LoopActor::LoopActor;

  void on(const LoadContent& request) {
    try {
      const auto content = load(hash_of(request.archive), request.archive);
      for (const std::string& kind : node().kinds.names()) check_rules(kind, *content);
      tell(node().lease, ContentLoaded{content});
    } catch (const std::exception& error) {
      spdlog::error("this node cannot load the cluster's new content: {}", error.what());
    }
  }

  void on(const RestoreRoom& request) {
    const store::Room& row = request.stored.room;
    RoomReady ready{row};
    ready.first_record = {.progress = {row.id, row.tick}, .epoch = row.epoch};
    try {
      open(request, ready);
    } catch (const std::exception& error) {
      spdlog::error("room {} cannot be opened: {}", row.id, error.what());
      ready.machine.reset();
      store::CloseRequest closing{error.what()};
      // A service's inbox items can be the cause only if the service has been killing nodes.
      if (row.crashes < store::max_crashes) closing.suspects.emplace();
      ready.first_record = {.progress = {row.id, row.tick}};
      ready.first_record.ending = std::move(closing);
    }
    tell(node().shard, std::move(ready));
  }

 private:
  /// Rooms that use the same content share one copy of it.
  content::SharedBundle load(const std::string& hash, const Bytes& archive) {
    std::erase_if(in_use_, [](const auto& entry) { return entry.second.expired(); });
    auto content = in_use_[hash].lock();
    if (!content) in_use_[hash] = content = content::load_archive(archive);
    return content;
  }

  /// Returns whether this program has the rules that the content names for the kind. If not, the
  /// other nodes get to hear of it, and send no such room here.
  bool check_rules(const std::string& kind, const content::Bundle& content) {
    // A check may load scripts, so its result is cached. Only a few versions of the content are in
    // use at once, so the cache is simply emptied when it is full.
    constexpr std::size_t max_cached_results = 1000;
    if (has_rules_.size() > max_cached_results) has_rules_.clear();
    const std::pair key(content.hash, kind);
    if (!has_rules_.contains(key))
      has_rules_.emplace(key, node().kinds.problems_of(kind, content).empty());
    if (has_rules_.at(key)) return true;
    tell(node().lease, RulesMissing{{content.hash, kind}});
    return false;
  }

  void open(const RestoreRoom& request, RoomReady& ready) {
    const store::StoredRoom& stored = request.stored;
    if (stored.room.crashes >= store::max_crashes) {
      throw std::runtime_error(
          fmt::format("{} nodes in a row died running it", stored.room.crashes));
    }
    const auto content =
        request.archive ? load(stored.content, *request.archive) : request.current_content;
    if (!check_rules(stored.room.kind, *content)) {
      ready.first_record.ending = store::ReassignRequest{content->hash};
      return;
    }
    const StuckRooms::Running running(watch_, stored.room.id);
    stored.checkpoint.empty() ? create(content, ready) : restore(stored, content, ready);
    ready.is_under_suspicion = stored.service && is_under_suspicion(*stored.service, stored.room);
    ready.first_record.opened_with_state_version = ready.machine->kind().state_version;
    ready.first_record.progress.tick = ready.machine->tick();
    ready.first_record.locked = ready.machine->is_locked();
    ready.first_record.settings = store::settings_of(ready.machine->origin());
  }

  void create(const content::SharedBundle& content, RoomReady& ready) const {
    const content::Blueprint& blueprint = content->blueprints.at(ready.row.blueprint);
    const room::Kind& kind = *node().kinds.find(ready.row.kind);
    room::Origin origin = room::make_origin(kind, content, blueprint);
    origin.seed = ready.row.seed;
    origin.key = Random::secret_key();
    origin.room = ready.row.id;
    if (ready.row.is_service) origin.address = ready.row.name;
    origin.params.bytes = std::move(ready.row.params);
    ready.machine = std::make_shared<room::Machine>(kind, std::move(origin));
    start_history(ready);
  }

  void restore(const store::StoredRoom& stored, const content::SharedBundle& content,
               RoomReady& ready) const {
    ready.machine = std::make_shared<room::Machine>(room::recover(stored.checkpoint, stored.journal,
                                                                  stored.room.tick, node().kinds,
                                                                  content, Random::secret_key()));
    room::Machine& machine = *ready.machine;
    if (stored.service) {
      if (catch_up_with_clock(stored, machine) || !machine.has_same_rules()) start_history(ready);
      return;
    }
    if (!machine.has_same_rules()) {
      if (const Tick lost = stored.room.tick - machine.tick(); lost > 0) {
        spdlog::warn("room {} loses {} ticks: other rules wrote its journal", stored.room.id, lost);
        ready.first_record.is_rewound = true;
        ready.row.rewound_epoch = stored.room.epoch;
      }
      start_history(ready);
    }
    ready.first_inputs.push_back({{}, room::Restart{settings().grace_ms()}});
    reconcile_players(stored.players, ready);
  }

  /// Stores a checkpoint from which replays start. It is needed when no stored journal leads to the
  /// machine's state.
  static void start_history(RoomReady& ready) {
    const room::Machine& machine = *ready.machine;
    ready.first_record.checkpoints.push_back({.tick = machine.tick(),
                                              .content = machine.origin().content->hash,
                                              .state = machine.save(),
                                              .follows_gap = true});
  }

  std::map<std::string, std::weak_ptr<const content::Bundle>> in_use_;
  std::map<std::pair<std::string, std::string>, bool> has_rules_;  ///< By content and kind.
  StuckRooms::Thread& watch_ = node().stuck_rooms->of(loop());
};

}  // namespace

LoaderActor spawn_loader(Loop& loop, const Context& node) {
  return spawn_on<Loader>(loop, node);
}

}  // namespace troupe::actors
