#include "core/files.hpp"

#include <fstream>
#include <sstream>
#include <system_error>

namespace troupe {

std::string read_file(const std::filesystem::path& path) {
  const bool is_folder = std::filesystem::is_directory(path);
  const std::ifstream file(path, std::ios::binary);
  if (is_folder || !file) {
    throw std::system_error(is_folder ? EISDIR : errno, std::generic_category(),
                            "cannot read " + path.string());
  }
  std::ostringstream contents;
  contents << file.rdbuf();
  return std::move(contents).str();
}

void write_file(const std::filesystem::path& path, std::string_view contents) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << contents << std::flush)) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
  }
}

}  // namespace troupe
