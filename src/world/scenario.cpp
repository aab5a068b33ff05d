#include "world/scenario.hpp"

#include <fmt/format.h>

#include <map>

#include "content/limits.hpp"
#include "extension/scenario_script.hpp"
#include "room/input.hpp"
#include "room/scenario.hpp"
#include "world/encoding/report.hpp"
#include "world/script/script.hpp"

namespace troupe::world {
namespace {

namespace limits = content::limits;
using room::Field;

// Two opposite corners.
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
class Roster {
 public:
  explicit Roster(World& world) : world_(world) {}

  void add(const Field& field) {
    const Field name = field["name"];
    if (ids_.contains(name.text())) name.fail("another creature has this name");
    Creature* creature = field.find("monster") ? add_as_monster(field) : add_as_player(field);
    if (creature == nullptr) field.fail("the room is full");
    if (const auto facing = field.find("facing")) creature->facing = facing->direction();
    ids_[name.text()] = creature->id;
    names_[creature->id] = name.text();
  }

  /// Nobody for a name that no creature has.
  ObjectId id_of(const Field& name) const {
    const auto found = ids_.find(name.text());
    return found == ids_.end() ? ObjectId::none : found->second;
  }

  // A blueprint's own monsters are not listed.
  std::string name_of(ObjectId id) const {
    const auto found = names_.find(id);
    if (found != names_.end()) return found->second;
    const Creature* monster = world_.find(id);
    return fmt::format("{}#{}", monster != nullptr ? monster->mind.row->name : "monster",
                       serial_of(id));
  }

 private:
  grid::Cell cell_of(const Field& field) {
    const auto at = field.find("at");
    if (at && !world_.occupancy.is_free(at->cell())) at->fail("is not a free floor cell");
    const auto cell = at ? at->cell() : free_cell_for(world_, world_.layout().spawn);
    if (!cell) field.fail("the map has no free cell");
    return *cell;
  }

  Creature* add_as_monster(const Field& field) {
    field.allow_only({"name", "monster", "at", "facing"});
    const Field id = field["monster"];
    const content::Monster* row = row_of(world_.content->monsters, id.integer(1, limits::id));
    if (row == nullptr) id.fail("there is no such monster");
    return add_monster(world_, *row, cell_of(field));
  }

  Creature* add_as_player(const Field& field) {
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
    Creature* player = add_player(world_, id, field["name"].text(), figures, cell_of(field));
    if (player == nullptr) return nullptr;
    if (const auto team = field.find("team")) player->team = team->integer(0, limits::teams);
    // What a script's `stats` changes is then added to these.
    player->has_own_figures = true;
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

  World& world_;
  std::map<std::string, ObjectId> ids_;
  std::map<ObjectId, std::string> names_;
};

struct ScriptedInput {
  ObjectId who{};
  std::optional<grid::Direction> move;
  std::optional<CastRequest> cast;  ///< With neither, the player leaves.
};

ScriptedInput read_input(const Field& field, const Roster& roster) {
  field.allow_only({"tick", "who", "move", "cast", "target", "cell", "leave"});
  ScriptedInput input{roster.id_of(field["who"])};
  if (type_of(input.who) != ObjectType::player) {
    field["who"].fail(fmt::format("no player is called '{}'", field["who"].text()));
  }
  if (const auto move = field.find("move")) input.move = move->direction();
  if (const auto skill = field.find("cast")) {
    const auto target = field.find("target");
    input.cast = {static_cast<combat::SkillId>(skill->integer(0, limits::id)),
                  target ? roster.id_of(*target) : ObjectId::none};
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

/// The players who have asked to leave, each with the tick at which it goes even in combat.
using Leavers = std::map<ObjectId, Tick>;

void take_out(World& world, ObjectId player) {
  for (Extension* extension : world.extensions) extension->on_leave(world, player);
  remove(world, *world.find(player));
}

void play_input(World& world, const ScriptedInput& input, Leavers& leavers) {
  Creature* player = world.find(input.who);
  if (player == nullptr) return;
  if (input.move) {
    request_move(world, *player, {*input.move});
  } else if (input.cast) {
    request_cast(world, *player, *input.cast);
  } else if (is_in_combat(world, *player) || leavers.contains(input.who)) {
    leavers.try_emplace(input.who,
                        world.tick + world.ticks_in(Duration::of_ms(room::max_leave_delay_ms)));
  } else {
    take_out(world, input.who);
  }
}

void let_leave(World& world, Leavers& leavers) {
  std::erase_if(leavers, [&](const auto& leaver) {
    const auto [player, deadline] = leaver;
    if (world.tick < deadline && is_in_combat(world, *world.find(player))) return false;
    take_out(world, player);
    return true;
  });
}

}  // namespace

void simulate(const room::Scenario& scenario, const ExtensionPlan& plan) {
  room::ScenarioRunner script(
      scenario, {"move",  "refused", "cast",  "miss",  "damage",  "absorb",    "heal",
                 "buff",  "buffEnd", "fly",   "die",   "respawn", "reward",    "portal",
                 "leave", "aim",     "evade", "reset", "protect", "unprotect", "print"},
      50);
  read_world_layout(script.room, script.blueprint);
  World world(scenario.content, script.blueprint, script.blueprint.tick_length(), script.seed);
  const auto extension = plan.make_for(script.blueprint);
  if (extension) world.extensions.push_back(extension.get());
  extension::ScenarioScript<Script, World> game_script(world, script.seed);
  Roster roster(world);
  for (const Field& creature : script.file.items("creatures")) roster.add(creature);
  populate(world);
  if (extension) {
    for (const Handle handle : world.players)
      extension->on_enter(world, world.creatures[handle].id);
  }

  Leavers leavers;
  script.run([&](const Field& input) { return read_input(input, roster); },
             [&](Tick tick, const auto& inputs, nlohmann::ordered_json& events) {
               game_script.begin_tick(tick);
               begin_tick(world, tick);
               for (const ScriptedInput& input : inputs) play_input(world, input, leavers);
               let_leave(world, leavers);
               end_tick(world);
               report_events(world, [&](ObjectId id) { return roster.name_of(id); }, events);
               if (extension) extension->report_events(world, events);
               game_script.end_tick(events);
             });
}

}  // namespace troupe::world
