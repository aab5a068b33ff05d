#pragma once

#include <string>
#include <string_view>

#include "content/maps/map_file.hpp"

/// Maps that have one character for each cell. Both functions throw InvalidContent.
namespace troupe::content {

MapFile read_text_grid(const std::string& file, std::string_view text);
MapFile read_moving_ai(const std::string& file, std::string_view text);

}  // namespace troupe::content
