#include "store/logins.hpp"

#include <utility>

#include "core/invariant.hpp"
#include "store/seats.hpp"
#include "troupe/reason.hpp"

namespace troupe::store {
namespace {

constexpr std::int64_t resume_window_ms = 10 * 60 * 1000;

bool may_resume(const Account& account, const Credentials& credentials, std::int64_t now) {
  const bool has_lapsed =
      account.gateway == 0 && account.room == 0 && now - account.offline_since > resume_window_ms;
  return !has_lapsed && account.secret_hash == credentials.secret_hash;
}

/// Returns null if these credentials may have the account. Otherwise it says whose account it is.
const char* other_owner(const Account& account, const Credentials& credentials) {
  if (credentials.kind == Credentials::Kind::resume) return nullptr;
  if (credentials.kind == Credentials::Kind::guest) {
    return account.is_guest ? nullptr : "a registered player";
  }
  // The backend can create an account before its first login.
  if (account.issuer == credentials.issuer || account.login == 0) return nullptr;
  if (!account.issuer.empty()) return "a player of another issuer";
  return account.is_guest ? "a guest" : "a player of the game's own backend";
}

void disconnect(Rows& rows, const Account& account, const char* reason) {
  if (account.gateway == 0) return;
  rows.commands.push_back({.kind = Command::Kind::disconnect_player,
                           .node = account.gateway,
                           .player = account.player,
                           .number = account.connection,
                           .reason = reason});
  if (account.banned_until > rows.now)
    rows.commands.back().messages = copy_of(bytes_of(account.ban_reason));
}

}  // namespace

LoginResult log_in(Rows& rows, NodeId gateway, const Credentials& credentials) {
  const bool is_resume = credentials.kind == Credentials::Kind::resume;
  const bool is_guest = credentials.kind == Credentials::Kind::guest;
  const Account* known = rows.find_account(credentials.account);
  if (is_resume && (known == nullptr || !may_resume(*known, credentials, rows.now))) {
    return {reason::resume_expired};
  }
  if (const char* owner = known != nullptr ? other_owner(*known, credentials) : nullptr) {
    return {reason::name_taken, std::string("that name belongs to ") + owner};
  }
  if (known != nullptr && known->banned_until > rows.now)
    return {reason::banned, known->ban_reason};

  Account& account = rows.accounts[credentials.account];
  account.name = credentials.account;
  disconnect(rows, account, reason::replaced);
  account.gateway = gateway;
  ++account.connection;
  if (!is_resume) {
    account.login = account.connection;
    account.secret_hash = credentials.secret_hash;
    account.is_guest = is_guest;
    account.issuer = credentials.issuer;
    account.display_name = credentials.display_name;
  }
  if (account.player == ObjectId::none) {
    check_invariant(!rows.spare_ids.players.empty(), "NeededRows counts every login");
    account.player = rows.spare_ids.players.front();
    rows.spare_ids.players.pop_front();
  }
  const bool was_offline = std::exchange(account.left_unseen, false);
  const bool was_told = is_resume ? credentials.last_left == account.left_room : !was_offline;
  if (was_told) account.settlement.clear();
  return {.identity = {account.name, account.player, account.login, account.connection,
                       account.display_name},
          .muted_ms = std::max<std::int64_t>(0, account.muted_until - rows.now),
          .room = account.room,
          .left_unseen = account.settlement.empty() ? 0 : account.left_room,
          .profile = rows.profile_of(account)};
}

void log_out(Rows& rows, NodeId gateway, const Identity& identity) {
  Account* account = rows.find_account(identity.account);
  if (account != nullptr && account->gateway == gateway &&
      account->connection == identity.connection) {
    go_offline(rows, *account);
  }
}

void go_offline(const Rows& rows, Account& account) {
  account.gateway = 0;
  account.offline_since = rows.now;
  account.release_unused_id();
}

void kick(Rows& rows, Account& account, const char* reason) {
  disconnect(rows, account, reason);
  ++account.connection;
  account.secret_hash.clear();
  go_offline(rows, account);
  cancel_reservations(rows, account, reason);
  if (account.room == 0) return;
  rows.commands.push_back({.kind = Command::Kind::remove_player,
                           .room = account.room,
                           .player = account.player,
                           .number = account.visit,
                           .reason = reason});
}

}  // namespace troupe::store
