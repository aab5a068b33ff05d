#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "troupe/content.hpp"
#include "troupe/core.hpp"

namespace troupe::content {

/// Loads a stored archive. The result is the bundle that load_folder() returned with that archive,
/// even in an earlier release, so checks that were added since the first release do not apply.
/// Throws InvalidContent.
SharedBundle load_archive(ByteSpan archive);

/// Loads an archive that is about to be stored, so every check applies.
SharedBundle load_new_archive(ByteSpan archive);

/// Returns `base` with some tables replaced, for a scenario. `tables` has each as a list of objects
/// keyed by column. It may replace skills, buffs, monsters, monster_skills, operators and enemies.
/// Rows of `base` that then refer to a missing row are dropped.
///
/// Throws InvalidContent, with `origin` as the name of the file.
Bundle with_inline_tables(Bundle base, const nlohmann::json& tables, const std::string& origin);

/// Reads the walls of a map file in any supported format. Throws InvalidContent.
grid::Map load_map_file(const std::filesystem::path& file);

}  // namespace troupe::content
