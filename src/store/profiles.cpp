#include "store/profiles.hpp"

#include "store/inbox.hpp"
#include "store/seats.hpp"

namespace troupe::store {
namespace {

void set_data(Rows& rows, const Account& account, const Value& data) {
  rows.player_data[account.name] = data;
  rows.changed_data.insert(account.name);
}

void post_replacement(Rows& rows, Account& account) {
  ++account.replacements_in_inbox;
  post_item(rows, account.room, room::ReplaceData{account.player, rows.player_data[account.name]});
}

}  // namespace

void notify_profile_change(Rows& rows, Account& account, const Amounts& items,
                           const content::Bundle& content) {
  if (account.gateway != 0) {
    Command command{
        .kind = Command::Kind::tell_players, .node = account.gateway, .player = account.player};
    room::append_reward(command.messages, items, rows.profile_of(account), content);
    rows.commands.push_back(std::move(command));
  }
  if (account.has_entered) {
    rows.commands.push_back(
        {.kind = Command::Kind::refresh_player, .room = account.room, .player = account.player});
  } else if (account.room != 0) {
    account.stale_profile_visit = account.visit;
  }
}

void record_data(Rows& rows, RoomId room, const room::DataChange& change) {
  const Account* account = find_visitor(rows, room, change.who);
  if (account != nullptr && !account->has_replaced_data()) set_data(rows, *account, change.data);
}

void replace_player_data(Rows& rows, Account& account, const Value& data) {
  room::check(room::SaveData{.data = data});
  set_data(rows, account, data);
  if (!account.has_replaced_data()) account.replacements_in_inbox = 0;
  if (account.room != 0) account.replaced_data_visit = account.visit;
  if (account.has_entered) post_replacement(rows, account);
}

void record_replacement_taken(Account& account) {
  if (account.replacements_in_inbox > 0) --account.replacements_in_inbox;
  if (account.replacements_in_inbox == 0) account.replaced_data_visit = 0;
}

bool pass_on_missed_changes(Rows& rows, Account& account) {
  if (account.has_replaced_data()) post_replacement(rows, account);
  return account.stale_profile_visit == account.visit;
}

}  // namespace troupe::store
