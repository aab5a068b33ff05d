#pragma once

#include <cstdlib>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "content/load.hpp"
#include "core/files.hpp"

namespace troupe::content {

using FileTexts = std::map<std::string, std::string>;

inline const std::filesystem::path sample_folder = TROUPE_SOURCE_DIR "/conf/content";

/// A temporary folder of files, removed with this object.
class Folder {
 public:
  explicit Folder(const FileTexts& files = {}) {
    std::string pattern = std::filesystem::temp_directory_path() / "troupe-content-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
    path_ = pattern;
    write(files);
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    remove_all(path_, ignored);
  }

  void write(const FileTexts& files) const {
    for (const auto& [name, text] : files) {
      create_directories((path_ / name).parent_path());
      write_file(path_ / name, text);
    }
  }

  const std::filesystem::path& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

template <class Step>
std::vector<std::string> problems_from(const Step& step) {
  try {
    step();
    return {};
  } catch (const InvalidContent& invalid) {
    return invalid.problems();
  }
}

inline SharedBundle bundle_of(const FileTexts& files) {
  return load_folder(Folder(files).path(), {"battle", "world"}).bundle;
}

inline std::vector<std::string> problems_of(const FileTexts& files) {
  return problems_from([&] { bundle_of(files); });
}

/// The rows from the top, `#` for a wall, with a `/` between them.
inline std::string picture_of(const grid::Map& map) {
  const auto [min, max] = map.bounds();
  std::string picture;
  for (int y = max.y; y >= min.y; --y) {
    for (int x = min.x; x <= max.x; ++x) picture += map.is_wall({x, y}) ? '#' : '.';
    if (y > min.y) picture += '/';
  }
  return picture;
}

}  // namespace troupe::content
