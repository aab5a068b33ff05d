#pragma once

#include "store/destination.hpp"
#include "troupe/effects.hpp"

/// Mail, calls and messages to players. An address is a room's id in digits, or a service's.
namespace troupe::store {

/// So many services can be awake at once because of one account's calls.
inline constexpr int max_services_woken = 64;

/// The service that hears of deleted accounts, if the content has it, and the name of that mail.
inline constexpr const char* accounts_service = "accounts";
inline constexpr const char* account_deleted = "deleted";

enum class MailResult : std::uint8_t { posted, no_such_address, inbox_full };

/// Each function here needs the address that it sends to.
void need_address(NeededRows& needs, const std::string& address);

/// Puts the mail into its receiver's inbox, and wakes a service. `from` is empty for the backend.
MailResult send_mail(Rows& rows, const std::string& from, const room::Mail& mail,
                     const RoomPolicy& policy);

/// Gives the mail back to its sender as Undelivered. That is never sent back in turn: it is dropped
/// if the sender is gone, or if its inbox holds twice its limit.
void return_mail(Rows& rows, const std::string& sender, const room::Mail& mail,
                 const RoomPolicy& policy);

/// The same for a room that is known to be running, and is among Needs::receivers.
void return_mail(Rows& rows, RoomId sender, const room::Mail& mail);

/// Returns why the call is refused, or null. The caller must be among Needs::callers.
const char* post_call(Rows& rows, const std::string& address, const room::Call& call, Caller caller,
                      const RoomPolicy& policy);

void answer_call(Rows& rows, Caller caller, const room::Result& result);

/// For an item that its room will never take. Mail goes back, a call is refused, and all else is
/// dropped.
void need_lost_item(NeededRows& needs, const InboxEntry& entry);
void return_lost_item(Rows& rows, const InboxEntry& entry, const RoomPolicy& policy);

/// The service takes the state in its turn, after the items that wait. Returns false if the content
/// has no service at that address.
bool replace_service_state(Rows& rows, const std::string& address, const Value& state,
                           const RoomPolicy& policy);

/// Needs the address `accounts_service`. A full inbox does not stop it.
void mail_account_deletion(Rows& rows, const std::string& account, const RoomPolicy& policy);

/// The account, if it names one, must be among Needs::listeners. Returns false if that is offline.
bool tell_players(Rows& rows, const room::Tell& tell, const Placement& placement);

}  // namespace troupe::store
