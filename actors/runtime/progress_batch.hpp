#pragma once

#include <caf/send.hpp>
#include <utility>

#include "actors/protocol.hpp"

namespace troupe::actors {

/// Gathers into one message the ticks of a loop's turn that have nothing to store but their number.
/// With many small rooms most ticks are like that, and a message for each would cost as much as the
/// tick itself.
class ProgressBatch {
 public:
  void add(const JournalActor& journal, NodeId owner, const store::RoomProgress& room) {
    if (owner != batch_.owner) send();
    if (batch_.rooms.empty()) journal_ = journal;
    batch_.owner = owner;
    batch_.rooms.push_back(room);
  }

  void send() {
    if (batch_.rooms.empty()) return;
    caf::anon_send(std::exchange(journal_, nullptr), batch_);
    batch_.rooms.clear();
  }

 private:
  JournalActor journal_;
  StoreProgress batch_;
};

}  // namespace troupe::actors
