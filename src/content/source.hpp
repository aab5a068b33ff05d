#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "content/limits.hpp"
#include "troupe/core.hpp"

namespace troupe::content {

/// The newest format of an archive. The format also selects the rules by which maps are read, so
/// that stored content keeps the walls that it had. Format 1 has the rules of release 0.1.0.
inline constexpr int latest_format = 2;

/// The files that content is read from: either a folder, or an archive of files that were read from
/// one. Names are relative to the folder, and may point outside it with `..`.
class Source {
 public:
  explicit Source(std::filesystem::path folder) : folder_(std::move(folder)) {}
  explicit Source(std::map<std::string, std::string> files) : files_(std::move(files)) {}

  /// Throws InvalidContent if this release cannot read the archive.
  explicit Source(ByteSpan archive);

  /// Throws ParseError if the file cannot be read or is too large.
  const std::string& read(const std::string& name, std::size_t max_bytes = limits::file_bytes);

  /// Lists the names in the folder or archive, sorted. Throws InvalidContent if there is no such
  /// folder.
  std::vector<std::string> list() const;

  /// Lists the files at any depth under a subfolder such as "scripts/", sorted and without hidden
  /// ones. The subfolder need not exist. Throws InvalidContent if it cannot be read or is past the
  /// limits.
  std::vector<std::string> list_under(const std::string& subfolder) const;

  std::vector<std::string> names_read() const;

  /// Makes an archive of the files read so far. The same names and contents give the same bytes.
  Bytes archive(int format = latest_format) const;

  int format() const { return format_; }
  const std::optional<std::filesystem::path>& folder() const { return folder_; }

 private:
  std::optional<std::filesystem::path> folder_;
  std::map<std::string, std::string> files_;
  int format_ = latest_format;
};

/// Resolves `reference`, a relative path that was found in the file `from`.
std::string name_beside(const std::string& from, std::string reference);

/// Whether the name is one that editors use for their lock files and backups.
bool is_hidden(const std::filesystem::path& path);

/// The file's extension in lower case, including the dot.
std::string extension_of(const std::string& name);

}  // namespace troupe::content
