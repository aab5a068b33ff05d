#include "script/scenario/scenario.hpp"

#include <fmt/format.h>

#include "room/field.hpp"
#include "room/machine.hpp"
#include "script/scenario/expectations.hpp"
#include "script/scenario/offline_room.hpp"
#include "value/untrusted.hpp"

namespace troupe::script {
namespace {

using room::Field;

constexpr int max_repeats = 100'000;

Value value_under(const Field& object, const std::string& key) {
  const auto field = object.find(key);
  try {
    return field ? value::from_json(field->json()) : Value();
  } catch (const BadValue& error) {
    field->fail(error.what());
  }
}

room::Origin scenario_origin(const room::Kind& kind, const room::Scenario& scenario,
                             const Field& settings) {
  settings.allow_only({"kind", "blueprint", "seed", "params", "key"});
  const Field name = settings["blueprint"];
  const auto row = scenario.content->blueprints.find(name.text());
  if (row == scenario.content->blueprints.end() || row->second.kind != kind.name) {
    name.fail("the content has no such room of this kind");
  }
  room::Origin origin = room::make_origin(kind, scenario.content, row->second);
  origin.room = 1;
  origin.params = value_under(settings, "params");
  if (const auto seed = settings.find("seed")) origin.seed = seed->integer();
  if (kind.is_service) origin.address = row->first;
  if (const auto key = settings.find("key")) {
    if (!kind.is_service) key->fail("only a service has a key");
    origin.address += '/' + key->text();
  }
  return origin;
}

void set_up_account(Accounts::Account& account, const Field& given) {
  if (given.find("data")) account.data = value_under(given, "data");
  const auto balances = given.find("balances");
  if (!balances) return;
  if (!balances->json().is_object()) balances->fail(R"(must be like {"gold": 5})");
  account.balances.clear();
  for (const auto& item : balances->json().items()) {
    account.balances[item.key()] = (*balances)[item.key()].integer(0, value::max_safe_integer);
  }
}

std::string text_under(const Field& step, const std::string& key) {
  return step.find(key) ? step[key].text() : "";
}

room::Message message_named_by(const Field& step, const std::string& key) {
  room::Message message;
  message.name = step[key].text();
  message.value = value_under(step, "message");
  return message;
}

/// One thing that a step can do. The step has the key `key`, and may have those in `options`.
struct Action {
  const char* key;
  std::vector<std::string_view> options;
  std::function<void(OfflineRoom& room, const Field& step)> run;
};

void join_step(OfflineRoom& room, const Field& step) {
  set_up_account(room.accounts()[step["join"].text()], step);
  room.join(step["join"].text());
}

void send_step(OfflineRoom& room, const Field& step) {
  const room::Message message = message_named_by(step, "send");
  try {
    value::check_untrusted(message.value.bytes);
  } catch (const BadValue& error) {
    step["message"].fail(fmt::format("no client can send this: {}", error.what()));
  }
  room.send(step["player"].text(), message, step.find("muted") && step["muted"].flag());
}

void mail_step(OfflineRoom& room, const Field& step) {
  room::ReceivedMail mail;
  mail.from = text_under(step, "from");
  mail.message = message_named_by(step, "mail");
  room.receive(std::move(mail));
}

void undelivered_step(OfflineRoom& room, const Field& step) {
  room::Undelivered undelivered;
  undelivered.mail.address = step["to"].text();
  undelivered.mail.message = message_named_by(step, "undelivered");
  room.receive(std::move(undelivered));
}

void wait_step(OfflineRoom& room, const Field& step) {
  const std::int64_t ms =
      step["wait_ms"].integer(1, std::int64_t{content::limits::seconds} * 31'000);
  room.wait(room.machine().origin().tick_length().tick_at(ms));
}

void missing_step(OfflineRoom& room, const Field& step) {
  std::vector<std::string> names;
  for (const Field& name : step.items("missing")) names.push_back(name.text());
  room.set_missing(std::move(names));
}

const std::vector<Action>& step_actions() {
  using Room = OfflineRoom;
  static const std::vector<Action> actions{
      {"join", {"data", "balances"}, join_step},
      {"leave", {}, [](Room& room, const Field& step) { room.leave(step["leave"].text()); }},
      {"disconnect",
       {},
       [](Room& room, const Field& step) { room.disconnect(step["disconnect"].text()); }},
      {"resume", {}, [](Room& room, const Field& step) { room.resume(step["resume"].text()); }},
      {"send", {"player", "message", "muted"}, send_step},
      {"mail", {"message", "from"}, mail_step},
      {"undelivered", {"message", "to"}, undelivered_step},
      {"wait_ms", {}, wait_step},
      {"ticks",
       {},
       [](Room& room, const Field& step) {
         room.wait(step["ticks"].integer(1, content::limits::ticks));
       }},
      {"reload",
       {},
       [](Room& room, const Field& step) {
         if (step["reload"].flag()) room.reload();
       }},
      {"hold_transfers",
       {},
       [](Room& room, const Field& step) { room.hold_transfers(step["hold_transfers"].flag()); }},
      {"missing", {}, missing_step}};
  return actions;
}

/// Returns null if the step only has expectations. Fails if the step has a key that its action does
/// not take.
const Action* action_of(const Field& step) {
  const auto& actions = step_actions();
  const auto found = std::ranges::find_if(
      actions, [&](const Action& action) { return step.find(action.key).has_value(); });
  std::vector<std::string_view> keys{"expect", "repeat", "about"};
  if (found == actions.end()) {
    for (const Action& action : actions) keys.emplace_back(action.key);
  } else {
    keys.emplace_back(found->key);
    keys.insert(keys.end(), found->options.begin(), found->options.end());
  }
  for (const auto& item : step.json().items()) {
    if (std::ranges::count(keys, item.key()) > 0) continue;
    step[item.key()].fail(fmt::format("unknown key; this step can have {}", fmt::join(keys, ", ")));
  }
  return found == actions.end() ? nullptr : &*found;
}

void run_step(OfflineRoom& room, const Field& step) {
  const Action* action = action_of(step);
  int repeats = 1;
  step.read("repeat", repeats, 1, max_repeats);
  try {
    for (int i = 0; action != nullptr && i < repeats; ++i) action->run(room, step);
  } catch (const OfflineRoom::WrongAction& error) {
    step.fail(error.what());
  }
  if (room.machine().tick() == 0) room.wait(1);
}

void simulate(const room::Kind& kind, const room::Scenario& scenario) {
  const Field file(scenario.file);
  file.allow_only({"room", "accounts", "steps"});
  std::vector<nlohmann::json> events;
  OfflineRoom room(kind, scenario_origin(kind, scenario, file["room"]),
                   [&](const nlohmann::ordered_json& event) {
                     events.emplace_back(event);
                     scenario.report(event);
                   });
  if (const auto accounts = file.find("accounts")) {
    for (const auto& item : accounts->json().items()) {
      (*accounts)[item.key()].allow_only({"data", "balances"});
      set_up_account(room.accounts()[item.key()], (*accounts)[item.key()]);
    }
  }
  for (const Field& step : file["steps"].items()) {
    try {
      run_step(room, step);
      check_step(step, std::exchange(events, {}), [&] { return room.describe(); });
    } catch (const std::invalid_argument& error) {
      nlohmann::json shown = step.json();
      if (shown.is_object()) shown.erase("expect");
      throw std::invalid_argument(fmt::format("{}\n  in the step {}", error.what(), shown.dump()));
    }
  }
}

}  // namespace

std::function<void(const room::Scenario&)> simulator_of(const room::Kind& kind) {
  return [kind](const room::Scenario& scenario) { simulate(kind, scenario); };
}

room::Kind with_step_scenarios(room::Kind kind) {
  kind.simulate = [plain = kind](const room::Scenario& scenario) {
    scenario.file.contains("steps") ? simulate(plain, scenario) : plain.simulate(scenario);
  };
  return kind;
}

}  // namespace troupe::script
