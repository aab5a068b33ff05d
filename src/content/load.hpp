#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "content/bundle.hpp"
#include "core/bytes.hpp"

namespace troupe::content {

/// Every problem of some content, each as `file:line: column: what is wrong`. what() has them all.
class InvalidContent : public std::runtime_error {
 public:
  explicit InvalidContent(std::vector<std::string> problems);
  const std::vector<std::string>& problems() const { return problems_; }

 private:
  std::vector<std::string> problems_;
};

struct LoadedContent {
  SharedBundle bundle;
  Bytes archive;  ///< The files that were read. The bundle's hash is hash_of(archive).
};

/// Reads and checks a content folder, whose rooms must be of the given kinds. Throws Invalid.
LoadedContent load_folder(const std::filesystem::path& folder,
                          const std::vector<std::string>& kinds);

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
