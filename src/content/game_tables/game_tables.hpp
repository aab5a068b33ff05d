#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "content/draft.hpp"
#include "content/game_tables/declarations.hpp"

namespace troupe::content {

/// Fills Bundle::tables while the tables are read, and reads the tables and columns that a game has
/// declared. Content without scripts has no use for either, and gets neither.
class GameTables {
 public:
  /// The draft has its scripts. Throws Invalid if the declarations are wrong.
  explicit GameTables(Draft& draft);
  GameTables(const GameTables&) = delete;
  GameTables& operator=(const GameTables&) = delete;

  /// The table with the game's columns added. The rows that it reads replace those in the bundle.
  /// It is valid while this object is.
  Table extended(Table table);

  /// Reads the game's own tables with Draft::read, which must call extended().
  void read_own_tables();

  /// Call it once every table has been read, since any may refer to any other.
  void check_references();

 private:
  struct OwnColumn {
    const DeclaredColumn* declared = nullptr;
    const nlohmann::json* cell = nullptr;
  };

  struct Reference {
    FileLocation place;
    std::string column;
    const std::string* table = nullptr;
    std::string key;
  };

  void keep_row(const Table& table, const std::vector<OwnColumn>& own, const Row& row);
  void add_references(const FileLocation& place, const std::string& label,
                      const DeclaredColumn& column, const nlohmann::json& cell);

  Draft& draft_;
  Declarations declarations_;
  std::deque<nlohmann::json> cells_;  ///< Those of the row being read.
  std::map<std::string, std::set<std::string>> keys_;
  std::vector<Reference> references_;
  std::size_t bytes_ = 0;
};

}  // namespace troupe::content
