#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace troupe::cli {

/// One `key = value` line of a settings file.
struct Setting {
  int line = 0;
  std::string key;
  std::string value;  ///< Without any quotes. It may be empty.
};

/// Reads the lines of a settings file, as docs/reference/settings.md describes them. Throws
/// UsageError, with the file's name and the line, for a line that is not a setting or a comment.
std::vector<Setting> read_settings_file(const std::filesystem::path& file);

}  // namespace troupe::cli
