#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "schema/world.capnp.h"
#include "troupe/combat.hpp"
#include "troupe/core.hpp"
#include "troupe/value.hpp"
#include "troupe/wire.hpp"

namespace troupe::world {

/// A client's copy of what its player sees of a world. Give it the scene, then a snapshot, and then
/// each frame.
class Mirror {
 public:
  struct Buff {
    combat::BuffId id = 0;
    int stacks = 0;
    Tick expiry = 0;

    friend bool operator==(const Buff&, const Buff&) = default;
  };

  /// A cast that is going to land on a cell.
  struct WindUp {
    combat::SkillId skill = 0;
    grid::Cell cell;
    Tick lands_at = 0;

    friend bool operator==(const WindUp&, const WindUp&) = default;
  };

  struct Creature {
    ObjectId id{};
    grid::Cell cell;
    grid::Direction facing{};
    wire::world::State state{};
    int hp = 0;
    int max_hp = 0;
    int level = 0;
    std::uint32_t monster = 0;  ///< Its row's id, or 0 for a player.
    std::vector<Buff> buffs;
    std::string name;
    int team = 0;
    bool is_protected = false;
    std::vector<WindUp> wind_ups;  ///< Casts that have landed may still be listed.
    Value values;                  ///< The game's own values. value::to_client_json() reads them.

    bool is_alive() const { return state != wire::world::State::DEAD; }
    friend bool operator==(const Creature&, const Creature&) = default;
  };

  struct Projectile {
    combat::SkillId skill = 0;
    grid::Cell cell;
    grid::Direction facing{};

    friend bool operator==(const Projectile&, const Projectile&) = default;
  };

  /// A skill, as the scene describes it.
  struct Skill {
    std::string name;
    combat::SkillKind kind{};
    double range = 0;
    Tick cooldown = 0;
    Tick gcd = 0;
    int mana = 0;
    Tick cast = 0;
  };

  /// What only the player itself is told.
  struct OwnState {
    std::uint16_t handle = 0;
    int attack = 0;
    double speed = 0;
    std::map<combat::SkillId, Tick> ready_at;  ///< Has every skill that the player knows.
    Tick gcd_until = 0;
    double mana = 0;
    Tick mana_tick = 0;
    double mana_per_tick = 0;
    int max_mana = 0;

    double mana_at(Tick tick) const;
    friend bool operator==(const OwnState&, const OwnState&) = default;
  };

  /// Totals over all frames. A snapshot does not reset them.
  struct Counts {
    std::uint64_t casts = 0;
    std::uint64_t damage = 0;
    std::uint64_t deaths = 0;
    std::uint64_t respawns = 0;
    std::uint64_t projectile_steps = 0;  ///< Cells that projectiles entered.
    std::uint64_t leaves = 0;            ///< Creatures that left the view.
    /// Events about an object that is not in view. A correct server sends none.
    std::uint64_t unknown_handles = 0;
  };

  template <class Object>
  using ByHandle = boost::unordered_flat_map<std::uint16_t, Object>;

  void apply_scene(wire::world::Scene::Reader scene);
  void apply_snapshot(Tick tick, wire::world::Snapshot::Reader snapshot);
  void apply_frame(Tick tick, wire::world::Frame::Reader frame);

  /// Whether the frames so far have led to exactly this snapshot.
  bool matches(Tick tick, wire::world::Snapshot::Reader snapshot) const;

  const room::Terrain& terrain() const { return terrain_; }
  const std::map<combat::SkillId, Skill>& skills() const { return skills_; }
  const ByHandle<Creature>& creatures() const { return creatures_; }
  const ByHandle<Projectile>& projectiles() const { return projectiles_; }
  const OwnState& own() const { return own_; }
  const Counts& counts() const { return counts_; }

  /// Both return null for a creature that is not in view. A pointer is valid until the mirror next
  /// changes.
  const Creature* self() const;
  const Creature* find(ObjectId id) const;

 private:
  class Updater;

  struct BuffRow {
    Tick duration = 0;
    int max_stacks = 1;
  };

  ByHandle<Creature> creatures_;
  ByHandle<Projectile> projectiles_;
  Counts counts_;
  OwnState own_;
  room::Terrain terrain_;
  std::map<combat::SkillId, Skill> skills_;
  std::map<combat::BuffId, BuffRow> buffs_;
  std::map<std::uint32_t, std::string> monster_names_;
};

}  // namespace troupe::world
