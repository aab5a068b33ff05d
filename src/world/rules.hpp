#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "world/world.hpp"

/// The rules of a world, as docs/reference/rules.md states them, under the names of the files that have them.
namespace troupe::world {

namespace refusal {
inline constexpr const char* blocked = "blocked";
inline constexpr const char* too_fast = "tooFast";
inline constexpr const char* too_many_casts = "tooManyCasts";
}  // namespace refusal

/// A creature's casts that are winding up plus its projectiles.
inline constexpr int max_casts_in_flight = 1024;

/// The most that the game's own values on one creature may take.
inline constexpr std::size_t max_values_bytes = 1024;

// tick.cpp. A tick's inputs come between these two.

void begin_tick(World& world, Tick tick);
void end_tick(World& world);

/// Drops the events, and all else that lasts only a tick.
void forget_last_tick(World& world);

// population.cpp

/// Files a creature of the pool under its id.
void enlist(World& world, const Creature& creature);

/// Starts a creature's life on a free cell, with full hp and mana.
void bring_to_life(World& world, Creature& creature, grid::Cell cell);

std::optional<grid::Cell> free_cell_for(World& world, const content::Spawn& spawn);

/// Both need a free cell, and return null if the room has no handle left.
Creature* add_player(World& world, ObjectId id, std::string name, Figures figures, grid::Cell cell);
Creature* add_monster(World& world, const content::Monster& row, grid::Cell cell);

/// Adds `count` monsters of one of the blueprint's groups, or as many as there is room for.
void add_monsters(World& world, std::uint32_t group, int count);
void populate(World& world);
void remove(World& world, Creature& creature);

/// The living creatures within a straight-line distance of a cell, nearest first and then by id.
std::vector<Handle> creatures_near(const World& world, grid::Cell centre, double radius);

/// Lists, by rising id, the living creatures within so many rows and columns, and maybe others.
void gather_near(const World& world, grid::Cell centre, int cells, std::vector<Handle>& found);

/// What looking for the creatures within this radius costs, in cells or in Lua instructions.
std::int64_t work_near(const World& world, double radius);

/// The game's own values on a creature: a map with string keys, or nil. They are saved, and reach
/// the clients that see the creature. Throws BadValue past max_values_bytes.
void set_values(World& world, const Creature& creature, Value values);
const Value& values_of(const World& world, const Creature& creature);

// figures.cpp

Figures figures_of(const content::Monster& row);
Figures figures_for(const World& world, std::int64_t exp, const ChosenSkills& chosen);

/// What on_figures makes of the content's figures for this player, who need not have entered.
Figures decide_figures(const World& world, ObjectId player, Figures from_content);

/// What the content and on_figures give this creature, without the changes of set_figures.
Figures plain_figures(const World& world, const Creature& creature);

/// A living creature keeps the hp that it is missing, and stays alive. Clients are told. What it
/// adds to the hp, attack, speed and mana lasts through new levels and reloads.
void set_figures(World& world, Creature& creature, Figures figures);

/// Takes up the content's figures in place of `old_plain`, without telling clients.
void refresh_figures(World& world, Creature& creature, const Figures& old_plain);

/// Both ask on_figures again. After the first the player lacks as much hp as before. The second is
/// for a change of gear: the player gains no hp, or it could heal by taking gear off and on.
void reconsider_figures(World& world, Creature& player);
void update_figures(World& world, Creature& player);
void add_mana(World& world, Creature& creature, double amount);
void set_experience(World& world, Creature& player, std::int64_t exp);
void choose_skills(World& world, Creature& player, const ChosenSkills& chosen);

// players.cpp

/// The team with the fewest players, or 0 in a room without teams.
std::uint8_t smallest_team(const World& world);

/// Players of one team are allies. 0 is no team.
void set_team(World& world, Creature& player, std::uint8_t team);
bool are_enemies(const World& world, const Creature& player, const Creature& other);

/// Keeps a player from harm for the room's `protection`.
void protect(World& world, Creature& player);
void end_protection(World& world, Creature& player);

/// Keeps a player in combat for the room's `combat` after the tick `from`.
void enter_combat(const World& world, Creature& player, Tick from);
bool is_in_combat(const World& world, const Creature& player);

// movement.cpp

void request_move(World& world, Creature& player, Move move);
void take_waiting_moves(World& world);
void turn(World& world, Creature& creature, grid::Direction facing);

/// The neighbouring cell must be free.
void step(World& world, Creature& creature, grid::Direction direction);

/// Takes a step if the creature is alive and not stunned, a step is due and the cell is free.
bool try_step(World& world, Creature& creature, grid::Direction direction);

/// Moves a living creature at once. The cell must be free.
void place(World& world, Creature& creature, grid::Cell cell);

/// Steps onto the cell of the neighbour that way, who takes the creature's cell.
void swap_places(World& world, Creature& creature, grid::Direction direction);

/// 0 for a creature that cannot walk.
std::int64_t stride_of(const World& world, const Creature& creature);
void refuse(World& world, const Creature& creature, std::uint32_t input, const char* reason);

// casting.cpp

struct CastRequest {
  combat::SkillId skill = 0;
  ObjectId target{};
  std::uint32_t input = 0;
  std::optional<grid::Cell> cell;  ///< In place of `target`, for a skill that aims at a cell.
  bool is_granted = false;         ///< The caster need not know the skill.
};

/// Gives the reason if it is refused, or else null. Nobody is told of a refusal.
const char* try_cast(World& world, Creature& caster, CastRequest request);

/// Returns false if it is refused.
bool request_cast(World& world, Creature& caster, CastRequest request);
void land_due_casts(World& world);

// projectiles.cpp

/// Returns false if the room has no handle left.
bool launch(World& world, Creature& owner, const Blow& blow);
void advance_projectiles(World& world);
void end_projectile(World& world, Projectile& projectile);

/// Forgets those that have ended. Call it before the next tick.
void sweep_projectiles(World& world);

// health.cpp

bool does_harm(const World& world, const combat::Skill& skill);
bool may_hit(const World& world, ObjectId by, const combat::Skill& skill, const Creature& victim);
void strike(World& world, const Blow& blow, Creature& victim);

/// Both leave the dead alone. `by` gets the credit.
void hurt(World& world, Creature& creature, std::int64_t damage, ObjectId by);
void heal(World& world, Creature& creature, std::int64_t healing, ObjectId by = {});

/// Both return false for the dead, and the second for a creature without that buff.
bool add_buff(World& world, Creature& creature, const combat::Buff& buff, ObjectId by);
bool remove_buff(World& world, Creature& creature, combat::BuffId buff);
void pay_buffs(World& world);

/// Makes a dead creature respawn at the end of this tick. Returns false for one that cannot.
bool revive(World& world, const Creature& creature);
void respawn_due(World& world);

/// Ends a life without an event, and books the respawn. The caller has vacated the cell.
void lay_to_rest(World& world, Creature& creature);

// monsters.cpp

void run_monsters(World& world);

// threat.cpp

/// The players in a monster's fight. For one that died in this tick, they are those of that fight.
std::span<const Foe> foes_of(const World& world, const Creature& monster);

/// Makes a monster that `retaliates` turn on this player, whatever the threat of the others.
void provoke(World& world, Creature& monster, ObjectId attacker);

/// Ends a monster's fight: it heals, loses its buffs, forgets its foes and may go home.
void reset(World& world, Creature& monster);

// reload.cpp

/// Files everyone's cell anew, and moves those in a wall or off the map to the nearest free one.
void stand_on_map(World& world);

/// `blueprint` lives in `content`. It announces nothing: clients need a new snapshot.
void switch_content(World& world, content::SharedBundle content,
                    const content::Blueprint& blueprint);

}  // namespace troupe::world
