#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <tuple>
#include <vector>

namespace troupe::cli {

/// Finds out when files have been saved. It compares their times and sizes, which works however an
/// editor saves, and also through a container's or a network's mount.
class FolderWatch {
 public:
  /// Only the files that `matters` accepts count, and no hidden ones. The first call of
  /// has_settled_change() that finds the folder at rest returns true.
  FolderWatch(std::filesystem::path folder, std::function<bool(const std::string& name)> matters)
      : folder_(std::move(folder)), matters_(std::move(matters)) {}

  /// These files count too. Their names start from the folder, and may lead out of it.
  void also_watch(std::vector<std::string> names) { others_ = std::move(names); }

  /// True once for each change, when two calls in a row have found the same. So a file that is
  /// being written, or is away for a rename, is not read.
  bool has_settled_change();

 private:
  using Stamp = std::tuple<std::string, std::filesystem::file_time_type, std::uintmax_t>;

  std::vector<Stamp> stamps() const;

  std::filesystem::path folder_;
  std::function<bool(const std::string&)> matters_;
  std::vector<std::string> others_;
  std::vector<Stamp> last_seen_;
  bool is_changed_ = true;
};

}  // namespace troupe::cli
