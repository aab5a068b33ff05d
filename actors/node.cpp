#include "actors/node.hpp"

#include <unistd.h>

#include <caf/actor_system_config.hpp>
#include <deque>
#include <future>

#include "actors/doorway.hpp"
#include "actors/runtime/loop_actor.hpp"
#include "actors/runtime/watchdog.hpp"
#include "actors/spawn.hpp"
#include "net/certificates.hpp"

namespace troupe::actors {
namespace {

store::Node describe_node(const Settings& settings, const room::Registry& kinds) {
  store::Node node{.name = settings.name,
                   .is_gateway = settings.is_gateway,
                   .address = settings.advertised,
                   .cluster_address = settings.cluster_advertised,
                   .pid = getpid(),
                   .release = settings.release};
  if (settings.hosts_rooms) {
    for (const std::string& name : kinds.names())
      node.kinds[name] = kinds.find(name)->state_version;
  }
  return node;
}

/// Joins the cluster, and takes the cluster's content over the node's own.
View join_cluster(store::Committer& committer, const content::Loaded& own) {
  const Bytes current = committer.join(own.archive);
  content::SharedBundle content = own.bundle;
  if (current != own.archive) {
    spdlog::warn(
        "the cluster runs other content than this node's; `troupe admin reload` changes it");
    content = content::load_archive(current);
  }
  return std::make_shared<const ClusterView>(
      ClusterView{committer.self(), {committer.self()}, std::move(content)});
}

}  // namespace

struct CafConfig : caf::actor_system_config {
  // The actors run on the loops. CAF's own threads have next to nothing to do, and by default spin.
  CafConfig() {
    set("scheduler.policy", caf::atom("sharing"));
    set("scheduler.max-threads", 1);
  }
};

struct Node::Parts {
  Parts(const Settings& settings, const room::Registry& kinds, Metrics& metrics)
      : system(config), context{settings, kinds, metrics} {
    context.cluster_tls.emplace(net::ensure_cluster_certificates(settings.data));
    system.await_actors_before_shutdown(false);
    for (int i = 0; i < settings.loops; ++i) {
      context.game_loops.push_back(&game_loops.emplace_back(system, metrics));
    }
    context.on_left = [this] { has_left.set_value(); };
  }

  void start_loops() {
    for (Loop& loop : game_loops) loop.start("game");
    control_loop.start("control");
    store_loop.start("store");
    loader_loop.start("loader");
  }

  CafConfig config;
  caf::actor_system system;
  std::promise<void> has_left;
  Context context;
  std::deque<Loop> game_loops;
  Loop control_loop{system, context.metrics};
  Loop store_loop{system, context.metrics};
  Loop loader_loop{system, context.metrics};
  std::optional<Doorway> doorway;
  std::optional<Watchdog> watchdog;
};

Node::Node(const Settings& settings, const room::Registry& kinds, const content::Loaded& content,
           Metrics& metrics)
    : parts_(std::make_unique<Parts>(settings, kinds, metrics)) {
  Parts& parts = *parts_;
  Context& context = parts.context;

  // The ports come first: holding them shows that an earlier node at this address is gone.
  parts.doorway.emplace(parts.control_loop, context);

  const auto committer = std::make_shared<store::Committer>(
      store::Committer::Options{settings.store, settings.store_backlog_bytes, settings.history},
      describe_node(settings, kinds));
  const View view = join_cluster(*committer, content);
  context.store = spawn_store(parts.store_loop, context, committer, view);
  context.loader = spawn_loader(parts.loader_loop, context);
  context.object_manager = spawn_object_manager(parts.control_loop, context, view);
  context.shard = spawn_shard(parts.control_loop, context, view);
  parts.doorway->open();
  parts.watchdog.emplace(context);
  metrics.is_store_up.Set(1);
  parts.start_loops();
}

Node::~Node() {
  for (Loop* loop : {&parts_->control_loop, &parts_->store_loop, &parts_->loader_loop})
    loop->stop();
  for (Loop& loop : parts_->game_loops) loop.stop();
}

void Node::check_health() {
  parts_->watchdog->check();
}

bool Node::stop(std::chrono::seconds patience) {
  tell(parts_->context.shard, Stop{});
  return parts_->has_left.get_future().wait_for(patience) == std::future_status::ready;
}

}  // namespace troupe::actors
