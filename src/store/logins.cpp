#include "store/logins.hpp"

#include <utility>

#include "core/reason.hpp"
#include "store/ledger.hpp"
#include "store/orders.hpp"

namespace troupe::store {
namespace {

constexpr std::int64_t resume_window_ms = 10 * 60 * 1000;

const char* refusal_of(const Credentials& credentials, const Account& account, std::int64_t now) {
  if (credentials.kind == Credentials::Kind::guest && !account.is_guest) {
    return reason::guests_not_allowed;
  }
  if (credentials.kind == Credentials::Kind::resume) {
    const bool has_lapsed =
        account.gateway == 0 && account.room == 0 && now - account.offline_since > resume_window_ms;
    if (has_lapsed || account.secret_hash != credentials.secret_hash) return reason::resume_expired;
  }
  return nullptr;
}

void dismiss_connection(Transaction& tx, const Account& account, const char* reason) {
  if (account.gateway == 0) return;
  give_order(tx, {.kind = Order::Kind::dismiss_player,
                  .node = account.gateway,
                  .player = account.player,
                  .number = account.connection,
                  .reason = reason});
}

}  // namespace

Login log_in(Transaction& tx, NodeId gateway, const Credentials& credentials, IdAllocator ids) {
  Account account = find_account(tx.db, credentials.account)
                        .value_or(Account{.name = credentials.account, .is_guest = true});
  if (const char* refusal = refusal_of(credentials, account, tx.now)) return {refusal};
  if (account.banned_until > tx.now) return {reason::banned, account.ban_reason};

  dismiss_connection(tx, account, reason::replaced);
  account.gateway = gateway;
  ++account.connection;
  const bool is_resume = credentials.kind == Credentials::Kind::resume;
  if (!is_resume) {
    account.login = account.connection;
    account.secret_hash = credentials.secret_hash;
    account.is_guest = credentials.kind == Credentials::Kind::guest;
  }
  if (account.player == ObjectId::none) {
    account.player = ids.allocate(ObjectType::player,
                                  [&](ObjectId id) { return find_player(tx.db, id).has_value(); });
  }
  const bool was_offline = std::exchange(account.left_unseen, false);
  const bool was_told = is_resume ? credentials.last_left == account.left_room : !was_offline;
  if (was_told) account.settlement.clear();
  save_account(tx, account);
  return {.identity = {account.name, account.player, account.login, account.connection},
          .muted_ms = std::max<std::int64_t>(0, account.muted_until - tx.now),
          .room = account.room,
          .left_unseen = account.settlement.empty() ? 0 : account.left_room,
          .profile = read_profile(tx.db, account)};
}

void log_out(Transaction& tx, const Identity& identity) {
  auto account = find_account(tx.db, identity.account);
  if (!account || account->connection != identity.connection) return;
  account->gateway = 0;
  account->offline_since = tx.now;
  save_account(tx, *account);
}

void log_out_gateway(Transaction& tx, NodeId gateway) {
  tx.db.execute(R"(UPDATE accounts SET gateway = 0, offline_since = $2,
                     player = CASE WHEN room = 0 THEN 0 ELSE player END
                   WHERE gateway = $1 AND gateway <> 0)",
                {gateway, tx.now});
}

std::int64_t count_logins(Database& db, NodeId gateway) {
  return db.number("SELECT count(*) FROM accounts WHERE gateway = $1 AND gateway <> 0", {gateway});
}

void kick(Transaction& tx, Account account, const char* reason) {
  dismiss_connection(tx, account, reason);
  if (account.room != 0) {
    give_order(tx, {.kind = Order::Kind::remove_player,
                    .room = account.room,
                    .player = account.player,
                    .reason = reason});
  }
  ++account.connection;
  account.secret_hash.clear();
  account.gateway = 0;
  account.offline_since = tx.now;
  save_account(tx, account);
}

}  // namespace troupe::store
