#include "admin/json_body.hpp"
#include "store/inbox.hpp"
#include "store/mail.hpp"
#include "store/sql/inboxes.hpp"

namespace troupe::admin {
namespace {

constexpr std::chrono::milliseconds mail_key_life = std::chrono::hours(24);

std::string hash_of_mail(const room::Mail& mail) {
  const auto& [name, value] = mail.message;
  return hash_of(bytes_of(fmt::format("{}\n{}\n{}", mail.address, name, text_of(value.bytes))));
}

void send_or_refuse(store::Rows& rows, const room::Mail& mail, const store::RoomPolicy& policy) {
  const store::MailResult delivery = send_mail(rows, "", mail, policy);
  if (delivery == store::MailResult::no_such_address) {
    throw Refused(404,
                  fmt::format("no open room and no service has the address '{}'", mail.address));
  }
  if (delivery == store::MailResult::inbox_full) {
    throw Refused(429, fmt::format("the inbox of '{}' is full: it holds {} items or {} bytes",
                                   mail.address, store::max_inbox_items, store::max_inbox_bytes));
  }
}

Json post_mail(const ApiCall& call) {
  const JsonBody body(call, {"key", "to", "name", "message"});
  const std::string key = body.has("key") ? body.text("key", longest_key) : "";
  room::Mail mail{body.address("to")};
  mail.message = body.message();

  Surroundings surroundings(call);
  store::NeededRows needs;
  store::need_address(needs, mail.address);
  if (!key.empty()) needs.transfer_keys.insert(key);
  store::Transaction tx(call.db, needs);
  if (!key.empty()) {
    const std::string hash = hash_of_mail(mail);
    if (const auto earlier = find_mail_key(call.db, key)) {
      if (*earlier != hash) throw Refused(422, "that key was used for other mail");
      return {{"repeated", true}};
    }
    add_mail_key(call.db, key, hash, tx.rows.now + mail_key_life.count());
  }
  send_or_refuse(tx.rows, mail, surroundings.policy());
  tx.commit();
  return {{"repeated", false}};
}

/// An empty account stands for all who are online.
Json tell(const ApiCall& call, const std::string& account) {
  room::Tell tell{account};
  tell.message = JsonBody(call, {"name", "message"}).message();
  try {
    value::check_untrusted(tell.message.value.bytes);
  } catch (const BadValue& error) {
    throw Refused(400, fmt::format("a client cannot read 'message': {}", error.what()));
  }
  Surroundings surroundings(call);
  store::NeededRows needs;
  if (!account.empty()) needs.message_recipients.insert(account);
  store::Transaction tx(call.db, needs);
  const bool is_sent = tell_players(tx.rows, tell, surroundings.policy().placement);
  tx.commit_if_changed();
  return {{"sent", is_sent}};
}

}  // namespace

std::vector<Endpoint> mail_endpoints() {
  using Call = const ApiCall&;
  return {{"POST", {"mail"}, post_mail},
          {"POST", {"messages"}, [](Call call) { return tell(call, ""); }},
          {"POST", {"players", "*", "messages"}, [](Call call) {
             return tell(call, call.player_name());
           }}};
}

}  // namespace troupe::admin
