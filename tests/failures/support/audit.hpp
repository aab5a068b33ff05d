#pragma once

#include "failures/support/crowd.hpp"

namespace troupe::harness {

/// Lists what is wrong with a cluster that has had time to recover: with who runs each room, with
/// the seats, with the ledger and the balances, and with the replay of each room that is open.
Faults audit(Testbed& bed);

/// Lists the worlds whose ledger has more or fewer kills than their replay. Their players must have
/// left, and their whole history must be kept.
Faults audit_kills(Testbed& bed);

/// How many stored states the output of `troupe replay` shows to be reproduced.
std::ptrdiff_t states_reproduced(const Finished& replay);

}  // namespace troupe::harness
