#include "content/game_tables/declarations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "content/game_tables/cells.hpp"
#include "content/problems.hpp"
#include "content/text.hpp"
#include "lua/sandbox.hpp"
#include "lua/values.hpp"

namespace troupe::content {
namespace {

using Declared = nlohmann::json;

struct BuiltInTable {
  const char* name;
  const char* key = "";
  ColumnType key_type = ColumnType::integer;
};

constexpr std::array<BuiltInTable, 12> built_in_tables{{{"buffs", "id"},
                                                        {"skills", "id"},
                                                        {"monsters", "id"},
                                                        {"monster_skills"},
                                                        {"levels", "level"},
                                                        {"operators", "id"},
                                                        {"enemies", "id"},
                                                        {"rooms", "name", ColumnType::text},
                                                        {"spawns"},
                                                        {"portals"},
                                                        {"battles", "room", ColumnType::text},
                                                        {"waves"}}};

Declared run_declarations(const lua::Library& scripts) {
  try {
    lua::Sandbox::Options options;
    options.library = &scripts;
    options.print = [](std::string_view) {};
    lua::Sandbox sandbox(std::move(options));
    sandbox.reset_work_budget();
    sandbox.load("tables");
    return value::to_json(
        lua::to_value(sandbox.state(), -1, "tables", limits::script_bytes, lua::Recipient::script));
  } catch (const std::runtime_error& error) {
    if (std::string_view(error.what()).starts_with("scripts/"))
      throw InvalidContent({error.what()});
    fail({declarations_file}, "", error.what());
  }
}

// An empty Lua table arrives as a list.
bool has_named_fields(const Declared& value) {
  return value.is_object() || value == Declared::array();
}

void check_declared_name(const std::string& name) {
  constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyz0123456789_";
  if (name.empty() || name.size() > limits::name_bytes / 2 || name[0] < 'a' ||
      name.find_first_not_of(allowed) != std::string::npos) {
    throw ParseError(
        "a name has up to 64 lower-case letters, digits and _, and begins with a letter");
  }
}

void check_options(const Declared& options, const std::vector<std::string>& known) {
  for (const auto& [name, value] : options.items()) {
    if (std::ranges::count(known, name) > 0) continue;
    throw ParseError(fmt::format("{} is not one of {}", in_quotes(name), fmt::join(known, ", ")));
  }
}

template <class Type>
Type option_of(const Declared& options, const char* name, Type fallback, const char* expected) {
  if (!options.contains(name)) return fallback;
  const Declared& given = options[name];
  const Declared example = fallback;
  if (given.type() != example.type() && !(given.is_number() && example.is_number())) {
    throw ParseError(fmt::format("{} must be {}", name, expected));
  }
  return given.get<Type>();
}

// Returns a column's declaration as an object of options. "text" becomes `{ type = "text" }`. The
// listed words of `{ "a", "b", default = "a" }` are moved to `words`.
Declared options_of(Declared declared, std::vector<std::string>& words) {
  if (declared.is_string()) return {{"type", declared}};
  if (!declared.is_structured()) {
    throw ParseError(R"(must be a type such as "text", or a table such as { type = "text" })");
  }
  Declared listed = declared.is_array() ? std::exchange(declared, Declared::object()) : Declared();
  for (std::string key = "[1]"; declared.contains(key);
       key = fmt::format("[{}]", listed.size() + 1)) {
    listed.push_back(declared[key]);
    declared.erase(key);
  }
  for (const Declared& word : listed) {
    if (!word.is_string()) throw ParseError("the words that a keyword may be must be strings");
    words.push_back(word.get<std::string>());
  }
  return declared;
}

void read_type(const Declared& options, DeclaredColumn& column) {
  const std::vector<std::string> types{"text", "integer", "number", "flag", "duration", "amounts"};
  const auto type = option_of<std::string>(options, "type", "", "a string");
  column.ref = option_of<std::string>(options, "ref", "", "the name of a table");
  if (!column.words.empty()) {
    if (!type.empty() || !column.ref.empty()) throw ParseError("a keyword has no type or ref");
    if (column.words.size() == 1 && std::ranges::count(types, column.words[0]) > 0) {
      throw ParseError(
          fmt::format("write type = \"{}\"; bare words are keywords", column.words[0]));
    }
    column.type = ColumnType::keyword;
  } else if (!type.empty()) {
    column.type = static_cast<ColumnType>(CellText{type}.keyword(types));
    if (!column.ref.empty() && column.type != ColumnType::amounts) {
      throw ParseError("a ref has the type of its table's key, so give no type, or \"amounts\"");
    }
  } else if (column.ref.empty()) {
    throw ParseError("needs a type, a ref, or the words that it may be");
  }
}

void read_range(const Declared& options, DeclaredColumn& column) {
  constexpr double largest = 1e15;  // Lua and JavaScript both hold such whole numbers exactly.
  const bool is_duration = column.type == ColumnType::duration;
  const double least = is_duration ? 0 : -largest;
  const double greatest = is_duration ? limits::seconds * 1000.0 : largest;
  const bool is_numeric = column.type == ColumnType::integer || column.type == ColumnType::number;
  if (!is_numeric && !is_duration && (options.contains("min") || options.contains("max"))) {
    throw ParseError("only an integer, a number or a duration has a min or a max");
  }
  column.min = std::clamp(option_of(options, "min", least, "a number"), least, greatest);
  column.max = std::clamp(option_of(options, "max", greatest, "a number"), least, greatest);
  if (column.min > column.max) throw ParseError("min is above max");
}

DeclaredColumn column_from(const std::string& name, const Declared& declared) {
  check_declared_name(name);
  DeclaredColumn column;
  column.name = name;
  const Declared options = options_of(declared, column.words);
  check_options(options, {"type", "ref", "list", "required", "default", "min", "max"});
  read_type(options, column);
  read_range(options, column);
  column.is_list = option_of(options, "list", false, "true or false");
  column.is_required = option_of(options, "required", false, "true or false");
  column.fallback = options.value("default", Declared());
  if (column.is_list && column.type == ColumnType::amounts) {
    throw ParseError("amounts are a list already");
  }
  if (column.is_required && !column.fallback.is_null()) {
    throw ParseError("a required column has no default");
  }
  return column;
}

void put_key_first(DeclaredTable& table) {
  const auto key = std::ranges::find(table.columns, table.key, &DeclaredColumn::name);
  if (key == table.columns.end()) {
    throw ParseError(fmt::format("its key, {}, is not one of its columns", in_quotes(table.key)));
  }
  if (key->is_list || (key->type != ColumnType::text && key->type != ColumnType::integer)) {
    throw ParseError("its key must be one text, integer or ref");
  }
  key->is_key = key->is_required = true;
  std::rotate(table.columns.begin(), key, key + 1);
}

class DeclarationReader {
 public:
  Declarations read(const Declared& declared) {
    for (const BuiltInTable& table : built_in_tables) tables_[table.name] = {true, table.key};
    if (!has_named_fields(declared) || declared.size() > limits::declared_tables) {
      fail({declarations_file}, "",
           fmt::format("must return up to {} tables by name, as in return {{ items = {{ ... }} }}",
                       limits::declared_tables));
    }
    for (const auto& [name, table] : declared.items()) {
      attempt(name, [this, &name = name, &table = table] { read_table(name, table); });
    }
    problems_.throw_if_any();
    for (auto& [name, table] : tables_) {
      for (DeclaredColumn& column : table.columns) {
        attempt(name + '.' + column.name, [&] { complete(column); });
      }
    }
    problems_.throw_if_any();
    return std::move(tables_);
  }

 private:
  template <class Step>
  bool attempt(const std::string& path, const Step& step) {
    try {
      step();
      return true;
    } catch (const ParseError& error) {
      problems_.add({declarations_file}, path, error.what());
      return false;
    }
  }

  void read_table(const std::string& name, const Declared& declared) {
    check_declared_name(name);
    if (name == "settings") throw ParseError("settings.csv takes no columns of a game's own");
    if (declared.is_object()) check_options(declared, {"key", "columns"});
    if (!declared.contains("columns") || !declared["columns"].is_object() ||
        declared["columns"].size() > limits::declared_columns) {
      throw ParseError(fmt::format(R"(needs 1 to {} columns, as in columns = {{ name = "text" }})",
                                   limits::declared_columns));
    }
    DeclaredTable& table = tables_[name];
    bool is_valid = true;
    for (const auto& column : declared["columns"].items()) {
      is_valid &= attempt(name + '.' + column.key(), [&] {
        table.columns.push_back(column_from(column.key(), column.value()));
      });
    }
    if (!declared.contains("key")) return;
    if (table.is_built_in) throw ParseError("is built in, and takes only columns");
    table.key = option_of<std::string>(declared, "key", "", "the name of a column");
    if (is_valid) put_key_first(table);
  }

  void complete(DeclaredColumn& column) const {
    if (!column.ref.empty()) {
      const ColumnType key_type = key_type_of(column.ref);
      if (column.type != ColumnType::amounts) column.type = key_type;
    }
    const bool is_given = !column.fallback.is_null();
    column.fallback = is_given ? read_default(column, column.fallback) : empty_cell(column);
    // An empty cell must not give a 0 that the range forbids.
    if (!is_given && column.fallback.is_number() && (column.min > 0 || column.max < 0)) {
      column.is_required = true;
    }
  }

  // A table's key may itself be a reference, so this follows the chain to its end.
  ColumnType key_type_of(std::string name) const {
    for (std::size_t steps = 0; steps < tables_.size(); ++steps) {
      const auto found = tables_.find(name);
      if (found == tables_.end()) throw ParseError("there is no table " + in_quotes(name));
      const DeclaredTable& table = found->second;
      if (table.key.empty()) throw ParseError(in_quotes(name) + " has no key to refer to");
      if (table.is_built_in) {
        return std::ranges::find(built_in_tables, name, &BuiltInTable::name)->key_type;
      }
      if (table.columns.front().ref.empty()) return table.columns.front().type;
      name = table.columns.front().ref;
    }
    throw ParseError("the keys that it leads to refer to each other in a circle");
  }

  Declarations tables_;
  Problems problems_;
};

}  // namespace

Declarations read_declarations(const lua::Library& scripts) {
  return DeclarationReader().read(scripts.contains("tables") ? run_declarations(scripts)
                                                             : Declared::object());
}

}  // namespace troupe::content
