#include "admin/json_body.hpp"
#include "core/crypto.hpp"
#include "store/inbox.hpp"
#include "store/mail.hpp"
#include "store/sql/inboxes.hpp"
#include "store/sql/log.hpp"
#include "value/untrusted.hpp"

namespace troupe::admin {
namespace {

constexpr std::chrono::milliseconds mail_key_lifetime = std::chrono::hours(24);

std::string hash_of_mail(const room::Mail& mail) {
  const auto& [name, value] = mail.message;
  return hash_of(bytes_of(fmt::format("{}\n{}\n{}", mail.address, name, text_of(value.bytes))));
}

void send_or_refuse(store::Rows& rows, const room::Mail& mail, const store::RoomPolicy& policy) {
  const store::MailResult result = send_mail(rows, "", mail, policy);
  if (result == store::MailResult::no_such_address) {
    throw ApiError(404,
                   fmt::format("no open room and no service has the address '{}'", mail.address));
  }
  if (result == store::MailResult::inbox_full) {
    throw ApiError(429, fmt::format("the inbox of '{}' is full: it holds {} items or {} bytes",
                                    mail.address, store::max_inbox_items, store::max_inbox_bytes));
  }
}

Json post_mail(const ApiRequest& request) {
  const JsonBody body(request, {"key", "to", "name", "message"});
  const std::string key = body.has("key") ? body.text("key", max_key_bytes) : "";
  room::Mail mail{body.address("to")};
  mail.message = body.message();

  CurrentPolicy current(request);
  store::NeededRows needs;
  store::need_address(needs, mail.address);
  if (!key.empty()) needs.transfer_keys.insert(key);
  store::Transaction tx(request.db, needs);
  if (!key.empty()) {
    const std::string hash = hash_of_mail(mail);
    if (const auto earlier = find_mail_key(request.db, key)) {
      if (*earlier != hash) throw ApiError(422, "that key was used for other mail");
      return {{"repeated", true}};
    }
    add_mail_key(request.db, key, hash, tx.rows.now + mail_key_lifetime.count());
  }
  send_or_refuse(tx.rows, mail, current.policy());
  tx.commit();
  return {{"repeated", false}};
}

Json get_undelivered_mail(const ApiRequest& request) {
  auto entries =
      read_log(request.db, store::LogFilter{.before = request.number("before", INT64_MAX),
                                            .limit = request.page_size() + 1,
                                            .only_kind = store::LogEntry::Kind::backend_mail});
  Json page{{"more", request.trim_to_page(entries)}, {"entries", Json::array()}};
  for (const store::LogEntry& entry : entries) {
    page["entries"].push_back(
        {{"id", entry.id}, {"at", entry.at}, {"mail", Json::parse(entry.request)}});
  }
  return page;
}

/// Sends the body's message to one player, or to all who are online if `account` is empty.
Json tell(const ApiRequest& request, const std::string& account) {
  room::Tell tell{account};
  tell.message = JsonBody(request, {"name", "message"}).message();
  try {
    value::check_untrusted(tell.message.value.bytes);
  } catch (const BadValue& error) {
    throw ApiError(400, fmt::format("a client cannot read 'message': {}", error.what()));
  }
  CurrentPolicy current(request);
  store::NeededRows needs;
  if (!account.empty()) needs.message_recipients.insert(account);
  store::Transaction tx(request.db, needs);
  const bool is_sent = tell_players(tx.rows, tell, current.policy().placement);
  tx.commit_if_changed();
  return {{"sent", is_sent}};
}

}  // namespace

std::vector<Endpoint> mail_endpoints() {
  using Request = const ApiRequest&;
  return {{"POST", {"mail"}, post_mail},
          {"GET", {"mail", "undelivered"}, get_undelivered_mail},
          {"POST", {"messages"}, [](Request request) { return tell(request, ""); }},
          {"POST", {"players", "*", "messages"}, [](Request request) {
             return tell(request, request.player_name());
           }}};
}

}  // namespace troupe::admin
