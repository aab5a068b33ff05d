#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "content/maps/map_file.hpp"
#include "troupe/content.hpp"

/// Loading for `troupe check` and `troupe map`, which show more about content than a server needs.
namespace troupe::content {

struct Inspection {
  Bundle bundle;
  std::vector<std::string> files;  ///< The files that were read.
  /// If the caller sets this to an object, each table is added to it as a list of rows. A row is an
  /// object keyed by column, with the defaults filled in.
  nlohmann::ordered_json tables;
  /// Warnings about what was not read, was not checked, or has no effect.
  std::vector<std::string> notes;
};

/// Checks a folder as load_folder() does, except that a folder without rooms.csv may refer to
/// tables that it lacks. Throws InvalidContent, possibly after it has added notes.
void inspect_folder(const std::filesystem::path& folder, const std::vector<std::string>& kinds,
                    Inspection& inspection);

/// Reads a map with the settings of a content folder, or with the defaults if there is no folder.
/// Throws InvalidContent.
MapFile inspect_map(const std::filesystem::path& file,
                    const std::optional<std::filesystem::path>& folder);

}  // namespace troupe::content
