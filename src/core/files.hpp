#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace troupe {

/// Both throw std::system_error, with the name of the file and the cause.
std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace troupe
