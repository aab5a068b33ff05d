#pragma once

#include <nlohmann/json_fwd.hpp>

#include "battle/battle.hpp"
#include "schema/battle.capnp.h"
#include "schema/battle_state.capnp.h"

namespace troupe::battle {

// checkpoint.cpp

void save(const Battle& battle, stored::battle::Battle::Builder out);

/// Fills a new battle that has the content and the tick of the saved one.
void restore(Battle& battle, stored::battle::Battle::Reader in);

// frames.cpp

void write_scene(const Battle& battle, wire::battle::Scene::Builder scene);
void write_snapshot(const Battle& battle, wire::battle::Snapshot::Builder snapshot);
void write_frame(const Battle& battle, wire::battle::Frame::Builder frame);

// report.cpp

/// Appends the last tick's events to a JSON list.
void report_events(const Battle& battle, nlohmann::ordered_json& events);

}  // namespace troupe::battle
