#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "content/limits.hpp"
#include "troupe/core.hpp"

namespace troupe::content {

/// An archive's format also says by which rules its maps are read, so that stored content keeps
/// the walls that it had. Format 1 has the rules of release 0.1.0.
inline constexpr int latest_format = 2;

/// The files that content is read from: a folder, or an archive of what was once read from one.
/// Names are relative to the folder, and may lead out of it.
class Source {
 public:
  explicit Source(std::filesystem::path folder) : folder_(std::move(folder)) {}
  explicit Source(std::map<std::string, std::string> files) : files_(std::move(files)) {}

  /// Throws Invalid if this release cannot read the archive.
  explicit Source(ByteSpan archive);

  /// Throws Mistake if the file cannot be read or is too large.
  const std::string& read(const std::string& name, std::size_t max_bytes = limits::file_bytes);

  /// The names in the folder or the archive, sorted. Throws Invalid if there is no such folder.
  std::vector<std::string> list() const;

  /// The files at any depth under a subfolder such as "scripts/", sorted, without hidden ones. It
  /// need not exist. Throws Invalid if it cannot be read or holds too much.
  std::vector<std::string> list_under(const std::string& subfolder) const;

  std::vector<std::string> names_read() const;

  /// The files read so far. The same names and contents give the same bytes.
  Bytes archive(int format = latest_format) const;

  int format() const { return format_; }
  const std::optional<std::filesystem::path>& folder() const { return folder_; }

 private:
  std::optional<std::filesystem::path> folder_;
  std::map<std::string, std::string> files_;
  int format_ = latest_format;
};

/// The name of the file that `from` refers to as `reference`.
std::string name_beside(const std::string& from, std::string reference);

/// Whether editors keep their locks and backups in a file or folder of this name.
bool is_hidden(const std::filesystem::path& path);

/// With its dot, in lower case.
std::string extension_of(const std::string& name);

}  // namespace troupe::content
