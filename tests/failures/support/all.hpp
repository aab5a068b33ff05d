#pragma once

// What nearly every failure test uses.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "cluster/support/raw_player.hpp"
#include "cluster/support/relay.hpp"
#include "failures/support/audit.hpp"
#include "failures/support/play.hpp"
#include "failures/support/rig.hpp"
#include "room/encoding.hpp"

namespace troupe::harness {

using testing::HasSubstr;
using testing::IsEmpty;

}  // namespace troupe::harness
