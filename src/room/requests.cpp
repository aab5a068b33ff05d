#include "troupe/effects.hpp"

#include <fmt/format.h>

#include <set>

#include "core/overloaded.hpp"
#include "core/text.hpp"
#include "room/requests.hpp"

namespace troupe::room {
namespace {

void check_count(std::string_view what, std::size_t count, std::size_t max) {
  if (count > max) throw BadValue(fmt::format("{} {}, but the limit is {}", count, what, max));
}

void check_line(std::string_view what, std::string_view line, std::size_t max_bytes) {
  if (!line.empty() && is_plain_line(line, max_bytes)) return;
  throw BadValue(fmt::format("{} must be plain text of 1 to {} bytes", what, max_bytes));
}

void check_items(const Amounts& items) {
  check_count("items for one account", items.size(), limit::items);
  for (const Amount& item : items) check_name("an item's name", item.name);
}

void check_account_is_new(std::set<std::string_view>& seen, const std::string& account) {
  check_line("an account's name", account, limit::address_bytes);
  if (!seen.insert(account).second) throw BadValue(fmt::format("'{}' is named twice", account));
}

void check_transfer(const Transfer& transfer) {
  if (transfer.changes.empty()) throw BadValue("a transfer needs at least one account");
  check_count("accounts in a transfer", transfer.changes.size(), limit::transfer_accounts);
  check_count("bytes of context", transfer.context.bytes.size(), limit::context_bytes);
  std::set<std::string_view> accounts;
  for (const Transfer::Change& change : transfer.changes) {
    check_account_is_new(accounts, change.account);
    check_items(change.items);
  }
}

void check_open_room(const OpenRoom& request) {
  check_line("a blueprint's name", request.blueprint, limit::address_bytes);
  check_count("bytes of parameters", request.params.bytes.size(), limit::message_bytes);
  check_count("bytes of context", request.context.bytes.size(), limit::context_bytes);
  check_count("players in a party", request.party.size(), limit::party);
  std::set<std::string_view> accounts;
  for (const std::string& account : request.party) check_account_is_new(accounts, account);
}

}  // namespace

void check_name(std::string_view what, std::string_view name) {
  check_line(what, name, limit::name_bytes);
}

void check(const Message& message) {
  check_name("a message's name", message.name);
  check_count("bytes in a message", message.value.bytes.size(), limit::message_bytes);
}

void check(const Result& result) {
  if (!result.refusal.empty()) check_line("a reason", result.refusal, limit::address_bytes);
  check_count("bytes in an answer", result.value.bytes.size(), limit::message_bytes);
}

void check(const Request& request) {
  const Overloaded checks{[](const Reward& reward) { check_items(reward.items); },
                          [](const SaveData& save) {
                            check_count("bytes of a player's data", save.data.bytes.size(),
                                        limit::player_data_bytes);
                          },
                          [](const Transfer& transfer) { check_transfer(transfer); },
                          [](const Mail& mail) {
                            check_line("an address", mail.address, limit::address_bytes);
                            check(mail.message);
                          },
                          [](const Tell& tell) {
                            if (!tell.account.empty())
                              check_line("an account's name", tell.account, limit::address_bytes);
                            check(tell.message);
                          },
                          [](const OpenRoom& request) { check_open_room(request); },
                          [](const Reply& reply) { check(reply.result); }};
  std::visit(checks, request);
}

}  // namespace troupe::room
