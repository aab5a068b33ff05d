#pragma once

#include <string>

#include "content/maps/map_file.hpp"

namespace troupe::content {

/// Reads an orthogonal Tiled map, in XML or JSON. Throws as read_map does.
MapFile read_tiled(Source& source, const std::string& name, const WallNames& walls);

}  // namespace troupe::content
