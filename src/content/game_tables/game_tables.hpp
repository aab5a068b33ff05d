#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "content/draft.hpp"
#include "content/game_tables/declarations.hpp"

namespace troupe::content {

/// Adds a game's declared tables and columns to the built-in ones, and copies each row that is read
/// into Bundle::tables. For content without scripts, it does nothing.
class GameTables {
 public:
  /// The draft's scripts must have been read. Throws InvalidContent if the declarations are wrong.
  explicit GameTables(Draft& draft);
  GameTables(const GameTables&) = delete;
  GameTables& operator=(const GameTables&) = delete;

  /// Returns the table with the game's columns added. The rows that are then read into it replace
  /// those in Bundle::tables. The result must not outlive this object.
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
    FileLocation location;
    std::string column;
    const std::string* table = nullptr;
    std::string key;
  };

  void keep_row(const Table& table, const std::vector<OwnColumn>& own, const Row& row);
  void add_references(const FileLocation& location, const std::string& label,
                      const DeclaredColumn& column, const nlohmann::json& cell);

  Draft& draft_;
  Declarations declarations_;
  std::deque<nlohmann::json> cells_;  ///< The values of the declared columns in the row being read.
  std::map<std::string, std::set<std::string>> keys_;
  std::vector<Reference> references_;
  std::size_t bytes_ = 0;
};

}  // namespace troupe::content
