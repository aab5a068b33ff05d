#include <charconv>

#include "admin/json_body.hpp"
#include "store/balances.hpp"
#include "store/sql/ledger.hpp"

namespace troupe::admin {
namespace {

constexpr std::int64_t max_amount = 1'000'000'000'000;
constexpr std::size_t max_item_text_bytes = max_name_bytes * 2;

Amount parse_amount(const std::string& text) {
  const std::size_t colon = std::min(text.rfind(':'), text.size());
  Amount item{text.substr(0, colon)};
  const char* const end = text.data() + text.size();
  const auto parsed = std::from_chars(std::min(text.data() + colon + 1, end), end, item.amount);
  if (item.name.empty() || parsed.ptr != end || item.amount == 0 || item.amount > max_amount ||
      item.amount < -max_amount) {
    throw ApiError(
        400, fmt::format("'{}' is not like gold:500 or gold:-500, up to {}", text, max_amount));
  }
  return item;
}

store::BalanceChanges::value_type change_of(const std::string& account,
                                            const std::vector<std::string>& items,
                                            std::string_view list_name) {
  if (items.empty()) throw ApiError(400, fmt::format("'{}' is empty", list_name));
  store::BalanceChanges::value_type change{account};
  for (const std::string& text : items) change.items.push_back(parse_amount(text));
  return change;
}

/// Names the first balance that the changes would take below zero.
std::string find_shortfall(store::Rows& rows, const store::BalanceChanges& changes) {
  for (const auto& [account, items] : changes) {
    store::Balances after = rows.balances[account];
    for (const auto& [item, amount] : items) after[item] += amount;
    for (const auto& [item, amount] : items) {
      if (amount < 0 && after[item] < 0)
        return fmt::format("'{}' lacks {} {}", account, -after[item], item);
    }
  }
  return {};
}

/// Stores the transfer, and returns the new balances of each account.
Json apply_transfer(const ApiRequest& request, const std::string& key,
                    const store::BalanceChanges& changes) {
  const auto content = request.inspector.current_content(request.db);
  store::NeededRows needs{.transfer_keys = {key}};
  store::need_changes(needs, changes);
  store::Transaction tx(request.db, needs);
  using enum store::TransferOutcome;
  const auto result =
      transfer_for_backend(tx.rows, key, changes, find_transfer(request.db, key), *content);
  if (result == key_reused) throw ApiError(422, "that key was used for another transfer");
  if (result == insufficient) {
    throw ApiError(409, "a balance would go below zero: " + find_shortfall(tx.rows, changes));
  }
  if (result == too_large) throw ApiError(409, "a balance would pass 2^53 - 1");
  if (result == too_many_items) {
    throw ApiError(
        409, fmt::format("an account can hold {} different items", store::max_distinct_items));
  }
  tx.commit_if_changed();
  Json balances = Json::object();
  for (const auto& change : changes) balances[change.account] = tx.rows.balances[change.account];
  return {{"repeated", result == repeated}, {"balances", std::move(balances)}};
}

Json post_player_transfer(const ApiRequest& request) {
  const JsonBody body(request, {"key", "items"});
  const std::string key = body.text("key", max_key_bytes);
  const std::string name = request.player_name();
  const Json answer = apply_transfer(
      request, key, {change_of(name, body.texts("items", max_item_text_bytes), "items")});
  return {{"repeated", answer["repeated"]}, {"balances", answer["balances"][name]}};
}

Json post_transfer(const ApiRequest& request) {
  const JsonBody body(request, {"key", "players"});
  const std::string key = body.text("key", max_key_bytes);
  room::Transfer transfer;
  for (const auto& [name, items] : body.texts_by_name("players", max_item_text_bytes)) {
    transfer.changes.push_back(change_of(name, items, name));
  }
  room::check(transfer);
  return apply_transfer(request, key, transfer.changes);
}

Json get_ledger(const ApiRequest& request) {
  std::int64_t cursor = request.number("after", 0);
  Json entries = Json::array();
  for (const auto& entry :
       read_ledger(request.db, cursor, request.page_size(), request.parameter("player"))) {
    cursor = entry.entry;
    entries.push_back({{"entry", entry.entry},
                       {"player", entry.account.empty() ? Json() : Json(entry.account)},
                       {"item", entry.item},
                       {"amount", entry.amount},
                       {"at", entry.paid_at},
                       {"room", entry.room == 0 ? Json() : Json(entry.room)},
                       {"key", entry.room == 0 ? Json(entry.reference) : Json()}});
  }
  return {{"entries", std::move(entries)}, {"cursor", cursor}};
}

}  // namespace

std::vector<Endpoint> transfer_endpoints() {
  return {{"POST", {"players", "*", "transfers"}, post_player_transfer},
          {"POST", {"transfers"}, post_transfer},
          {"GET", {"ledger"}, get_ledger}};
}

}  // namespace troupe::admin
