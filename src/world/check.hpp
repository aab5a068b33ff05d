#pragma once

#include <string>
#include <vector>

#include "troupe/world.hpp"

namespace troupe::world {

/// Lists the problems of the content's worlds: scripts that do not load, and effects and behaviours
/// that neither the program nor a script defines.
std::vector<std::string> check_content(const content::Bundle& content, const ExtensionNames& names);

}  // namespace troupe::world
