#pragma once

#include <capnp/message.h>

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "cluster/support/wait.hpp"
#include "schema/protocol.capnp.h"

namespace troupe::harness {

using Message = wire::ServerMessage;

/// Every message that a player has received. Readers stay valid for as long as it lives.
class Inbox {
 public:
  /// `fetch`, if any, brings in new messages while a test waits.
  explicit Inbox(std::function<void()> fetch = [] {}) : fetch_(std::move(fetch)) {}

  void add(Message::Reader message);

  /// Waits for the first message of this kind that `next` has not yet returned.
  Message::Reader next(Message::Which kind, TimeSpan timeout = default_timeout);
  /// Waits for the message that carries this request's number.
  Message::Reader answer_to(std::uint32_t request);

  const std::vector<Message::Reader>& all() const { return messages_; }
  std::vector<Message::Reader> all(Message::Which kind) const;
  std::size_t count(Message::Which kind) const { return all(kind).size(); }

 private:
  Message::Reader wait_for_message(const std::string& what, std::size_t& from,
                                   const std::function<bool(Message::Reader)>& fits,
                                   TimeSpan timeout);

  std::function<void()> fetch_;
  std::deque<capnp::MallocMessageBuilder> copies_;
  std::vector<Message::Reader> messages_;
  std::map<Message::Which, std::size_t> cursors_;
};

/// The reason of a refusal, a `left` or a goodbye. For any other message, the name of its kind.
std::string reason_of(Message::Reader message);

}  // namespace troupe::harness
