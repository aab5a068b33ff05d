#pragma once

#include "store/record.hpp"

/// What a record does outside its room: to accounts, to other rooms and to clients.
namespace troupe::store {

void need_consequences(NeededRows& needs, const RoomRecord& record);

/// Applies the record's consequences in their order, and notes in the receipt what its room must
/// learn.
void apply_consequences(Rows& rows, const RoomRecord& record, const RoomPolicy& policy,
                        CommitReceipt& receipt);

}  // namespace troupe::store
