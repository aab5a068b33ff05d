#pragma once

#include <nlohmann/json_fwd.hpp>

#include "battle/battle.hpp"
#include "schema/battle.capnp.h"
#include "schema/battle_state.capnp.h"

/// How a battle is written to checkpoints, to clients and to reports.
namespace troupe::battle {

// checkpoint.cpp

void save(const BattleImpl& battle, stored::battle::Battle::Builder out);

/// Fills a new battle, which must already have the content and the tick of the saved one.
void restore(BattleImpl& battle, stored::battle::Battle::Reader in);

// frames.cpp

void write_scene(const BattleImpl& battle, wire::battle::Scene::Builder scene);
void write_snapshot(const BattleImpl& battle, wire::battle::Snapshot::Builder snapshot);
void write_frame(const BattleImpl& battle, wire::battle::Frame::Builder frame);

// report.cpp

/// Appends the last tick's events to a JSON list.
void report_events(const BattleImpl& battle, nlohmann::ordered_json& events);

}  // namespace troupe::battle
