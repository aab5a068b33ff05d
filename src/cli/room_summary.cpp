#include "cli/room_summary.hpp"

#include <capnp/message.h>

#include <map>

#include "troupe/battle_mirror.hpp"
#include "troupe/world_mirror.hpp"

namespace troupe::cli {
namespace {

using Summary = nlohmann::ordered_json;

template <class Mirror, class Scene, class Snapshot>
Mirror mirror_of(room::Machine& machine) {
  capnp::MallocMessageBuilder scene;
  capnp::MallocMessageBuilder snapshot;
  machine.simulation().write_scene(scene.getRoot<capnp::AnyPointer>());
  machine.simulation().write_snapshot(ObjectId::none, snapshot.getRoot<capnp::AnyPointer>());
  Mirror mirror;
  mirror.apply_scene(scene.getRoot<Scene>());
  mirror.apply_snapshot(machine.tick(), snapshot.getRoot<Snapshot>());
  return mirror;
}

void add_world(room::Machine& machine, Summary& summary) {
  const auto mirror = mirror_of<world::Mirror, wire::world::Scene, wire::world::Snapshot>(machine);
  std::map<ObjectId, Summary> by_id;
  for (const auto& [handle, each] : mirror.creatures()) {
    by_id[each.id] = {{"name", each.name}, {"at", {each.cell.x, each.cell.y}}, {"hp", each.hp}};
  }
  summary["creatures"] = Summary::array();
  for (const auto& [id, creature] : by_id) summary["creatures"].push_back(creature);
}

void add_battle(room::Machine& machine, Summary& summary) {
  const auto mirror =
      mirror_of<battle::Mirror, wire::battle::Scene, wire::battle::Snapshot>(machine);
  summary["cost"] = mirror.state().cost;
  summary["base_hp"] = mirror.state().base_hp;
  summary["operators"] = mirror.state().operators.size();
  summary["enemies"] = mirror.state().enemies.size();
}

}  // namespace

nlohmann::ordered_json summary_of(room::Machine& machine) {
  Summary summary;
  summary["players"] = Summary::array();
  for (const auto& [player, seat] : machine.seats()) summary["players"].push_back(seat.account);
  if (machine.kind().name == "world") add_world(machine, summary);
  if (machine.kind().name == "battle") add_battle(machine, summary);
  const nlohmann::json tables = value::to_json(machine.simulation().inspect());
  if (tables.is_object()) summary.update(Summary(tables));
  return summary;
}

bool is_scripted(const room::Machine& machine) {
  return machine.kind().name == "script" || machine.kind().is_service;
}

}  // namespace troupe::cli
