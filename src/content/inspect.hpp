#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "content/maps/map_file.hpp"
#include "troupe/content.hpp"

/// What designers' tools need beyond what a server does.
namespace troupe::content {

struct Inspection {
  Bundle bundle;
  std::vector<std::string> files;  ///< All that were read.
  /// If it starts as an object, it gets each table as a list of objects keyed by column, with the
  /// defaults filled in.
  nlohmann::ordered_json tables;
  std::vector<std::string> notes;  ///< What was not read or checked, or has no effect.
};

/// Checks a folder as load_folder does, except that a folder without a room list may refer to
/// tables that it lacks. Throws Invalid, and may have added notes by then.
void inspect_folder(const std::filesystem::path& folder, const std::vector<std::string>& kinds,
                    Inspection& inspection);

/// Reads a map by the settings of a content folder, or else by the defaults. Throws Invalid.
MapFile inspect_map(const std::filesystem::path& file,
                    const std::optional<std::filesystem::path>& folder);

}  // namespace troupe::content
