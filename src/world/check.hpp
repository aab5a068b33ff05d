#pragma once

#include <string>
#include <vector>

#include "world/extension.hpp"

namespace troupe::world {

/// The scripts of worlds that do not load, and the effects and behaviours that neither the program
/// nor a script defines.
std::vector<std::string> check_content(const content::Bundle& content, const ExtensionNames& names);

}  // namespace troupe::world
