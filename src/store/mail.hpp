#pragma once

#include "store/destination.hpp"
#include "troupe/effects.hpp"

/// Mail, calls and messages to players. An address is a room's id in digits, or a service's
/// address. A function that sends to an address needs what need_address() adds for it.
namespace troupe::store {

/// How many services one account's calls can keep awake at once.
inline constexpr int max_services_woken = 64;

/// The service that is told of deleted accounts, if the content has it, and the name of that mail.
inline constexpr const char* accounts_service = "accounts";
inline constexpr const char* account_deleted = "deleted";

enum class MailResult : std::uint8_t { posted, no_such_address, inbox_full };

void need_address(NeededRows& needs, const std::string& address);

/// Puts the mail into its receiver's inbox, and wakes a service. `from` is empty for the backend.
MailResult send_mail(Rows& rows, const std::string& from, const room::Mail& mail,
                     const RoomPolicy& policy);

/// Gives the mail back to its sender as room::Undelivered. That is never sent back in turn. It is
/// added to Rows::dropped_mail instead if the sender is the backend or is gone, or if the sender's
/// inbox holds twice its limit.
void return_mail(Rows& rows, const std::string& sender, const room::Mail& mail,
                 const RoomPolicy& policy);

/// The same for a room that is known to be running, and is among NeededRows::receivers.
void return_mail(Rows& rows, RoomId sender, const room::Mail& mail);

/// Puts a client's call into the service's inbox, and wakes the service. Returns why the call is
/// refused, or null. The caller must be among NeededRows::callers.
const char* post_call(Rows& rows, const std::string& address, const room::Call& call, Caller caller,
                      const RoomPolicy& policy);

/// Commands the caller's gateway to pass the result on.
void answer_call(Rows& rows, Caller caller, const room::Result& result);

/// A lost item is one that its room will never take. Lost mail goes back to its sender, or is
/// added to Rows::dropped_mail if it was on its way back. A lost call is refused, and any other
/// item is dropped.
void need_lost_item(NeededRows& needs, const InboxEntry& entry);
void return_lost_item(Rows& rows, const InboxEntry& entry, const RoomPolicy& policy);

/// Sends a service a new state, which it takes after the items that are waiting. Returns false if
/// the content has no service at that address.
bool replace_service_state(Rows& rows, const std::string& address, const Value& state,
                           const RoomPolicy& policy);

/// Tells `accounts_service` that the account was deleted, even if its inbox is full.
void mail_account_deletion(Rows& rows, const std::string& account, const RoomPolicy& policy);

/// Sends a message to one player or to all. A named account must be among
/// NeededRows::message_recipients. Returns false if that account is offline.
bool tell_players(Rows& rows, const room::Tell& tell, const Placement& placement);

}  // namespace troupe::store
