#pragma once

#include "troupe/kind.hpp"

namespace troupe::script {

/// The kind "script": a room whose rules are all in Lua.
room::Kind kind();

/// The kind "service": a scripted room without players.
room::Kind service_kind();

}  // namespace troupe::script
