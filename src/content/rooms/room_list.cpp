#include "content/rooms/room_list.hpp"

#include <algorithm>

#include "content/scripts.hpp"
#include "content/text.hpp"

namespace troupe::content {
namespace {

constexpr int phase_ms = 10;  // Rooms tick on shared phases, this far apart.
constexpr int longest_tick_ms = 1000;
constexpr int max_tick_hz = 60;
constexpr int battle_tick_ms = 200;
constexpr int world_capacity = 100;
constexpr Duration respawn_of_rare_monster = Duration::of_ms(60'000);

enum class Entry : std::uint8_t { anyone, portal, ticket };

Column copies_column(std::optional<bool>& field) {
  return column::of("copies", field, &CellText::flag, [](std::optional<bool> allowed) {
    return allowed ? nlohmann::ordered_json(*allowed) : nlohmann::ordered_json();
  });
}

// `ticket` is the older way to write `entry`. A row may have both if they agree.
void apply_entry(Row& row, Entry& entry, Blueprint& room) {
  if (!row.has("entry") && room.needs_ticket) entry = Entry::ticket;
  if (row.has("ticket") && room.needs_ticket != (entry == Entry::ticket)) {
    row.report("ticket", "contradicts the column entry; leave this cell empty");
  }
  room.needs_ticket = entry == Entry::ticket;
  room.needs_portal = entry == Entry::portal;
}

Column kind_column(std::string& field, const std::vector<std::string>& kinds) {
  const auto read = [&kinds](const CellText& value) {
    return kinds.empty() ? lower_case(value.name()) : kinds[value.keyword(kinds)];
  };
  return column::of("kind", field, read, std::identity());
}

Column script_column(std::string& field, const lua::Library& scripts) {
  const auto read = [&scripts](const CellText& value) { return script_named_by(value, scripts); };
  return column::of("script", field, read, std::identity());
}

void apply_tick_rate(Row& row, int tick_hz, Blueprint& room) {
  if (tick_hz == 0) {
    if (room.tick_ms % phase_ms == 0) return;
    return row.report("tick_ms", fmt::format("{} is not a multiple of {}", room.tick_ms, phase_ms));
  }
  if (row.has("tick_ms")) row.report("tick_hz", "the row has tick_ms too; give only one of them");
  const TickLength tick = TickLength::of_hz(tick_hz);
  room.tick_ms = tick.ms;
  room.tick_hz = tick.hz;
}

// A service's address is `name` or `name/key`, and a room's is its id.
void check_service_name(Row& row, const std::string& name) {
  if (name.find('/') != std::string::npos) {
    row.report("name", in_quotes(name) + " has a /, which begins the key in a service's address");
  } else if (name.find_first_not_of("0123456789") == std::string::npos) {
    row.report("name", in_quotes(name) + " is all digits, so mail would take it for a room's id");
  }
}

void check_needs_of_kind(Row& row, const Blueprint& room, bool is_stored) {
  if (room.kind != script_kind && room.kind != service_kind) {
    if (!row.has("map") && !row.has_problem("kind")) row.report("map", "needs a value");
    return;
  }
  // Before there were scripts, a game's C++ kind could have one of these names.
  if (is_stored) return;
  if (!row.has("script")) row.report("script", "needs a file in scripts/, such as game.lua");
  if (room.kind == service_kind) check_service_name(row, room.name);
}

void apply_defaults(const Row& row, Blueprint& room) {
  const bool is_battle = room.kind == battle_kind;
  if (!row.has("tick_ms") && is_battle) room.tick_ms = battle_tick_ms;
  if (!row.has("private")) room.is_private = is_battle;
  if (!row.has("capacity")) room.capacity = is_battle ? 1 : world_capacity;
  if (!row.has("protection")) room.world.protection = WorldLayout{}.protection;
  if (!row.has("combat")) room.world.combat = WorldLayout{}.combat;
}

}  // namespace

RoomList::RoomList(Draft& draft, Source& source, const WallNames& walls,
                   const std::vector<std::string>& kinds)
    : draft_(draft), source_(source), walls_(walls) {
  using namespace column;
  Blueprint room;
  std::string map;
  int tick_hz = 0;
  std::vector<grid::Area> spawn;
  Entry entry = Entry::anyone;
  std::optional<bool> copies;
  const auto accept = [&](Row& row) {
    room.tick_hz = 0;
    apply_defaults(row, room);
    apply_tick_rate(row, tick_hz, room);
    apply_entry(row, entry, room);
    add(row, room, map, spawn, copies);
  };
  draft.read({"rooms",
              {
                  required(text("name", room.name)),
                  required(kind_column(room.kind, kinds)),
                  text("map", map),
                  script_column(room.script, *draft.bundle.scripts),
                  whole("tick_ms", room.tick_ms, phase_ms, longest_tick_ms),
                  whole("tick_hz", tick_hz, 1, max_tick_hz),
                  whole("capacity", room.capacity, 1, limits::capacity),
                  flag("private", room.is_private),
                  keyword("entry", entry, {"anyone", "portal", "ticket"}),
                  flag("ticket", room.needs_ticket),
                  copies_column(copies),
                  areas("spawn", spawn),
                  duration("respawn", room.world.respawn),
                  flag("pvp", room.world.pvp),
                  whole("view", room.world.view, 0, limits::distance),
                  references("skills", room.world.skills),
                  optional_whole("player_hp", room.world.player_hp, 1),
                  optional_whole("player_attack", room.world.player_attack, 0),
                  whole("teams", room.world.teams, 0, limits::teams),
                  duration("protection", room.world.protection),
                  duration("combat", room.world.combat),
              },
              accept});
}

void RoomList::add(Row& row, Blueprint room, const std::string& map,
                   const std::vector<grid::Area>& spawn, std::optional<bool> copies) {
  if (room.is_private && !copies.value_or(true)) {
    row.report("copies", "each private room is a copy; the column entry limits who may open one");
  }
  check_needs_of_kind(row, room, draft_.is_stored);
  if (room.kind == world_kind && draft_.bundle.levels.empty() &&
      !draft_.skip_reference_to("levels")) {
    row.report("kind", "a world needs at least one row in levels.csv");
  }
  draft_.check_references(row, "skills", room.world.skills, draft_.bundle.skills, "skills");
  RoomMap* room_map = map.empty() ? nullptr : shared_map(row, name_beside("", map));
  if (room_map != nullptr) room.map = room_map->file().walls;

  const std::string name = room.name;
  const auto [added, is_new] = draft_.bundle.blueprints.emplace(name, std::move(room));
  if (is_new)
    rooms_[name] = {&added->second, row.location(), room_map, spawn, copies, row.has("map")};
}

// Each copy of a room has its own monsters, so copies would let a player skip the wait for a
// respawn. A script may reward anything. An extension may reward any monster, which content cannot
// see, so a monster that is rare counts as valuable too.
void RoomList::decide_copies() {
  for (auto& [name, listed] : rooms_) {
    Blueprint& room = *listed.blueprint;
    const TickLength tick = room.tick_length();
    const bool is_scripted_world = room.kind == world_kind && !room.script.empty();
    bool can_be_farmed = is_scripted_world;
    Tick longest_respawn = 0;
    for (const MonsterGroup& group : room.world.monsters) {
      const auto monster = draft_.bundle.monsters.find(group.monster);
      if (monster == draft_.bundle.monsters.end()) continue;
      const Tick respawn = monster->second.respawn.in_ticks(tick);
      const bool is_rare = respawn >= respawn_of_rare_monster.in_ticks(tick);
      if (!is_scripted_world && !is_rare && monster->second.rewards.empty()) continue;
      can_be_farmed = true;
      longest_respawn = std::max(longest_respawn, respawn);
    }
    room.allows_copies = listed.copies.value_or(room.is_private || !can_be_farmed);
    if (!room.allows_copies) room.keep_open = Duration::of_ms(tick.ms_at(longest_respawn));
  }
}

RoomMap* RoomList::shared_map(Row& row, const std::string& name) {
  const auto [entry, is_new] = maps_.try_emplace(name);
  std::optional<RoomMap>& room_map = entry->second;
  try {
    if (is_new) draft_.problems.attempt([&] { room_map.emplace(read_map(source_, name, walls_)); });
  } catch (const ParseError& error) {
    row.report("map", error.what());
  }
  return room_map ? &*room_map : nullptr;
}

ListedRoom* RoomList::find(Row& row, std::string_view column, const std::string& name,
                           std::string_view excluded_kind) {
  const auto found = rooms_.find(name);
  if (found == rooms_.end()) {
    if (!draft_.skip_reference_to("rooms")) {
      row.report(column, fmt::format("{} is not a name in rooms.csv", in_quotes(name)));
    }
    return nullptr;
  }
  if (!excluded_kind.empty() && found->second.blueprint->kind == excluded_kind) {
    row.report(column,
               fmt::format("{} is a {}, which has none of these", in_quotes(name), excluded_kind));
    return nullptr;
  }
  return &found->second;
}

void RoomList::count_placements(const FileLocation& location, std::size_t count) {
  placements_ += count;
  if (placements_ > limits::placements) {
    fail(location, "",
         fmt::format("all rooms together have at most {} map objects and battle enemies",
                     limits::placements));
  }
}

}  // namespace troupe::content
