#include "content/folder_reader.hpp"

#include "content/rooms/room_list.hpp"
#include "content/scripts.hpp"
#include "content/shared_tables.hpp"
#include "content/tables/csv.hpp"
#include "content/tables/sheet.hpp"
#include "content/text.hpp"
#include "content/timing_checks.hpp"
#include "content/unread_tables.hpp"
#include "lua/library.hpp"

namespace troupe::content {
namespace {

void apply_setting(Row& row, const std::string& setting, const std::string& value,
                   Settings& settings) {
  std::vector<std::string> names;
  for (const std::string_view name : split(value, " ,;|")) names.push_back(lower_case(name));
  if (setting == "wall_words") settings.walls.words = names;
  if (setting == "wall_properties") settings.walls.properties = names;
  if (setting != "encoding") return;
  settings.encoding = value;
  if (value.empty() || !is_encoding(value)) {
    row.report("value", in_quotes(value) + " is not an encoding such as GBK, CP949 or UTF-16");
  }
}

}  // namespace

FolderReader::FolderReader(Source& source, Inspection* inspection)
    : source_(source), inspection_(inspection) {
  for (const std::string& name : source.list()) {
    if (extension_of(name) == ".csv") unread_.emplace(lower_case(name), name);
  }
  is_partial_ = inspection != nullptr && !unread_.contains("rooms.csv");
  draft_.read = [this](const Table& table) { read_table(game_tables_->extended(table)); };
}

const Settings& FolderReader::read_settings() {
  using namespace column;
  std::string name;
  std::string value;
  const auto read_name = [](const CellText& cell) {
    const std::vector<std::string> names{"encoding", "wall_words", "wall_properties"};
    return names[cell.keyword(names)];
  };
  read_table({"settings",
              {required(of("setting", name, read_name, std::identity())), text("value", value)},
              [&](Row& row) { apply_setting(row, name, value, settings_); }});
  draft_.problems.throw_if_any();
  return settings_;
}

Bundle FolderReader::read_bundle(const std::vector<std::string>& kinds) {
  read_settings();
  read_scripts(draft_, source_, settings_.encoding);
  // If scripts/tables.lua is broken, stop here. Otherwise every column that it declares would be
  // reported as unknown.
  const auto declarations = draft_.bundle.scripts->find("tables");
  const bool is_broken =
      declarations != draft_.bundle.scripts->end() && declarations->second.bytecode.empty();
  if (is_broken || !draft_.problems.attempt([&] { game_tables_.emplace(draft_); })) {
    draft_.problems.throw_if_any();
  }
  read_buffs(draft_);
  read_skills(draft_);
  read_monsters(draft_);
  read_monster_skills(draft_);
  read_levels(draft_);
  read_operators(draft_);
  read_enemies(draft_);
  RoomList rooms(draft_, source_, settings_.walls, kinds);
  draft_.problems.attempt([&] { read_worlds(draft_, rooms); });
  read_battles(draft_, rooms);
  check_buffs_in_worlds(draft_);
  game_tables_->read_own_tables();
  game_tables_->check_references();
  if (inspection_ != nullptr) gather_notes(rooms);
  draft_.problems.throw_if_any();
  rooms.decide_copies();
  return std::move(draft_.bundle);
}

Bundle FolderReader::read_stored_bundle() {
  draft_.is_stored = true;
  return read_bundle({});
}

void FolderReader::gather_notes(RoomList& rooms) {
  Notes& notes = draft_.notes;
  // If there are problems, a table may be unknown because it is broken, and not because it is
  // absent.
  if (draft_.problems.empty()) {
    for (const std::string& table : draft_.unchecked_tables) {
      notes.add(fmt::format("there is no {}.csv, so references to it were not checked", table));
    }
  }
  note_unread_tables(source_, table_names_, notes);
  std::set<const RoomMap*> noted{nullptr};
  for (const auto& [name, room] : rooms.all()) {
    if (!noted.insert(room.room_map).second) continue;
    for (const std::string& line : room.room_map->file().notes.lines()) notes.add(line);
  }
  inspection_->notes = notes.lines();
}

void FolderReader::read_table(const Table& table) {
  nlohmann::ordered_json* shown = nullptr;
  if (inspection_ != nullptr && inspection_->tables.is_object()) {
    shown = &(inspection_->tables[table.name] = nlohmann::ordered_json::array());
  }
  table_names_.insert(table.name);
  const std::string key = table.name + ".csv";
  const auto file = unread_.extract(key);
  if (!file) {
    if (table.is_declared) {
      draft_.notes.add(
          fmt::format("{} declares {}, but there is no {}", declarations_file, table.name, key));
    }
    if (is_partial_) draft_.unknown_tables.insert(table.name);
    return;
  }
  found_tables_ = true;
  if (const auto duplicate = unread_.find(key); duplicate != unread_.end()) {
    draft_.problems.add({duplicate->second}, "",
                        fmt::format("{} is the same table", file.mapped()));
  }
  if (!draft_.problems.attempt([&] { read_file(table, file.mapped(), shown); })) {
    draft_.unknown_tables.insert(table.name);
  }
}

void FolderReader::read_file(const Table& table, const std::string& file,
                             nlohmann::ordered_json* shown) {
  try {
    const std::string text = decode(file, source_.read(file), settings_.encoding);
    read_sheet(table, file, text, draft_.problems, shown);
  } catch (const ParseError& error) {
    fail({file}, "", error.what());
  }
}

}  // namespace troupe::content
