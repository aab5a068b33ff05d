#include "store/mail.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "store/inbox.hpp"
#include "store/services.hpp"
#include "troupe/reason.hpp"

namespace troupe::store {
namespace {

// How full an inbox may be, in percent of its limits. So clients' calls cannot crowd out the mail
// of rooms, and new mail cannot crowd out mail that comes back.
constexpr int share_for_calls = 50;
constexpr int share_for_mail = 100;
constexpr int share_for_returns = 200;

std::optional<RoomId> room_id_in(const std::string& address) {
  RoomId id = 0;
  const char* const end = address.data() + address.size();
  const auto parsed = std::from_chars(address.data(), end, id);
  return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(id) : std::nullopt;
}

// The room is not locked. If it ends before this is committed, the janitor sends the mail back.
bool takes_mail_by_id(Rows& rows, RoomId id) {
  if (const Room* room = rows.find_room(id)) return !room->is_service;
  const auto found = rows.receivers.find(id);
  return found != rows.receivers.end() && !found->second.is_service;
}

/// Returns the room that has the address's inbox, or 0. A sleeping service is woken, unless it is
/// backing off.
RoomId open_inbox(Rows& rows, const std::string& address, const RoomPolicy& policy) {
  if (const auto id = room_id_in(address)) return takes_mail_by_id(rows, *id) ? *id : 0;
  Service* service = find_or_add_service(rows, address, policy);
  if (service == nullptr) return 0;
  if (!service->is_awake && !service->is_backing_off(rows.now)) {
    wake_service(rows, *service, choose_owner(*service, policy.placement));
  }
  return service->room;
}

const char* wake_for_call(Rows& rows, Service& service, const std::string& caller,
                          Placement& placement) {
  if (service.is_backing_off(rows.now)) return reason::service_failed;
  if (rows.services_woken[caller] >= max_services_woken) return reason::too_many_services;
  const NodeId owner = choose_owner(service, placement);
  if (owner == 0) return reason::no_room_host;
  if (placement.is_busy(owner)) return reason::busy;
  wake_service(rows, service, owner, caller);
  return nullptr;
}

/// None if it is another kind of item, or cannot be read.
template <class Item>
std::optional<Item> item_as(const InboxEntry& entry) {
  try {
    room::InboxItem item = item_of(entry);
    if (auto* wanted = std::get_if<Item>(&item)) return std::move(*wanted);
  } catch (const std::exception& error) {
    spdlog::error("an item for {:?} cannot be read: {}", entry.address, error.what());
  }
  return std::nullopt;
}

void return_or_drop(Rows& rows, RoomId inbox, const std::string& sender, const room::Mail& mail) {
  if (inbox != 0 && is_inbox_below(rows, inbox, share_for_returns)) {
    post_item(rows, inbox, room::Undelivered{mail});
  } else {
    rows.dropped_mail.push_back({sender, mail});
  }
}

}  // namespace

void need_address(NeededRows& needs, const std::string& address) {
  if (const auto id = room_id_in(address)) {
    needs.receivers.insert(*id);
  } else if (!address.empty()) {
    needs.services.insert(address);
  }
}

MailResult send_mail(Rows& rows, const std::string& from, const room::Mail& mail,
                     const RoomPolicy& policy) {
  const RoomId room = open_inbox(rows, mail.address, policy);
  if (room == 0) return MailResult::no_such_address;
  if (!is_inbox_below(rows, room, share_for_mail)) return MailResult::inbox_full;
  post_item(rows, room, room::ReceivedMail{from, mail.message}, mail.address);
  return MailResult::posted;
}

void return_mail(Rows& rows, const std::string& sender, const room::Mail& mail,
                 const RoomPolicy& policy) {
  return_or_drop(rows, sender.empty() ? 0 : open_inbox(rows, sender, policy), sender, mail);
}

void return_mail(Rows& rows, RoomId sender, const room::Mail& mail) {
  return_or_drop(rows, sender, std::to_string(sender), mail);
}

const char* post_call(Rows& rows, const std::string& address, const room::Call& call, Caller caller,
                      const RoomPolicy& policy) {
  const bool is_known = rows.services.contains(address);
  Service* service = room_id_in(address) ? nullptr : find_or_add_service(rows, address, policy);
  if (service == nullptr) return reason::no_such_service;
  if (!is_inbox_below(rows, service->room, share_for_calls)) return reason::busy;
  const char* refusal =
      service->is_awake ? nullptr : wake_for_call(rows, *service, call.caller, policy.placement);
  if (refusal == nullptr) {
    post_item(rows, service->room, call, address, caller);
  } else if (!is_known) {
    rows.spare_ids.rooms.push_front({service->room, service->seed});
    rows.services.erase(address);
  }
  return refusal;
}

void answer_call(Rows& rows, Caller caller, const room::Result& result) {
  rows.commands.push_back({.kind = Command::Kind::answer_call,
                           .node = caller.gateway,
                           .number = caller.number,
                           .reason = result.refusal,
                           .messages = result.value.bytes});
}

void need_lost_item(NeededRows& needs, const InboxEntry& entry) {
  if (const auto mail = item_as<room::ReceivedMail>(entry)) need_address(needs, mail->from);
}

void return_lost_item(Rows& rows, const InboxEntry& entry, const RoomPolicy& policy) {
  rows.taken_items.push_back(entry.id);
  if (entry.caller.gateway != 0) {
    rows.commands.push_back(
        {.kind = Command::Kind::refuse_call,
         .node = entry.caller.gateway,
         .number = entry.caller.number,
         .reason = entry.room == 0 ? reason::service_failed : reason::no_such_service});
  } else if (const auto mail = item_as<room::ReceivedMail>(entry)) {
    return_mail(rows, mail->from, {entry.address, mail->message}, policy);
  } else if (const auto returned = item_as<room::Undelivered>(entry)) {
    rows.dropped_mail.push_back(
        {entry.room == 0 ? "a service" : std::to_string(entry.room), returned->mail});
  }
}

bool replace_service_state(Rows& rows, const std::string& address, const Value& state,
                           const RoomPolicy& policy) {
  Service* service = room_id_in(address) ? nullptr : find_or_add_service(rows, address, policy);
  if (service == nullptr) return false;
  if (!service->is_awake) wake_service(rows, *service, choose_owner(*service, policy.placement));
  post_item(rows, service->room, room::ReplaceState{state}, address);
  return true;
}

void mail_account_deletion(Rows& rows, const std::string& account, const RoomPolicy& policy) {
  const RoomId room = open_inbox(rows, accounts_service, policy);
  if (room == 0) return;
  room::ReceivedMail mail;
  mail.message.name = account_deleted;
  mail.message.value = value::from_json({{"account", account}});
  post_item(rows, room, mail, accounts_service);
}

bool tell_players(Rows& rows, const room::Tell& tell, const Placement& placement) {
  Command command{.kind = Command::Kind::tell_players};
  room::append_room_message(command.messages, 0, tell.message);
  if (tell.account.empty()) {
    for (const Node& node : placement.nodes()) {
      command.node = node.id;
      if (node.is_gateway) rows.commands.push_back(command);
    }
    return true;
  }
  const auto found = rows.message_recipients.find(tell.account);
  if (found == rows.message_recipients.end()) return false;
  command.node = found->second.gateway;
  command.player = found->second.player;
  rows.commands.push_back(std::move(command));
  return true;
}

}  // namespace troupe::store
