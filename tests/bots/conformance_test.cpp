// The recordings of tests/conformance must give the same mirrors here as in both SDKs.
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <kj/encoding.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <sstream>

#include "bots/messages.hpp"
#include "core/files.hpp"
#include "room/encoding.hpp"
#include "troupe/battle_mirror.hpp"
#include "troupe/client.hpp"
#include "troupe/world_mirror.hpp"

namespace troupe::bots {
namespace {

using nlohmann::json;

json describe_terrain(const room::Terrain& terrain) {
  const auto [min, max] = terrain.bounds();
  json rows = json::array();
  for (int y = min.y; y <= max.y; ++y) {
    std::string row;
    for (int x = min.x; x <= max.x; ++x) row += terrain.is_floor({x, y}) ? '.' : '#';
    rows.push_back(row);
  }
  return {{"minX", min.x}, {"minY", min.y}, {"rows", rows}};
}

json describe_creature(const world::Mirror::Creature& one) {
  json buffs = json::array();
  for (const auto& [id, stacks, expiry] : one.buffs) buffs.push_back({id, stacks, expiry});
  json wind_ups = json::array();
  for (const auto& [skill, cell, lands_at] : one.wind_ups) {
    wind_ups.push_back({skill, cell.x, cell.y, lands_at});
  }
  return {
      {"name", one.name},
      {"monster", one.monster},
      {"at", {one.cell.x, one.cell.y, static_cast<int>(one.facing)}},
      {"state", static_cast<int>(one.state)},
      {"level", one.level},
      {"hp", {one.hp, one.max_hp}},
      {"team", one.team},
      {"isProtected", one.is_protected},
      {"buffs", buffs},
      {"windUps", wind_ups},
      {"values", one.values.is_nil() ? json::object() : value::to_client_json(one.values.bytes)}};
}

json describe_mirror(const world::Mirror& mirror) {
  json creatures = json::object();
  for (const auto& [handle, one] : mirror.creatures()) {
    creatures[std::to_string(static_cast<std::uint32_t>(one.id))] = describe_creature(one);
  }
  std::vector<std::string> projectiles;
  for (const auto& [handle, one] : mirror.projectiles()) {
    projectiles.push_back(fmt::format("{} {},{} {}", one.skill, one.cell.x, one.cell.y,
                                      static_cast<int>(one.facing)));
  }
  std::ranges::sort(projectiles);
  const world::Mirror::OwnState& own = mirror.own();
  json ready_at = json::object();
  for (const auto& [skill, tick] : own.ready_at) ready_at[std::to_string(skill)] = tick;
  return {{"creatures", creatures},
          {"projectiles", projectiles},
          {"own",
           {{"id", static_cast<std::uint32_t>(mirror.creatures().at(own.handle).id)},
            {"attack", own.attack},
            {"speed", own.speed},
            {"readyAt", ready_at},
            {"gcdUntil", own.gcd_until},
            {"mana", {own.mana, own.mana_tick, own.mana_per_tick, own.max_mana}}}}};
}

json describe_mirror(const battle::Mirror& mirror) {
  const battle::Mirror::State& state = mirror.state();
  json operators = json::array();
  for (const auto& one : state.operators) {
    operators.push_back({{"id", static_cast<std::uint32_t>(one.id)},
                         {"kind", one.kind},
                         {"hp", one.hp},
                         {"at", {one.cell.x, one.cell.y, static_cast<int>(one.facing)}}});
  }
  json enemies = json::array();
  for (const auto& one : state.enemies) {
    enemies.push_back({{"id", one.id}, {"kind", one.kind}, {"hp", one.hp}, {"at", {one.x, one.y}}});
  }
  return {
      {"deployRows", mirror.deploy_rows()},
      {"standing",
       {{"cost", state.cost}, {"baseHp", state.base_hp}, {"enemiesToCome", state.enemies_to_come}}},
      {"operators", operators},
      {"enemies", enemies}};
}

/// A scripted room has only a map besides its script's state.
class MapMirror {
 public:
  void apply_scene(wire::script::Scene::Reader scene) {
    terrain_ = room::Terrain(scene.getTerrain());
  }
  void apply_snapshot(Tick /*tick*/, wire::script::Update::Reader /*snapshot*/) {}
  void apply_frame(Tick /*tick*/, wire::script::Update::Reader /*frame*/) {}
  const room::Terrain& terrain() const { return terrain_; }

 private:
  room::Terrain terrain_;
};

json describe_mirror(const MapMirror& /*mirror*/) {
  return json::object();
}

template <class Mirror, class Scene, class Snapshot, class Frame>
void replay_recording(const std::string& kind) {
  Mirror mirror;
  ScriptMirror script(kind);
  const auto apply = [&](ByteSpan packed) {
    room::PackedReader unpacked(packed);
    const auto message = unpacked.root<wire::ServerMessage>();
    if (message.isScene()) {
      mirror.apply_scene(message.getScene().getBody().getAs<Scene>());
    } else if (message.isSnapshot()) {
      const wire::RoomData::Reader data = message.getSnapshot();
      mirror.apply_snapshot(data.getTick(), data.getBody().getAs<Snapshot>());
      script.apply_snapshot(data);
    } else if (message.isFrame()) {
      const wire::RoomData::Reader data = message.getFrame();
      mirror.apply_frame(data.getTick(), data.getBody().getAs<Frame>());
      script.apply_frame(data);
    }
    return true;
  };

  std::istringstream lines(read_file(TROUPE_SOURCE_DIR "/tests/conformance/" + kind + ".jsonl"));
  net::MessageSplitter splitter;
  json expected = json::object();
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    const json step = json::parse(line);
    const std::string base64 = step.at("bytes");
    const auto bytes = kj::decodeBase64(kj::arrayPtr(base64.data(), base64.size()));
    ASSERT_TRUE(splitter.feed(room::as_bytes(bytes.asPtr()), max_message_size, apply));
    expected.update(step.at("changes"));
    json actual = describe_mirror(mirror);
    actual.update({{"state", script.state()},
                   {"view", script.view()},
                   {"terrain", describe_terrain(mirror.terrain())}});
    ++number;
    ASSERT_EQ(actual, expected) << "line " << number << ": " << json::diff(expected, actual);
  }
  EXPECT_GT(number, 1);
}

TEST(Conformance, World) {
  replay_recording<world::Mirror, wire::world::Scene, wire::world::Snapshot, wire::world::Frame>(
      "world");
}

TEST(Conformance, Battle) {
  replay_recording<battle::Mirror, wire::battle::Scene, wire::battle::Snapshot,
                   wire::battle::Frame>("battle");
}

TEST(Conformance, ScriptedRoom) {
  replay_recording<MapMirror, wire::script::Scene, wire::script::Update, wire::script::Update>(
      "script");
}

}  // namespace
}  // namespace troupe::bots
