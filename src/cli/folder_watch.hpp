#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <tuple>
#include <vector>

namespace troupe::cli {

/// Detects that files have been saved, by polling their times and sizes. Unlike inotify, this works
/// however an editor saves a file, and also on a container's or a network's mount.
class FolderWatch {
 public:
  /// Watches the files that `is_watched` accepts, except hidden ones. The folder starts out as
  /// changed.
  FolderWatch(std::filesystem::path folder, std::function<bool(const std::string& name)> is_watched)
      : folder_(std::move(folder)), is_watched_(std::move(is_watched)) {}

  /// Watches these files too. Their paths are relative to the folder, and may lead out of it.
  void also_watch(std::vector<std::string> names) { other_files_ = std::move(names); }

  /// Returns true once for each change, when two calls in a row have seen the same files. So the
  /// caller does not read a file that is still being written or renamed.
  bool has_settled_change();

 private:
  using FileStamp = std::tuple<std::string, std::filesystem::file_time_type, std::uintmax_t>;

  std::vector<FileStamp> stamps() const;

  std::filesystem::path folder_;
  std::function<bool(const std::string&)> is_watched_;
  std::vector<std::string> other_files_;
  std::vector<FileStamp> last_seen_;
  bool is_changed_ = true;
};

}  // namespace troupe::cli
