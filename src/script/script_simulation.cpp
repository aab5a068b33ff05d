#include "script/script_simulation.hpp"

#include "lua/library.hpp"
#include "script/kind.hpp"
#include "script/room_context.hpp"
#include "script/scenario/scenario.hpp"
#include "troupe/reason.hpp"
#include "troupe/wire.hpp"

namespace troupe::script {

void ScriptSimulation::end_tick(room::Effects& /*effects*/) {
  host_->run_tick_handler();
  host_->end_tick();
}

bool ScriptSimulation::enter(const room::Entrant& entrant) {
  host_->add_player(entrant);
  refusal_ = host_->join(entrant.player).value_or("");
  return refusal_.empty();
}

void ScriptSimulation::play(ObjectId player, room::InputNumber number,
                            capnp::AnyPointer::Reader /*input*/, room::Effects& effects) {
  effects.refusals.push_back({player, number, reason::unknown_message});
}

bool ScriptSimulation::switch_content(const content::SharedBundle& content,
                                      const content::Blueprint& blueprint) {
  try {
    host_ = host_->reloaded(content, blueprint);
    return true;
  } catch (const lua::Error& error) {
    refusal_ = error.what();
  } catch (const lua::Fault& fault) {
    refusal_ = fault.what();
  }
  return false;
}

void ScriptSimulation::save(capnp::AnyPointer::Builder state) const {
  host_->save(state.initAs<stored::script::State>());
}

void ScriptSimulation::write_scene(capnp::AnyPointer::Builder scene) const {
  auto out = scene.initAs<wire::script::Scene>();
  if (const auto& map = host_->room().origin.blueprint->map)
    room::write_terrain(*map, out.initTerrain());
}

void ScriptSimulation::write_snapshot(ObjectId player, capnp::AnyPointer::Builder snapshot) {
  host_->write_snapshot(player, snapshot.initAs<wire::script::Update>());
}

bool ScriptSimulation::write_frame(std::uint32_t /*view*/, capnp::AnyPointer::Builder frame) {
  if (!host_->has_news_for(ObjectId::none)) return false;
  host_->write_frame(ObjectId::none, frame.initAs<wire::script::Update>());
  return true;
}

void ScriptSimulation::write_own_frame(ObjectId player, capnp::AnyPointer::Builder frame) {
  host_->write_frame(player, frame.initAs<wire::script::Update>());
}

room::Kind kind() {
  room::Kind kind = make_script_kind<ScriptSimulation>(script_kind_name);
  // Without a `tick` handler, idle ticks cost nothing. So the room gets the shortest tick, with
  // which a message waits least.
  kind.choose_tick = [](const content::Bundle& content, const content::Blueprint& blueprint) {
    return has_handler(content, blueprint, {"", "tick"}) ? blueprint.tick_length() : shortest_tick;
  };
  kind.simulate = simulator_of(kind);
  return kind;
}

}  // namespace troupe::script
