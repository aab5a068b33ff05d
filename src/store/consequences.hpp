#pragma once

#include "store/record.hpp"

/// What a record does outside its room: to accounts, to other rooms and to clients.
namespace troupe::store {

void need_consequences(Needs& needs, const Record& record);
void apply_consequences(Rows& rows, const Record& record, const Policy& policy, Receipt& receipt);

}  // namespace troupe::store
