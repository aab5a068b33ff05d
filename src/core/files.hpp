#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace troupe {

/// Both throw an error that names the file and the cause.
std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace troupe
