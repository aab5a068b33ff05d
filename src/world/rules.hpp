#pragma once

#include <span>
#include <string>
#include <vector>

#include "world/world.hpp"

/// The rules of a world, grouped by the file that defines them. docs/reference/rules.md states them
/// in words. A function that has no comment here has the contract of the function with the same
/// name in troupe/world.hpp, but it expects the creature to be in the room.
///
/// A cast goes through request_cast(), land_due_casts(), apply_hit() and hurt(). Each of them emits
/// events, from which encoding/views.cpp makes the frames.
namespace troupe::world {

// tick.cpp

/// A tick's inputs are applied between these two.
void begin_tick(WorldImpl& world, Tick tick);
void end_tick(WorldImpl& world);

/// Drops the events, and everything else that lasts for only one tick.
void clear_tick_data(WorldImpl& world);

// population.cpp

/// Makes a creature that is in the pool findable by its id, and lists it as a player or a monster.
void register_creature(WorldImpl& world, const CreatureImpl& creature);

/// Both need a free cell, and return null if the room has no handle left.
CreatureImpl* add_player(WorldImpl& world, ObjectId id, std::string name, Figures figures,
                         grid::Cell cell);
CreatureImpl* add_monster(WorldImpl& world, const content::Monster& row, grid::Cell cell);

/// Adds `count` monsters of one of the blueprint's groups, or as many as there is room for.
void add_monsters(WorldImpl& world, std::uint32_t group, int count);

/// Adds all the monsters that a new world starts with.
void populate(WorldImpl& world);

/// Takes a player or a monster out of the room.
void remove(WorldImpl& world, CreatureImpl& creature);

std::vector<Handle> creatures_near(const WorldImpl& world, grid::Cell centre, double radius);

/// Lists, by rising id, the living creatures within so many rows and columns. It may list others
/// too, so the caller must check each one's distance.
void gather_near(const WorldImpl& world, grid::Cell centre, int cells, std::vector<Handle>& found);

/// Estimates how many cells or creatures a search within this radius has to check.
std::int64_t work_near(const WorldImpl& world, double radius);

void set_values(WorldImpl& world, const CreatureImpl& creature, Value values);
const Value& values_of(const WorldImpl& world, const CreatureImpl& creature);

// figures.cpp. A creature's stats have three layers: what the content gives, what the on_figures
// hooks make of that (its base stats), and the changes that set_figures() made to those.

/// The stats that the content gives a player with this experience and these skills.
Figures figures_for(const World& world, std::int64_t exp, const ChosenSkills& chosen);

/// Passes the content's stats through the on_figures hooks. The player need not have entered yet.
Figures apply_figures_hooks(const WorldImpl& world, ObjectId player, Figures from_content);

Figures base_figures_of(const WorldImpl& world, const CreatureImpl& creature);
void set_figures(WorldImpl& world, CreatureImpl& creature, Figures figures);

/// Gives the creature its current base stats, plus whatever set_figures() had added to `old_base`.
/// It does not tell the clients.
void apply_base_figures(WorldImpl& world, CreatureImpl& creature, const Figures& old_base);

/// Runs the on_figures hooks again. The player keeps the hp that it is missing.
void recompute_figures(WorldImpl& world, CreatureImpl& player);

void update_figures(WorldImpl& world, CreatureImpl& player);
void add_mana(WorldImpl& world, CreatureImpl& creature, double amount);

/// These take in a change to the player's account.
void set_experience(WorldImpl& world, CreatureImpl& player, std::int64_t exp);
void choose_skills(WorldImpl& world, CreatureImpl& player, const ChosenSkills& chosen);

// players.cpp

/// The team with the fewest players, or 0 in a room without teams.
std::uint8_t smallest_team(const WorldImpl& world);
void set_team(WorldImpl& world, CreatureImpl& player, std::uint8_t team);

/// Protects a player from harm for the room's `protection` time.
void protect(WorldImpl& world, CreatureImpl& player);
void end_protection(WorldImpl& world, CreatureImpl& player);

/// Keeps a player in combat for the room's `combat` time after the tick `from`.
void enter_combat(const WorldImpl& world, CreatureImpl& player, Tick from);
bool is_in_combat(const WorldImpl& world, const CreatureImpl& player);

// movement.cpp

/// Takes a player's move now, queues it until its step is due, or refuses it.
void request_move(WorldImpl& world, CreatureImpl& player, Move move);
void take_waiting_moves(WorldImpl& world);
void turn(WorldImpl& world, CreatureImpl& creature, grid::Direction facing);
bool try_step(WorldImpl& world, CreatureImpl& creature, grid::Direction direction);

/// For both, the creature must be alive and the cell must be free.
void step(WorldImpl& world, CreatureImpl& creature, grid::Direction direction);
void place(WorldImpl& world, CreatureImpl& creature, grid::Cell cell);

/// Steps onto the cell of the neighbour in that direction, who takes the creature's cell.
void swap_places(WorldImpl& world, CreatureImpl& creature, grid::Direction direction);

/// How far the creature walks in one tick, in StepTimer's units. It is 0 if it cannot walk.
std::int64_t distance_per_tick(const WorldImpl& world, const CreatureImpl& creature);

/// Emits the refusal of the input with this sequence number.
void refuse(WorldImpl& world, const CreatureImpl& creature, std::uint32_t input,
            const char* reason);

// casting.cpp

const char* try_cast(WorldImpl& world, CreatureImpl& caster, CastRequest request);

/// Returns false if the cast is refused.
bool request_cast(WorldImpl& world, CreatureImpl& caster, CastRequest request);

void land_due_casts(WorldImpl& world);

// projectiles.cpp

/// Returns false if the room has no handle left.
bool launch(WorldImpl& world, CreatureImpl& owner, const SkillHit& hit);
void advance_projectiles(WorldImpl& world);
void end_projectile(WorldImpl& world, Projectile& projectile);

/// Frees the projectiles that have ended. Call it before the next tick.
void sweep_projectiles(WorldImpl& world);

// health.cpp

/// Whether the skill has damage, threat, a taunt or a harmful buff.
bool does_harm(const WorldImpl& world, const combat::Skill& skill);
bool may_hit(const WorldImpl& world, ObjectId by, const combat::Skill& skill,
             const CreatureImpl& victim);

/// Deals a skill's damage, healing and buff to one creature, unless the creature evades it.
void apply_hit(WorldImpl& world, const SkillHit& hit, CreatureImpl& victim);

void hurt(WorldImpl& world, CreatureImpl& creature, std::int64_t damage, ObjectId by);
void heal(WorldImpl& world, CreatureImpl& creature, std::int64_t healing, ObjectId by = {});
bool add_buff(WorldImpl& world, CreatureImpl& creature, const combat::Buff& buff, ObjectId by);
bool remove_buff(WorldImpl& world, CreatureImpl& creature, combat::BuffId buff);

/// Deals this tick's damage and healing over time, and ends the buffs and protections that expire.
void tick_buffs(WorldImpl& world);

// death.cpp

/// Takes the creature off the map, emits its death and shares out a monster's rewards.
void die(WorldImpl& world, CreatureImpl& creature, ObjectId killer);

/// Ends a life without an event, and schedules the respawn. The caller has vacated the cell.
void mark_dead(WorldImpl& world, CreatureImpl& creature);

/// Starts a creature's life on a free cell, with full hp and mana.
void bring_to_life(WorldImpl& world, CreatureImpl& creature, grid::Cell cell);

bool revive(WorldImpl& world, const CreatureImpl& creature);
void respawn_due(WorldImpl& world);

// monsters.cpp

/// Gives each monster its turn, as far as the tick's budget allows.
void run_monsters(WorldImpl& world);

// threat.cpp

std::span<const ThreatEntry> foes_of(const WorldImpl& world, const CreatureImpl& monster);
void provoke(WorldImpl& world, CreatureImpl& monster, ObjectId attacker);
void reset(WorldImpl& world, CreatureImpl& monster);

// reload.cpp

/// Rebuilds the occupancy, and moves creatures in a wall or off the map to the nearest free cell.
void fit_creatures_to_map(WorldImpl& world);

/// `blueprint` must be a row of `content`. It emits no events, so clients need a new snapshot.
void switch_content(WorldImpl& world, content::SharedBundle content,
                    const content::Blueprint& blueprint);

}  // namespace troupe::world
