#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "content/draft.hpp"
#include "content/game_tables/game_tables.hpp"
#include "content/inspect.hpp"
#include "content/settings.hpp"
#include "content/source.hpp"

namespace troupe::content {

class RoomList;

/// Reads the tables of a content folder, each after those that it refers to. Use it once.
class FolderReader {
 public:
  /// If `inspection` is given, the reader behaves as inspect_folder() describes, and fills it in.
  explicit FolderReader(Source& source, Inspection* inspection = nullptr);
  FolderReader(const FolderReader&) = delete;
  FolderReader& operator=(const FolderReader&) = delete;

  /// All three throw InvalidContent.
  const Settings& read_settings();
  Bundle read_bundle(const std::vector<std::string>& kinds);
  Bundle read_stored_bundle();  ///< See Draft::is_stored.

  /// Whether the source had at least one table.
  bool found_tables() const { return found_tables_; }

 private:
  void gather_notes(RoomList& rooms);
  void read_table(const Table& table);
  void read_file(const Table& table, const std::string& file, nlohmann::ordered_json* shown);

  Source& source_;
  Inspection* inspection_;
  std::multimap<std::string, std::string> unread_;  ///< CSV files, by their names in lower case.
  std::set<std::string> table_names_;
  bool is_partial_ = false;
  bool found_tables_ = false;
  Settings settings_;
  Draft draft_;
  std::optional<GameTables> game_tables_;
};

}  // namespace troupe::content
