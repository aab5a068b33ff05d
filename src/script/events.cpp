#include "script/events.hpp"

#include <set>

#include "core/overloaded.hpp"
#include "room/encoding.hpp"
#include "room/scenario.hpp"
#include "script/host.hpp"
#include "script/room_context.hpp"
#include "troupe/reason.hpp"

namespace troupe::script {
namespace {

using Event = nlohmann::ordered_json;

// A journal holds whatever a client sent, which may not be a valid value.
Event shown_value(const Value& value) {
  try {
    return value::to_client_json(value.bytes);
  } catch (const BadValue& error) {
    return std::string("unreadable: ") + error.what();
  }
}

Event text_or_null(const std::string& text) {
  return text.empty() ? Event() : Event(text);
}

/// Collects the events of one tick.
class EventWriter {
 public:
  EventWriter(const room::Machine& machine, const room::TickOutcome& outcome,
              std::set<ObjectId>& disconnected)
      : machine_(machine), disconnected_(disconnected) {
    for (const auto& [player, seat] : machine.seats()) names_[player] = seat.account;
    for (const room::Consequence& consequence : outcome.consequences) {
      const auto* departure = std::get_if<room::Departure>(&consequence);
      if (departure != nullptr) names_[departure->who.player] = departure->who.account;
    }
  }

  Event take() { return std::move(events_); }

  void add_input(const room::Input& input) {
    const Overloaded write{
        [&](const room::GameInput& game_input) { add_game_input(input.player, game_input); },
        [&](const room::Attach& attach) {
          if (attach.entered) return add_connection(input.player, true);
          entering_.insert(input.player);
        },
        [&](const room::Detach&) { add_connection(input.player, false); },
        [&](const room::SwitchContent& next) { add("reload", {{"content", next.hash}}); },
        [&](const room::InboxItem& item) { add_inbox_item(item); },
        [](const auto&) {}};
    std::visit(write, input.what);
  }

  void add_outcome(const room::TickOutcome& outcome) {
    const room::Effects& effects = outcome.effects;
    // The inputs do not show every change. A player may also fail to attach again after a move.
    for (const auto& [player, seat] : machine_.seats())
      add_connection(player, !seat.is_disconnected);
    if (!outcome.content_refusal.empty()) add("error", {{"text", outcome.content_refusal}});
    for (const auto& line : effects.log)
      add(line.is_error ? "error" : "print", {{"text", line.text}});
    for (const room::Consequence& consequence : outcome.consequences) add_consequence(consequence);
    for (const auto& [player, message] : effects.sends) {
      add_message("message", {{"to", name_of(player)}}, message);
    }
    for (const auto& answer : effects.answers) add_result(name_of(answer.player), answer.result);
    for (const room::ReceivedMail& mail : effects.refused_mail) {
      add("refusal", {{"mail", mail.message.name}, {"reason", why_refused(mail)}});
    }
    if (const auto& end = effects.settlement) {
      add("finish", {{"result", end->result},
                     {"score", end->score},
                     {"rewards", amounts_as_json(end->rewards)}});
    }
  }

 private:
  Event name_of(ObjectId player) const {
    const auto found = names_.find(player);
    return found == names_.end() ? Event() : Event(found->second);
  }

  // If a service has the handler, it refuses mail only because of a fault.
  const char* why_refused(const room::ReceivedMail& mail) const {
    const room::Origin& origin = machine_.origin();
    const bool is_fault =
        machine_.kind().name == service_kind_name &&
        has_handler(*origin.content, *origin.blueprint, {"mail", mail.message.name});
    return is_fault ? reason::script_error : reason::unknown_message;
  }

  // Fields that are null are left out.
  void add(const char* name, const Event& fields) {
    Event& event = events_.emplace_back(room::event_report(machine_.tick(), name));
    for (const auto& [key, field] : fields.items()) {
      if (!field.is_null()) event[key] = field;
    }
  }

  // It adds an event only for a change, because every session attaches again after a move.
  void add_connection(ObjectId player, bool is_connected) {
    if (!names_.contains(player)) return;
    const bool has_changed =
        is_connected ? disconnected_.erase(player) > 0 : disconnected_.insert(player).second;
    if (has_changed) add(is_connected ? "resume" : "disconnect", {{"who", name_of(player)}});
  }

  void add_message(const char* name, Event fields, const room::Message& message) {
    fields["name"] = message.name;
    fields["message"] = shown_value(message.value);
    add(name, fields);
  }

  void add_result(const Event& who, const room::Result& result) {
    if (!result.refusal.empty()) return add("refusal", {{"who", who}, {"reason", result.refusal}});
    add("answer", {{"who", who}, {"answer", shown_value(result.value)}});
  }

  void add_game_input(ObjectId player, const room::GameInput& game_input) {
    if (!game_input.is_message) return;
    const kj::ArrayPtr<const capnp::word> segment(
        reinterpret_cast<const capnp::word*>(game_input.body.data()), game_input.body.size());
    try {
      capnp::SegmentArrayMessageReader reader(kj::arrayPtr(&segment, 1));
      const auto in = reader.getRoot<wire::Message>();
      room::Message message;
      message.name = room::as_string(in.getName());
      message.value = room::as_value(in.getValue());
      add_message("send", {{"who", name_of(player)}}, message);
    } catch (const kj::Exception&) {
      add("refusal", {{"who", name_of(player)}, {"reason", reason::malformed}});
    }
  }

  void add_inbox_item(const room::InboxItem& item) {
    const Overloaded write{
        [&](const room::ReceivedMail& mail) {
          add_message("received", {{"from", text_or_null(mail.from)}}, mail.message);
        },
        [&](const room::Undelivered& undelivered) {
          add_message("undelivered", {{"to", undelivered.mail.address}}, undelivered.mail.message);
        },
        [&](const room::Call& call) {
          callers_[call.id] = call.caller;
          add_message("call", {{"who", call.caller}}, call.message);
        },
        [&](const room::TransferResult& result) {
          add("transferred", {{"ok", result.refusal.empty()},
                              {"reason", text_or_null(result.refusal)},
                              {"context", shown_value(result.context)}});
        },
        [&](const room::OpenResult& result) {
          add("opened", {{"room", result.room}, {"missing", result.missing}});
        },
        [&](const room::ReplaceData& data) {
          add("replace_data", {{"who", name_of(data.player)}});
        },
        [&](const room::ReplaceState&) { add("replace_state", Event::object()); }};
    std::visit(write, item);
  }

  void add_departure(const room::Departure& departure) {
    const std::string& why = departure.why.reason;
    disconnected_.erase(departure.who.player);
    const bool was_turned_away = entering_.erase(departure.who.player) > 0;
    add(was_turned_away ? "refusal" : "leave", {{"who", departure.who.account}, {"reason", why}});
  }

  void add_transfer(const room::Transfer& transfer) {
    Event changes = Event::object();
    for (const auto& [account, items] : transfer.changes) changes[account] = amounts_as_json(items);
    add("transfer", {{"changes", changes}, {"context", shown_value(transfer.context)}});
  }

  void add_consequence(const room::Consequence& consequence) {
    const Overloaded write{
        [&](const room::Arrival& arrival) {
          entering_.erase(arrival.who.player);
          add("join", {{"who", arrival.who.account}});
        },
        [&](const room::Departure& departure) { add_departure(departure); },
        [&](const room::RewardGrant& grant) {
          add("payment", {{"who", grant.who.account}, {"items", amounts_as_json(grant.items)}});
        },
        [&](const room::DataChange& change) {
          add("data", {{"who", change.who.account}, {"data", shown_value(change.data)}});
        },
        [&](const room::Transfer& transfer) { add_transfer(transfer); },
        [&](const room::Mail& mail) { add_message("mail", {{"to", mail.address}}, mail.message); },
        [&](const room::Tell& tell) {
          add_message("tell", {{"to", text_or_null(tell.account)}}, tell.message);
        },
        [&](const room::OpenRoom& open) {
          add("open", {{"blueprint", open.blueprint},
                       {"params", shown_value(open.params)},
                       {"party", open.party}});
        },
        [&](const room::Reply& reply) { add_result(callers_[reply.call], reply.result); },
        [](const auto&) {}};
    std::visit(write, consequence);
  }

  const room::Machine& machine_;
  std::set<ObjectId>& disconnected_;
  std::map<ObjectId, std::string> names_;
  std::set<ObjectId> entering_;
  std::map<std::int64_t, std::string> callers_;
  Event events_ = Event::array();
};

}  // namespace

Event events_of(const room::Machine& machine, std::span<const room::Input> inputs,
                const room::TickOutcome& outcome, std::set<ObjectId>& disconnected) {
  EventWriter writer(machine, outcome, disconnected);
  for (const room::Input& input : inputs) writer.add_input(input);
  writer.add_outcome(outcome);
  return writer.take();
}

Event amounts_as_json(const Amounts& amounts) {
  Event by_name = Event::object();
  for (const auto& [name, amount] : amounts) by_name[name] = amount;
  return by_name;
}

}  // namespace troupe::script
