#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "troupe/content.hpp"
#include "troupe/core.hpp"

namespace troupe::content {

/// Gives the bundle that load_folder gave with this archive, in this release or an earlier one.
/// Checks that were added since the first release do not apply. Throws Invalid.
SharedBundle load_archive(ByteSpan archive);

/// The same with every check, for an archive that is about to be stored.
SharedBundle load_new_archive(ByteSpan archive);

/// `base`, with its skills, buffs, monsters, operators and enemies replaced by those that `tables`
/// has as lists of objects keyed by column. Rows of `base` that then refer to nothing are dropped.
/// Throws Invalid, naming `origin` as the file.
Bundle with_inline_tables(Bundle base, const nlohmann::json& tables, const std::string& origin);

/// The walls of a map file in any supported format. Throws Invalid.
grid::Map load_map_file(const std::filesystem::path& file);

}  // namespace troupe::content
