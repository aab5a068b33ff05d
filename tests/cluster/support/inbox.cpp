#include "cluster/support/inbox.hpp"

#include <capnp/schema.h>
#include <fmt/format.h>

#include <algorithm>

namespace troupe::harness {
namespace {

std::string name_of_kind(Message::Which kind) {
  return capnp::Schema::from<Message>().getUnionFields()[kind].getProto().getName();
}

}  // namespace

void Inbox::add(Message::Reader message) {
  auto& copy = copies_.emplace_back(message.totalSize().wordCount + 1);
  copy.setRoot(message);
  messages_.push_back(copy.getRoot<Message>());
}

Message::Reader Inbox::next(Message::Which kind, TimeSpan timeout) {
  const auto fits = [&](Message::Reader message) { return message.which() == kind; };
  return wait_for_message(name_of_kind(kind), cursors_[kind], fits, timeout);
}

Message::Reader Inbox::answer_to(std::uint32_t request) {
  if (request == 0) throw std::runtime_error("the request was not sent");
  std::size_t from = 0;
  const auto fits = [&](Message::Reader message) { return message.getRequest() == request; };
  return wait_for_message(fmt::format("an answer to {}", request), from, fits, default_timeout);
}

Message::Reader Inbox::wait_for_message(const std::string& what, std::size_t& from,
                                        const std::function<bool(Message::Reader)>& fits,
                                        TimeSpan timeout) {
  const auto has_come = [&] {
    fetch_();
    while (from < messages_.size() && !fits(messages_[from])) ++from;
    return from < messages_.size();
  };
  if (eventually(has_come, timeout)) return messages_[from++];

  std::vector<std::string> seen;
  for (const auto message : messages_) {
    if (!message.isFrame() && !message.isAck()) seen.push_back(reason_of(message));
  }
  throw std::runtime_error(
      fmt::format("timed out waiting for {}, after: {}", what, fmt::join(seen, " ")));
}

std::vector<Message::Reader> Inbox::all(Message::Which kind) const {
  std::vector<Message::Reader> found = messages_;
  std::erase_if(found, [&](Message::Reader message) { return message.which() != kind; });
  return found;
}

std::string reason_of(Message::Reader message) {
  if (message.isRefusal()) return message.getRefusal().getReason();
  if (message.isLeft()) return message.getLeft().getReason();
  if (message.isGoodbye()) return message.getGoodbye().getReason();
  return name_of_kind(message.which());
}

}  // namespace troupe::harness
