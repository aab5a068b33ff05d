#include "failures/chaos/item_audit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "store/sql/accounts.hpp"

namespace troupe::harness {
namespace {

using Items = std::map<std::string, std::int64_t>;

/// One reward or one transfer.
struct Posting {
  bool is_transfer = false;
  std::map<std::string, Items> changes;
};

/// By room, epoch and counter.
std::map<std::string, Posting> read_postings(Testbed& bed) {
  std::map<std::string, Posting> postings;
  for (store::Row& row :
       bed.query("SELECT room, epoch, counter, reference, account, item, amount FROM ledger")) {
    const std::array key{row.number(), row.number(), row.number()};
    Posting& posting = postings[fmt::format("{}", fmt::join(key, "/"))];
    posting.is_transfer = !row.text().empty();
    Items& items = posting.changes[row.text()];
    const std::string item = row.text();
    items[item] += row.number();
  }
  return postings;
}

bool is_fair_trade(const Posting& posting) {
  Items sums;
  for (const auto& [account, items] : posting.changes) {
    for (const auto& [item, amount] : items) sums[item] += amount;
  }
  return std::ranges::all_of(sums, [](const auto& sum) { return sum.second == 0; });
}

bool is_purchase_sale_or_drink(const Items& items, const Json& tables) {
  return std::ranges::any_of(tables.at("items"), [&](const Json& row) {
    const std::string name = row.at("name");
    const std::int64_t price = row.at("price");
    return (row.at("sold") && items == Items{{"gold", -price}, {name, 1}}) ||
           items == Items{{"gold", price / 2}, {name, -1}} ||
           (row.at("heal") > 0 && items == Items{{name, -1}});
  });
}

bool is_kill_loot_or_quest(const Items& items, const Json& tables) {
  const auto is_for_a_kill = [](const auto& item) {
    return item.first == "exp" || item.first == "gold";
  };
  const auto is_loot = [&](const auto& item) {
    const auto drops_it = [&](const Json& drop) { return drop.at("item") == item.first; };
    return item.second == 1 && std::ranges::any_of(tables.at("loot"), drops_it);
  };
  return (items.contains("exp") && std::ranges::all_of(items, is_for_a_kill)) ||
         std::ranges::all_of(items, is_loot) ||
         Json(items) == tables.at("quests").at("slimes").at("rewards");
}

bool is_allowed(const Posting& posting, const Json& tables) {
  if (posting.changes.size() > 1) return posting.is_transfer && is_fair_trade(posting);
  const Items& items = posting.changes.begin()->second;
  return posting.is_transfer ? is_purchase_sale_or_drink(items, tables)
                             : is_kill_loot_or_quest(items, tables);
}

Faults audit_players(Testbed& bed, Items transfers, Items announced_exp) {
  Faults faults;
  const auto db = bed.connect();
  for (store::Row& row : bed.query("SELECT name FROM accounts WHERE name LIKE 'hero%'")) {
    const std::string name = row.text();
    Json data = value::to_client_json(store::read_player_data(*db, name).bytes);
    if (data.empty()) data = Json::object();
    const auto expect = [&](bool holds, const char* what, std::int64_t amount) {
      if (holds) return;
      faults.push_back(
          fmt::format("{} has {} {}, and the data {}", name, amount, what, data.dump()));
    };
    const std::int64_t badges = bed.balance(name, "badge");
    expect(badges == (data.value("/quests/slimes/done"_json_pointer, false) ? 1 : 0), "badges",
           badges);
    expect(transfers[name] == data.value("deals", 0), "transfers", transfers[name]);
    expect(announced_exp[name] <= bed.balance(name, "exp"), "exp announced but not all stored",
           announced_exp[name]);
  }
  return faults;
}

}  // namespace

Faults audit_items(Testbed& bed, const Json& tables, const Findings& findings) {
  Faults faults;
  Items transfers;
  for (const auto& [key, posting] : read_postings(bed)) {
    for (const auto& [account, items] : posting.changes)
      transfers[account] += posting.is_transfer ? 1 : 0;
    if (is_allowed(posting, tables)) continue;
    faults.push_back(
        fmt::format("the rules do not allow {}: {}", key, Json(posting.changes).dump()));
  }
  if (const auto twice = bed.count(R"((SELECT 1 FROM ledger WHERE item = 'crown' AND reference = ''
                                       GROUP BY room, account HAVING count(*) > 1) AS twice)")) {
    faults.push_back(fmt::format("{} players were paid twice for one boss", twice));
  }
  return faults + audit_players(bed, transfers, findings.announced_exp);
}

}  // namespace troupe::harness
