#include "cli/folder_watch.hpp"

#include <set>
#include <utility>

#include "content/problems.hpp"
#include "content/source.hpp"

namespace troupe::cli {

bool FolderWatch::has_settled_change() {
  std::vector<FileStamp> now = stamps();
  if (now == last_seen_) return std::exchange(is_changed_, false);
  last_seen_ = std::move(now);
  is_changed_ = true;
  return false;
}

std::vector<FolderWatch::FileStamp> FolderWatch::stamps() const {
  std::set<std::string> names(other_files_.begin(), other_files_.end());
  // An error is ignored here. The code that reads the files reports a folder that cannot be listed.
  content::Problems().attempt([&] {
    for (std::string& name : content::Source(folder_).list_under("")) {
      if (is_watched_(name)) names.insert(std::move(name));
    }
  });
  std::vector<FileStamp> found;
  std::error_code is_missing;
  found.reserve(names.size());
  for (const std::string& name : names) {
    const std::filesystem::path file = folder_ / name;
    found.emplace_back(name, last_write_time(file, is_missing), file_size(file, is_missing));
  }
  return found;
}

}  // namespace troupe::cli
