#include "content/game_tables/game_tables.hpp"

#include "content/game_tables/cells.hpp"
#include "content/text.hpp"
#include "lua/library.hpp"

namespace troupe::content {
namespace {

void add_fields_of(const Column& column, nlohmann::json& row) {
  if (column.add_fields) return column.add_fields(row);
  if (column.is_duration) {
    // A duration in ticks cannot be converted to milliseconds without a room, so it gets another
    // name.
    const Unit unit = column.show(Unit::ticks) == 0 ? Unit::ms : Unit::ticks;
    row[unit == Unit::ms ? column.name : heading_of(column, unit)] = column.show(unit);
    return;
  }
  const nlohmann::ordered_json shown = column.show(Unit::none);
  const bool is_blank = shown.is_string() && shown.get_ref<const std::string&>().empty();
  if (!shown.is_null() && !is_blank) row[column.name] = shown;
}

// Two columns can clash even if their names differ, because headings ignore punctuation and a
// duration's heading has a unit.
bool clashes(const Column& added, const std::vector<Column>& columns) {
  const Headings taken(columns);
  return std::ranges::any_of(std::array{"", "_ms", "_s", "_ticks"}, [&](std::string_view unit) {
    const Heading* found = taken.find(added.name + std::string(unit));
    return found != nullptr && (unit.empty() || added.is_duration || found->unit != Unit::none);
  });
}

}  // namespace

GameTables::GameTables(Draft& draft) : draft_(draft) {
  if (!draft.bundle.scripts->empty()) declarations_ = read_declarations(*draft.bundle.scripts);
}

Table GameTables::extended(Table table) {
  const auto declared = declarations_.find(table.name);
  if (declared == declarations_.end()) return table;
  std::vector<OwnColumn> own;
  for (const DeclaredColumn& column : declared->second.columns) {
    const std::string path = table.name + '.' + column.name;
    Column added = column_of(column, cells_.emplace_back());
    if (clashes(added, table.columns)) {
      draft_.problems.add({declarations_file}, path, "the table has such a column already");
      continue;
    }
    table.columns.push_back(std::move(added));
    own.push_back({&column, &cells_.back()});
    add_references({declarations_file}, path, column, column.fallback);
  }
  draft_.bundle.tables[table.name] = {};
  table.accept = [this, own, whole = table](Row& row) {
    whole.accept(row);
    keep_row(whole, own, row);
  };
  return table;
}

void GameTables::read_own_tables() {
  for (const auto& [name, declared] : declarations_) {
    if (declared.is_built_in) continue;
    Table table;
    table.name = name;
    table.accept = [](Row&) {};
    table.has_key = !declared.key.empty();
    table.is_declared = true;
    draft_.read(table);
  }
}

void GameTables::keep_row(const Table& table, const std::vector<OwnColumn>& own, const Row& row) {
  nlohmann::json fields = nlohmann::json::object();
  for (const Column& column : table.columns) add_fields_of(column, fields);
  for (const auto& [column, cell] : own) {
    if (row.has(column->name)) add_references(row.location(), column->name, *column, *cell);
  }
  GameTable::Row& kept = draft_.bundle.tables[table.name].rows.emplace_back();
  if (const auto key = fields.find(table.columns.front().name);
      table.has_key && key != fields.end()) {
    keys_[table.name].insert(keys_in(*key).front());
    kept.key = value::from_json(*key);
  }
  kept.fields = value::from_json(fields);
  bytes_ += kept.fields.bytes.size();
  if (bytes_ > limits::table_bytes) {
    fail(row.location(), "",
         fmt::format("scripts can read at most {} MiB of rows", limits::table_bytes >> 20));
  }
}

void GameTables::add_references(const FileLocation& location, const std::string& label,
                                const DeclaredColumn& column, const nlohmann::json& cell) {
  if (column.ref.empty()) return;
  const std::set<std::string>& known = keys_[column.ref];
  for (std::string& key : keys_in(cell)) {
    if (!known.contains(key)) references_.push_back({location, label, &column.ref, std::move(key)});
  }
}

void GameTables::check_references() {
  for (const auto& [location, column, table, key] : references_) {
    if (keys_[*table].contains(key) || draft_.skip_reference_to(*table)) continue;
    draft_.problems.add(location, column,
                        fmt::format("{} is not in the column {} of {}.csv", in_quotes(key),
                                    declarations_.at(*table).key, *table));
  }
}

}  // namespace troupe::content
