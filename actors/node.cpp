#include "actors/node.hpp"

#include <unistd.h>

#include <caf/actor_system_config.hpp>
#include <deque>
#include <future>

#include "actors/listener.hpp"
#include "actors/runtime/loop_actor.hpp"
#include "actors/runtime/watchdog.hpp"
#include "actors/spawn.hpp"
#include "content/load.hpp"
#include "core/crypto.hpp"
#include "net/certificates.hpp"
#include "store/sql/cluster_join.hpp"

namespace troupe::actors {
namespace {

store::Node describe_node(const Settings& settings, const room::Registry& kinds,
                          const store::DatabaseLocation& database) {
  store::Node node{.name = settings.name,
                   .is_gateway = settings.is_gateway,
                   .address = settings.advertised,
                   .cluster_address = settings.cluster_advertised,
                   .console_url = settings.console_url,
                   .pid = getpid(),
                   .process_token = database.process_token,
                   .release = settings.release,
                   .report = {.lease_ms = settings.timing.lease.count()}};
  if (settings.hosts_rooms) {
    for (const std::string& name : kinds.names())
      node.kinds[name] = kinds.find(name)->state_version;
  }
  return node;
}

/// A node that has joined uses the cluster's content, even if its own differs.
SharedClusterView first_view(store::ClusterJoin::Joined joined, const content::LoadedContent& own,
                             const room::Registry& kinds) {
  content::SharedBundle content = own.bundle;
  if (joined.content != own.archive) {
    spdlog::warn(
        "the cluster runs other content than this node's; `troupe admin reload` changes it");
    content = content::load_archive(joined.content);
  }
  for (const std::string& kind : kinds.names()) {
    const auto problems = kinds.problems_of(kind, *content);
    if (problems.empty()) continue;
    spdlog::error("this node will run no {} rooms of the cluster's content: {}", kind,
                  problems.front());
    joined.self.report.missing_rules.push_back({content->hash, kind});
  }
  return std::make_shared<const ClusterView>(
      ClusterView{joined.self, {joined.self}, content, content->hash});
}

}  // namespace

struct CafConfig : caf::actor_system_config {
  // The actors run on the loops. CAF's own threads have almost nothing to do, and under the
  // default policy they would spin.
  CafConfig() {
    set("scheduler.policy", caf::atom("sharing"));
    set("scheduler.max-threads", 1);
  }
};

struct Node::Parts {
  Parts(const Settings& settings, const room::Registry& kinds,
        const content::LoadedContent& content, Metrics& metrics)
      : system(config),
        context{settings, kinds, metrics},
        own_content(content),
        database{settings.store, settings.timing, hex_of(secure_random_bytes(8))} {
    context.cluster_tls.emplace(net::ensure_cluster_certificates(settings.data));
    system.await_actors_before_shutdown(false);
    for (int i = 0; i < settings.loops; ++i) {
      context.game_loops.push_back(&add_loop("game"));
      context.stuck_rooms->watch(*context.game_loops.back(), settings.timing.stuck_room());
    }
    // The loader gets more time, because it replays many ticks in one call.
    context.stuck_rooms->watch(loader_loop, settings.timing.stuck_room() + 2 * settings.checkpoint);
    context.on_left = [this] { has_left.set_value(); };
    context.on_stuck_room_stored = [this] { is_stuck_room_stored.set_value(); };
  }

  Loop& add_loop(const char* thread_name) {
    thread_names.push_back(thread_name);
    return loops.emplace_back(system, context.metrics);
  }

  /// On PostgreSQL each of these has its own thread and connection, so that none waits for another.
  /// SQLite has one writer at a time, so there a node's writers share one.
  void spawn_database_actors(const SharedClusterView& view) {
    const bool is_shared = !database.is_postgresql();
    Loop* const shared_loop = is_shared ? &add_loop("writer") : nullptr;
    const auto shared =
        is_shared ? std::make_shared<store::Connection>(database, "writer") : nullptr;
    const auto spawn_writer = [&](auto spawn, const char* name, bool is_impatient = false) {
      if (is_shared) return spawn(*shared_loop, context, shared, view);
      return spawn(add_loop(name), context,
                   std::make_shared<store::Connection>(database, name, is_impatient), view);
    };
    context.lease = spawn_writer(spawn_lease, "lease", true);
    context.journal = spawn_writer(spawn_journal, "journal");
    context.logins = spawn_writer(spawn_logins, "logins");
    context.joins = spawn_writer(spawn_joins, "joins");
    context.calls = spawn_writer(spawn_calls, "calls");
    context.janitor = spawn_writer(spawn_janitor, "janitor");
    context.reader = spawn_reader(add_loop("reader"), context,
                                  std::make_shared<store::Connection>(database, "reader"), view);
  }

  void start(const SharedClusterView& view) {
    spawn_database_actors(view);
    context.loader = spawn_loader(loader_loop, context);
    context.admission = spawn_admission(control_loop, context, view);
    context.object_manager = spawn_object_manager(control_loop, context, view);
    context.shard = spawn_shard(control_loop, context, view);
    listener->open();
    watchdog.emplace(context);
    context.metrics.is_store_up.Set(1);
    for (std::size_t i = 0; i < loops.size(); ++i) loops[i].start(thread_names[i]);
  }

  CafConfig config;
  caf::actor_system system;
  std::promise<void> has_left;
  std::promise<void> is_stuck_room_stored;
  Context context;
  const content::LoadedContent& own_content;
  store::DatabaseLocation database;

  std::deque<Loop> loops;
  std::vector<const char*> thread_names;
  Loop& control_loop = add_loop("control");
  Loop& loader_loop = add_loop("loader");

  std::optional<Listener> listener;
  std::optional<store::ClusterJoin> joining;
  std::optional<Watchdog> watchdog;
};

Node::Node(const Settings& settings, const room::Registry& kinds,
           const content::LoadedContent& content, Metrics& metrics)
    : parts_(std::make_unique<Parts>(settings, kinds, content, metrics)) {
  // The ports are bound first, because holding them proves that an earlier node at this address has
  // ended.
  parts_->listener.emplace(parts_->control_loop, parts_->context);
  parts_->joining.emplace(database(), describe_node(settings, kinds, database()), content.archive);
}

Node::~Node() {
  for (Loop& loop : parts_->loops) loop.stop();
}

const store::DatabaseLocation& Node::database() const {
  return parts_->database;
}

bool Node::try_to_join() {
  auto joined = parts_->joining->step();
  if (!joined) return false;
  parts_->joining.reset();
  parts_->start(first_view(std::move(*joined), parts_->own_content, parts_->context.kinds));
  return true;
}

// A stuck thread cannot be stopped from outside, so the whole process must end. The room is first
// stored as failed, so that the other nodes take over all rooms except that one.
bool Node::check_health() {
  const Context& context = parts_->context;
  parts_->watchdog->check();
  const RoomId room = context.stuck_rooms->check(check_interval);
  if (room == 0) return true;
  spdlog::error("the code of room {} does not return; the room has failed, and this node ends",
                room);
  tell(context.journal, RoomStuck{room});
  parts_->is_stuck_room_stored.get_future().wait_for(context.settings.timing.lease);
  return false;
}

void Node::read_pages_again() {
  parts_->listener->pages().reload();
}

bool Node::stop(std::chrono::seconds timeout) {
  tell(parts_->context.lease, StopNode{});
  const auto deadline = Clock::now() + timeout;
  const auto has_left = parts_->has_left.get_future();
  while (has_left.wait_for(check_interval) != std::future_status::ready) {
    if (Clock::now() >= deadline || !check_health()) return false;
  }
  return true;
}

}  // namespace troupe::actors
