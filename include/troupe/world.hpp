#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "troupe/extension.hpp"
#include "troupe/kind.hpp"
#include "troupe/world_mirror.hpp"

/// The built-in kind "world", as a game's extension sees it: a map on which players and monsters
/// walk and fight. docs/reference/rules.md states its rules.
namespace troupe::world {

/// A small number that names a creature while it is in the room. 0 means none. Another creature
/// may get the same handle later, so use an ObjectId to remember one from tick to tick.
using Handle = std::uint16_t;

/// What a creature is doing. A player is always idle or dead.
enum class State : std::uint8_t { idle, moving, skill, dead };

/// A creature's stats: its level, maximum hp and mana, attack, speed and skills.
using Figures = content::Level;

/// A player or a monster. Read its fields, and change them through the functions below, which also
/// tell the clients.
struct Creature {
  std::string name;                       ///< A player's account name. Empty for a monster.
  std::string display_name;               ///< Empty if it has none.
  const content::Monster* row = nullptr;  ///< A monster's row in the content. Null for a player.
  std::int64_t exp = 0;
  Figures figures;  ///< Without the effects of buffs.
  combat::Cooldowns cooldowns;

  ObjectId id{};
  Handle handle = 0;
  grid::Direction facing = grid::Direction::down;
  State state = State::dead;
  grid::Cell cell;  ///< For a dead creature, where it died.
  int hp = 0;
  std::uint8_t team = 0;  ///< From 1, or 0 for none.
  /// A monster with this flag leaves the room soon after it dies. An extension may set it.
  bool is_summoned = false;
  Tick protected_until = 0;  ///< When a player's protection after a respawn ends, or 0 if it has.
  Tick in_combat_until = 0;
  combat::BuffSet buffs;

  bool is_alive() const { return state != State::dead; }
  bool is_player() const { return type_of(id) == ObjectType::player; }
  bool is_protected() const { return protected_until != 0; }
};

/// One of a monster's foes, which are the players who take part in its fight.
struct ThreatEntry {
  ObjectId player{};
  /// Which of the player's lives `threat` counts against. 0 after the monster gave up on it.
  std::uint32_t life = 0;
  std::uint32_t threat = 0;
  std::uint32_t damage = 0;  ///< The hp that the player took from the monster, over all its lives.
};

/// One running world. An extension may draw from `random`, and only reads the other fields.
class World {
 public:
  content::SharedBundle content;
  const content::Blueprint* blueprint;  ///< The room's row in `content`.
  TickLength tick_length;
  int tick_ms;  ///< Rounded, at a rate such as 60 Hz.
  Tick tick = 0;
  Random random;
  std::vector<Handle> players;   ///< Living and dead, by rising id.
  std::vector<Handle> monsters;  ///< Living and dead, by rising id.
  grid::Occupancy occupancy;     ///< The handle of the living creature on each cell.

  const grid::Map& map() const { return *blueprint->map; }
  const content::WorldLayout& layout() const { return blueprint->world; }
  Tick ticks_in(Duration duration) const { return duration.in_ticks(tick_length); }

  /// These return null if there is no such creature. Adding a creature invalidates all pointers
  /// and references to the others.
  Creature* find(ObjectId id);
  const Creature* find(ObjectId id) const;
  Creature* at(Handle handle);
  const Creature* at(Handle handle) const;
  Creature* standing_on(grid::Cell cell);
  const Creature* standing_on(grid::Cell cell) const;

  /// The creature's mana in this tick.
  double mana_of(const Creature& creature) const;

 private:
  friend struct WorldImpl;  // Every World is the public part of one of these.

  World(content::SharedBundle bundle, const content::Blueprint& row, TickLength length,
        std::uint64_t seed);
  World(const World&) = default;
  World(World&&) = default;
  World& operator=(const World&) = default;
  World& operator=(World&&) = default;
  ~World() = default;
};

/// Why a move or a cast is refused, besides the reasons of combat::refusal.
namespace refusal {
inline constexpr const char* blocked = "blocked";
inline constexpr const char* too_fast = "tooFast";
inline constexpr const char* too_many_casts = "tooManyCasts";
}  // namespace refusal

/// The limit on a creature's pending casts and flying projectiles together.
inline constexpr int max_casts_in_flight = 1024;

/// The limit on the size of the game's own values on one creature.
inline constexpr std::size_t max_values_bytes = 1024;

// The functions that follow do nothing to a creature that has left the room. `by` is the creature
// that gets the credit, or ObjectId::none. Rows must be those of `world.content`.

// Hp, mana and buffs

/// Both do nothing to a dead creature. Shields, protection and evading apply to the damage.
void hurt(World& world, Creature& creature, std::int64_t damage, ObjectId by);
void heal(World& world, Creature& creature, std::int64_t healing, ObjectId by = {});

/// A negative amount takes mana away.
void add_mana(World& world, Creature& creature, double amount);

/// Returns false if the creature is dead.
bool add_buff(World& world, Creature& creature, const combat::Buff& buff, ObjectId by);

/// Returns false if the creature does not have the buff.
bool remove_buff(World& world, Creature& creature, combat::BuffId buff);

/// Makes a dead creature respawn at the end of this tick. Returns false if it is alive or summoned.
bool revive(World& world, const Creature& creature);

// Movement

void turn(World& world, Creature& creature, grid::Direction facing);

/// Moves a creature by one cell at once, whatever its speed. Does nothing if it is dead or the cell
/// is not free.
void step(World& world, Creature& creature, grid::Direction direction);

/// Like step(), but the creature must not be stunned, and its speed must allow a step now. Returns
/// whether it stepped.
bool try_step(World& world, Creature& creature, grid::Direction direction);

/// Moves a creature to any cell at once. Does nothing if it is dead or the cell is not free.
void place(World& world, Creature& creature, grid::Cell cell);

// Casting

/// The skill to cast, and what it aims at.
struct CastRequest {
  combat::SkillId skill = 0;
  ObjectId target{};
  std::uint32_t input = 0;         ///< The input sequence number that a refusal names.
  std::optional<grid::Cell> cell;  ///< Replaces `target`, for a skill that aims at a cell.
  bool is_granted = false;         ///< The caster need not know the skill.
};

/// Starts a cast. If it is refused, a casting player is told why.
void request_cast(World& world, Creature& caster, CastRequest request);

/// Starts a cast and returns null. If it is refused, returns the reason and tells nobody.
const char* try_cast(World& world, Creature& caster, CastRequest request);

/// Whether a skill that `by` casts may land on the victim, given their sides and its protection.
bool may_hit(const World& world, ObjectId by, const combat::Skill& skill, const Creature& victim);

// Finding, adding and removing creatures

/// The living creatures within a straight-line distance of a cell, nearest first and then by id.
std::vector<Handle> creatures_near(const World& world, grid::Cell centre, double radius);

/// Picks a cell as the room does for a spawn. Returns nothing if the map is full.
std::optional<grid::Cell> free_cell_for(World& world, const content::Spawn& spawn);

/// Returns null if the cell is not free or the room is full.
Creature* add_monster(World& world, const content::Monster& row, grid::Cell cell);

/// Takes a monster out of the room, without a death or rewards. Does nothing to a player.
void remove(World& world, Creature& monster);

// Monsters

/// The monster's foes, in the order that they joined its fight. For a monster that died in this
/// tick, they are the foes that it had then.
std::span<const ThreatEntry> foes_of(const World& world, const Creature& monster);

/// Makes a monster that `retaliates` attack this player, whatever the threat of the others.
void provoke(World& world, Creature& monster, ObjectId attacker);

/// Ends a monster's fight: it heals, loses its buffs, forgets its foes and may walk home.
void reset(World& world, Creature& monster);

// Players

/// Players of one team are allies. 0 means no team.
void set_team(World& world, Creature& player, std::uint8_t team);

/// Whether two players may harm each other.
bool are_enemies(const World& world, const Creature& player, const Creature& other);

/// Whether a player's leave would have to wait.
bool is_in_combat(const World& world, const Creature& player);

// Stats and values

/// The stats that a monster's row gives it.
Figures figures_of(const content::Monster& row);

/// Replaces a creature's stats. It keeps the hp that it is missing, but does not die of that. The
/// changes to hp, attack, speed and mana last through new levels and reloads.
void set_figures(World& world, Creature& creature, Figures figures);

/// Calls Extension::on_figures again, as after a change of gear. The player gains no hp, or else it
/// could heal by taking gear off and putting it on.
void update_figures(World& world, Creature& player);

/// Replaces the game's own values on a creature: a map with string keys, or nil. They are saved,
/// and sent to the clients that see the creature. Throws BadValue above max_values_bytes.
void set_values(World& world, const Creature& creature, Value values);
const Value& values_of(const World& world, const Creature& creature);

/// A game's own rules for a world. A hook that gets a `World&` may call any function above.
class Extension : public extension::Extension<World> {
 public:
  /// Returns the damage that the victim takes instead, before its shields. `by` may have left.
  virtual std::int64_t on_damage(const World& /*world*/, Random& /*random*/,
                                 const Creature& /*victim*/, ObjectId /*by*/, std::int64_t damage) {
    return damage;
  }

  /// Runs later in the tick in which the victim took damage. `damage` is what passed its shields.
  virtual void on_damaged(World& /*world*/, Creature& /*victim*/, ObjectId /*by*/,
                          std::int64_t /*damage*/) {}

  /// Runs as a monster dies, and may change who gets what. Only players in the room are paid.
  virtual void on_rewards(const World& /*world*/, Random& /*random*/, const Creature& /*monster*/,
                          ObjectId /*killer*/, std::vector<room::Reward>& /*payouts*/) {}

  /// May change the stats that the content gives a player, as for a class or gear. It runs before
  /// the player enters, at each new level or loadout, after a reload, and in update_figures().
  virtual void on_figures(const World& /*world*/, ObjectId /*player*/, Figures& /*figures*/) {}

  /// Runs later in the tick of the death, before any respawn. foes_of() says who earned a kill.
  virtual void on_death(World& /*world*/, Creature& /*dead*/, ObjectId /*killer*/) {}

  /// Runs later in the tick in which a skill with an `effect` hit the victim, which may have died.
  virtual void on_effect(World& /*world*/, const combat::Skill& /*skill*/, ObjectId /*by*/,
                         Creature& /*victim*/) {}

  /// Runs in each tick for each living monster with a `behaviour`, unless it is stunned or walking
  /// home after a reset. Return true to end its turn, or false to let it chase and attack as well.
  virtual bool behave(World& /*world*/, std::string_view /*behaviour*/, Creature& /*monster*/) {
    return false;
  }
};

using ExtensionFactory = extension::Factory<Extension>;

/// The names that the content may use in the columns `effect` and `behaviour`.
struct ExtensionNames {
  std::set<std::string> effects;
  std::set<std::string> behaviours;
};

/// The kind "world". With a factory, add it to the registry in place of the plain one.
room::Kind kind(const ExtensionFactory& factory = {}, const ExtensionNames& names = {});

}  // namespace troupe::world
