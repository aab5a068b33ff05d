#include "store/consequences.hpp"

#include <algorithm>

#include "core/overloaded.hpp"
#include "store/balances.hpp"
#include "store/inbox.hpp"
#include "store/mail.hpp"
#include "store/party_rooms.hpp"
#include "store/profiles.hpp"
#include "store/seats.hpp"
#include "troupe/reason.hpp"

namespace troupe::store {
namespace {

std::string address_of(const RoomRecord& record) {
  return record.address.empty() ? std::to_string(record.progress.room) : record.address;
}

/// The accounts whose data the record changes for a visit that had already ended. A room has such a
/// player for a moment if the seat was given up while the player was entering.
std::set<std::string> accounts_with_lost_data(Rows& rows, const RoomRecord& record) {
  std::set<std::string> accounts;
  for (const room::Consequence& consequence : record.consequences) {
    const auto* change = std::get_if<room::DataChange>(&consequence);
    if (change != nullptr && find_visitor(rows, record.progress.room, change->who) == nullptr) {
      accounts.insert(change->who.account);
    }
  }
  return accounts;
}

/// Applies one record's consequences, in their order.
class ConsequenceApplier {
 public:
  ConsequenceApplier(Rows& rows, const RoomRecord& record, const RoomPolicy& policy,
                     CommitReceipt& receipt)
      : rows_(rows), record_(record), policy_(policy), receipt_(receipt) {}

  void apply_all() {
    // This may come first, because the record's last change of a player's data is newer than any
    // replacement that it took.
    for (const std::string& name : record_.accounts_with_replaced_data) {
      if (Account* account = find_here(name)) record_replacement_taken(*account);
    }
    for (const TakenItem& item : record_.taken) delete_inbox_item(rows_, room_, item.id);
    for (const room::Consequence& consequence : record_.consequences) {
      std::visit([this](const auto& what) { apply(what); }, consequence);
    }
    for (const TakenItem& item : record_.taken) {
      if (item.caller.gateway == 0) continue;
      const auto reply = replies_.find(item.id);
      answer_call(rows_, item.caller, reply == replies_.end() ? room::Result() : *reply->second);
    }
    for (const room::ReceivedMail& mail : record_.unread_mail) {
      return_mail(rows_, mail.from, {address_, mail.message}, policy_);
    }
    for (const std::string& name : record_.accounts_to_refresh) {
      if (const Account* account = find_here(name)) update_profile(*account, {});
    }
  }

 private:
  /// Null unless the account has entered this room.
  Account* find_here(const std::string& name) {
    Account* account = rows_.find_account(name);
    return account != nullptr && account->room == room_ && account->has_entered ? account : nullptr;
  }

  /// Sends the account's profile back to the room, with the items that it has just been given.
  void update_profile(const Account& account, Amounts items) {
    receipt_.profile_updates.push_back(
        {account.player, std::move(items), rows_.profile_of(account)});
  }

  void apply(const room::Arrival& arrival) {
    if (!record_arrival(rows_, room_, arrival)) {
      // The entry does not count, so a transfer that the rules made for it must not count either.
      accounts_without_seat_.insert(arrival.who.account);
      return receipt_.unseated.push_back(arrival.who);
    }
    receipt_.arrived.push_back(arrival.who);
    Account& account = rows_.accounts.at(arrival.who.account);
    if (pass_on_missed_changes(rows_, account)) update_profile(account, {});
  }

  void apply(const room::Departure& departure) {
    record_departure(rows_, room_, departure);
    receipt_.departed.push_back(departure.who);
  }

  void apply(const room::LostArrival& readmission) {
    record_lost_arrival(rows_, room_, readmission);
  }
  void apply(const room::DepartureDelay& delay) { record_departure_delay(rows_, room_, delay); }
  void apply(const room::DataChange& change) { record_data(rows_, room_, change); }
  void apply(const room::Tell& tell) { tell_players(rows_, tell, policy_.placement); }
  void apply(const room::Reply& reply) { replies_.try_emplace(reply.call, &reply.result); }

  void apply(const room::OpenRoom& opening) {
    post_item(rows_, room_, open_party_room(rows_, opening, policy_));
  }

  // A late attach can bring an avatar back for a moment after its visit has ended. Such an avatar
  // earns nothing.
  void apply(const room::RewardGrant& reward) {
    const Account* account = find_visitor(rows_, room_, reward.who);
    if (account == nullptr) return;
    Amounts paid = pay_reward(rows_, room_, record_.epoch, reward);
    if (!paid.empty() && !reward.is_from_settlement) update_profile(*account, std::move(paid));
  }

  void apply(const room::Transfer& request) {
    // A game saves data beside a transfer, such as the item that was bought. If the player has lost
    // its seat, that data is dropped, so the transfer must fail too.
    const bool has_lost_seat = std::ranges::any_of(request.changes, [this](const auto& change) {
      return accounts_without_seat_.contains(change.account);
    });
    const std::string refusal = has_lost_seat
                                    ? reason::seat_lost
                                    : refusal_of(transfer(rows_, room_, record_.epoch, request));
    receipt_.last_transfer = request.id;
    post_item(rows_, room_, room::TransferResult{request.id, refusal, request.context});
    if (!refusal.empty()) return;
    for (const auto& [name, items] : request.changes) {
      if (const Account* account = find_here(name)) {
        update_profile(*account, items);
      } else {
        notify_profile_change(rows_, rows_.accounts.at(name), items, policy_.content);
      }
    }
  }

  void apply(const room::Mail& mail) {
    if (send_mail(rows_, address_, mail, policy_) != MailResult::posted)
      return_mail(rows_, room_, mail);
  }

  Rows& rows_;
  const RoomRecord& record_;
  const RoomPolicy& policy_;
  CommitReceipt& receipt_;
  RoomId room_ = record_.progress.room;
  std::string address_ = address_of(record_);
  std::set<std::string> accounts_without_seat_ = accounts_with_lost_data(rows_, record_);
  std::map<InboxItemId, const room::Result*> replies_;
};

}  // namespace

// Only a change of seats locks the room's row. So rewards and mail do not wait for joins.
void need_consequences(NeededRows& needs, const RoomRecord& record) {
  const RoomId room = record.progress.room;
  const Overloaded need{
      [&](const room::Arrival& arrival) {
        needs.accounts.insert(arrival.who.account);
        needs.seat_changes.insert(arrival.who.account);
        needs.arrivals.insert(arrival.who.account);
      },
      [&](const room::RewardGrant& reward) {
        needs.accounts.insert(reward.who.account);
        needs.ledger_entries += reward.items.size();
      },
      [&](const room::DataChange& change) {
        needs.accounts_without_balances.insert(change.who.account);
      },
      [&](const room::Transfer& transfer) {
        need_changes(needs, transfer.changes);
        needs.receivers.insert(room);
      },
      [&](const room::Mail& mail) {
        need_address(needs, mail.address);
        needs.receivers.insert(room);
      },
      [&](const room::Tell& tell) { needs.message_recipients.insert(tell.account); },
      [](const room::Reply&) {},
      [&](const room::OpenRoom& opening) {
        need_party_room(needs, opening);
        needs.receivers.insert(room);
      },
      [&](const auto& change_of_seat) {
        needs.accounts_without_balances.insert(change_of_seat.who.account);
        needs.seat_changes.insert(change_of_seat.who.account);
        needs.rooms.insert(room);
      }};
  for (const room::Consequence& consequence : record.consequences) std::visit(need, consequence);
  for (const room::ReceivedMail& mail : record.unread_mail) need_address(needs, mail.from);
  needs.accounts.insert(record.accounts_to_refresh.begin(), record.accounts_to_refresh.end());
  needs.accounts_without_balances.insert(record.accounts_with_replaced_data.begin(),
                                         record.accounts_with_replaced_data.end());
}

void apply_consequences(Rows& rows, const RoomRecord& record, const RoomPolicy& policy,
                        CommitReceipt& receipt) {
  ConsequenceApplier(rows, record, policy, receipt).apply_all();
}

}  // namespace troupe::store
