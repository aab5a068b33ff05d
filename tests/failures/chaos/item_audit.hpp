#pragma once

#include "failures/chaos/findings.hpp"

namespace troupe::harness {

/// Lists the rewards and transfers in the ledger that the sample game's rules do not allow, and
/// the players whose data disagrees with it. `tables` has the content's items, loot and quests.
/// The players must have left their rooms.
Faults audit_items(Testbed& bed, const Json& tables, const Findings& findings);

}  // namespace troupe::harness
