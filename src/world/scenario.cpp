#include "world/scenario.hpp"

#include <fmt/format.h>

#include <map>

#include "content/limits.hpp"
#include "extension/factory.hpp"
#include "extension/scenario_script.hpp"
#include "room/input.hpp"
#include "room/scenario.hpp"
#include "world/encoding/report.hpp"
#include "world/script/script.hpp"

namespace troupe::world {
namespace {

namespace limits = content::limits;
using room::Field;

// An area is given as two opposite corners.
grid::Area read_area(const Field& field, const grid::Map& map) {
  const std::vector<Field> corners = field.items();
  if (corners.size() != 2) field.fail("must be [[x, y], [x, y]]");
  const grid::Cell a = corners[0].cell();
  const grid::Cell b = corners[1].cell();
  if (!map.bounds().contains(a) || !map.bounds().contains(b)) field.fail("is outside the map");
  return {{std::min(a.x, b.x), std::min(a.y, b.y)}, {std::max(a.x, b.x), std::max(a.y, b.y)}};
}

content::Spawn read_spawn(const Field& field, const grid::Map& map) {
  if (field.json().is_string()) {
    field.choice({"anywhere"});
    return {.areas = {map.bounds()}};
  }
  const std::vector<Field> items = field.items();
  if (items.empty() || items.front().json().is_number()) return {.cell = field.cell()};
  content::Spawn spawn;
  for (const Field& area : items) spawn.areas.push_back(read_area(area, map));
  return spawn;
}

void read_world_layout(const Field& room, content::Blueprint& blueprint) {
  room.allow_only(
      {"kind",          "blueprint",    "tick_ms",      "tick_hz",       "map",
       "size",          "seed",         "spawn",        "respawn_ticks", "respawn_ms",
       "respawn_s",     "pvp",          "portals",      "teams",         "protection_ticks",
       "protection_ms", "protection_s", "combat_ticks", "combat_ms",     "combat_s"});
  content::WorldLayout& layout = blueprint.world;
  if (const auto spawn = room.find("spawn")) layout.spawn = read_spawn(*spawn, *blueprint.map);
  if (const auto pvp = room.find("pvp")) layout.pvp = pvp->flag();
  room.read("respawn", layout.respawn);
  room.read("protection", layout.protection);
  room.read("combat", layout.combat);
  room.read("teams", layout.teams, 0, limits::teams);
  for (const Field& portal : room.items("portals")) {
    portal.allow_only({"area", "to"});
    layout.portals.push_back({read_area(portal["area"], *blueprint.map), portal["to"].text()});
  }
}

/// The creatures of a scenario, by name.
class NamedCreatures {
 public:
  explicit NamedCreatures(WorldImpl& world) : world_(world) {}

  void add(const Field& field) {
    const Field name = field["name"];
    if (ids_.contains(name.text())) name.fail("another creature has this name");
    CreatureImpl* creature = field.find("monster") ? add_as_monster(field) : add_as_player(field);
    if (creature == nullptr) field.fail("the room is full");
    if (const auto facing = field.find("facing")) creature->facing = facing->direction();
    ids_[name.text()] = creature->id;
    names_[creature->id] = name.text();
  }

  /// Returns ObjectId::none for a name that no creature has.
  ObjectId id_of(const Field& name) const {
    const auto found = ids_.find(name.text());
    return found == ids_.end() ? ObjectId::none : found->second;
  }

  // The blueprint's own monsters have no name in the scenario, so they get their row's name and
  // their serial.
  std::string name_of(ObjectId id) const {
    const auto found = names_.find(id);
    if (found != names_.end()) return found->second;
    const CreatureImpl* monster = world_.find(id);
    return fmt::format("{}#{}", monster != nullptr ? monster->row->name : "monster", serial_of(id));
  }

 private:
  grid::Cell cell_of(const Field& field) {
    const auto at = field.find("at");
    if (at && !world_.occupancy.is_free(at->cell())) at->fail("is not a free floor cell");
    const auto cell = at ? at->cell() : free_cell_for(world_, world_.layout().spawn);
    if (!cell) field.fail("the map has no free cell");
    return *cell;
  }

  CreatureImpl* add_as_monster(const Field& field) {
    field.allow_only({"name", "monster", "at", "facing"});
    const Field id = field["monster"];
    const content::Monster* row = row_of(world_.content->monsters, id.integer(1, limits::id));
    if (row == nullptr) id.fail("there is no such monster");
    return add_monster(world_, *row, cell_of(field));
  }

  CreatureImpl* add_as_player(const Field& field) {
    field.allow_only({"name", "at", "facing", "level", "hp", "attack", "speed", "skills", "mana",
                      "mana_regen", "team"});
    Figures figures = figures_for(world_, 0, {});
    field.read("level", figures.level, 1);
    field.read("hp", figures.hp, 1);
    field.read("attack", figures.attack);
    field.read("speed", figures.speed, limits::speed);
    field.read("mana", figures.mana);
    field.read("mana_regen", figures.mana_regen, limits::integer);
    figures.skills = skills_of(field);
    const ObjectId id = make_id(ObjectType::player, world_.players.size() + 1);
    CreatureImpl* player = add_player(world_, id, field["name"].text(), figures, cell_of(field));
    if (player == nullptr) return nullptr;
    if (const auto team = field.find("team")) player->team = team->integer(0, limits::teams);
    // With this, what a script's `stats` hook changes is added to these stats and does not replace
    // them.
    player->has_custom_figures = true;
    return player;
  }

  std::vector<combat::SkillId> skills_of(const Field& player) const {
    std::vector<combat::SkillId> skills;
    for (const Field& id : player.items("skills")) {
      skills.push_back(id.integer(1, limits::id));
      if (!world_.content->skills.contains(skills.back())) id.fail("there is no such skill");
    }
    if (player.find("skills")) return skills;
    for (const auto& [id, skill] : world_.content->skills) skills.push_back(id);
    return skills;
  }

  WorldImpl& world_;
  std::map<std::string, ObjectId> ids_;
  std::map<ObjectId, std::string> names_;
};

struct ScenarioInput {
  ObjectId who{};
  std::optional<grid::Direction> move;
  std::optional<CastRequest> cast;  ///< With neither, the player leaves.
};

ScenarioInput read_input(const Field& field, const NamedCreatures& creatures) {
  field.allow_only({"tick", "who", "move", "cast", "target", "cell", "leave"});
  ScenarioInput input{creatures.id_of(field["who"])};
  if (type_of(input.who) != ObjectType::player) {
    field["who"].fail(fmt::format("no player is called '{}'", field["who"].text()));
  }
  if (const auto move = field.find("move")) input.move = move->direction();
  if (const auto skill = field.find("cast")) {
    const auto target = field.find("target");
    input.cast = {static_cast<combat::SkillId>(skill->integer(0, limits::id)),
                  target ? creatures.id_of(*target) : ObjectId::none};
    if (const auto cell = field.find("cell")) {
      if (target) cell->fail("cannot go with a target");
      input.cast->cell = cell->cell();
    }
  }
  const bool leaves = field.find("leave") && field["leave"].flag();
  if (input.move.has_value() + input.cast.has_value() + leaves != 1) {
    field.fail("must have one of move, cast and leave");
  }
  return input;
}

/// The players who have asked to leave, each with the tick at which it leaves even if it is still
/// in combat.
using Leavers = std::map<ObjectId, Tick>;

void remove_player(WorldImpl& world, ObjectId player) {
  for (Extension* extension : world.extensions) extension->on_leave(world, player);
  remove(world, *world.find(player));
}

void apply_input(WorldImpl& world, const ScenarioInput& input, Leavers& leavers) {
  CreatureImpl* player = world.find(input.who);
  if (player == nullptr) return;
  if (input.move) {
    request_move(world, *player, {*input.move});
  } else if (input.cast) {
    request_cast(world, *player, *input.cast);
  } else if (is_in_combat(world, *player) || leavers.contains(input.who)) {
    leavers.try_emplace(input.who,
                        world.tick + world.ticks_in(Duration::of_ms(room::max_leave_delay_ms)));
  } else {
    remove_player(world, input.who);
  }
}

void remove_due_leavers(WorldImpl& world, Leavers& leavers) {
  std::erase_if(leavers, [&](const auto& leaver) {
    const auto [player, deadline] = leaver;
    if (world.tick < deadline && is_in_combat(world, *world.find(player))) return false;
    remove_player(world, player);
    return true;
  });
}

}  // namespace

void simulate(const room::Scenario& scenario, const ExtensionFactory& factory) {
  extension::check_scenario_keys(room::Field(scenario.file));
  room::ScenarioRunner runner(
      scenario, {"move",  "refused", "cast",  "miss",  "damage",  "absorb",    "heal",
                 "buff",  "buffEnd", "fly",   "die",   "respawn", "reward",    "portal",
                 "leave", "aim",     "evade", "reset", "protect", "unprotect", "print"},
      50);
  read_world_layout(runner.room, runner.blueprint);
  WorldImpl world(scenario.content, runner.blueprint, runner.blueprint.tick_length(), runner.seed);
  const auto extension = extension::make_extension(factory, runner.blueprint);
  if (extension) world.extensions.push_back(extension.get());
  extension::ScenarioScript<Script, WorldImpl> game_script(world, runner.seed);
  NamedCreatures creatures(world);
  for (const Field& creature : runner.file.items("creatures")) creatures.add(creature);
  populate(world);
  if (extension) {
    for (const Handle handle : world.players)
      extension->on_enter(world, world.creatures[handle].id);
  }

  Leavers leavers;
  runner.run([&](const Field& input) { return read_input(input, creatures); },
             [&](Tick tick, const auto& inputs, nlohmann::ordered_json& events) {
               game_script.begin_tick(tick);
               begin_tick(world, tick);
               for (const ScenarioInput& input : inputs) apply_input(world, input, leavers);
               remove_due_leavers(world, leavers);
               end_tick(world);
               report_events(world, [&](ObjectId id) { return creatures.name_of(id); }, events);
               if (extension) extension->report_events(world, events);
               game_script.end_tick(events);
             });
}

}  // namespace troupe::world
