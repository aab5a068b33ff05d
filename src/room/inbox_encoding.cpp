#include "room/inbox_encoding.hpp"

#include "core/overloaded.hpp"
#include "room/encoding.hpp"

namespace troupe::room {

void write_inbox_item(const InboxItem& item, stored::InboxItem::Builder out) {
  const auto write_message = [&](const Message& message) {
    out.setName(message.name);
    out.setValue(as_data(message.value.bytes));
  };
  const Overloaded write{[&](const ReceivedMail& mail) {
                           out.setMail(mail.from);
                           write_message(mail.message);
                         },
                         [&](const Undelivered& undelivered) {
                           out.setUndelivered(undelivered.mail.address);
                           write_message(undelivered.mail.message);
                         },
                         [&](const Call& call) {
                           out.setCall(call.caller);
                           out.setId(call.id);
                           out.setIsMuted(call.is_muted);
                           if (!call.display_name.empty()) out.setDisplayName(call.display_name);
                           write_message(call.message);
                         },
                         [&](const TransferResult& result) {
                           out.setTransferResult(result.refusal);
                           out.setId(result.id);
                           out.setValue(as_data(result.context.bytes));
                         },
                         [&](const OpenResult& result) {
                           write_texts(result.missing, out.initOpenResult(result.missing.size()));
                           out.setId(result.room);
                           out.setValue(as_data(result.context.bytes));
                         },
                         [&](const ReplaceData& replacement) {
                           out.setReplaceData();
                           out.setId(bits_of(replacement.player));
                           out.setValue(as_data(replacement.data.bytes));
                         },
                         [&](const ReplaceState& replacement) {
                           out.setReplaceState();
                           out.setValue(as_data(replacement.state.bytes));
                         }};
  std::visit(write, item);
}

InboxItem read_inbox_item(stored::InboxItem::Reader in) {
  Message message;
  message.name = as_string(in.getName());
  message.value = as_value(in.getValue());
  switch (in.which()) {
    case stored::InboxItem::MAIL:
      return ReceivedMail{as_string(in.getMail()), std::move(message)};
    case stored::InboxItem::UNDELIVERED:
      return Undelivered{{as_string(in.getUndelivered()), std::move(message)}};
    case stored::InboxItem::CALL:
      return Call{in.getId(), as_string(in.getCall()), in.getIsMuted(), std::move(message),
                  as_string(in.getDisplayName())};
    case stored::InboxItem::TRANSFER_RESULT:
      return TransferResult{in.getId(), as_string(in.getTransferResult()),
                            std::move(message.value)};
    case stored::InboxItem::OPEN_RESULT:
      return OpenResult{in.getId(), read_texts(in.getOpenResult()), std::move(message.value)};
    case stored::InboxItem::REPLACE_DATA:
      return ReplaceData{static_cast<ObjectId>(in.getId()), std::move(message.value)};
    case stored::InboxItem::REPLACE_STATE:
      return ReplaceState{std::move(message.value)};
  }
  throw std::runtime_error("a room's inbox has an item of a kind that this release does not know");
}

}  // namespace troupe::room
