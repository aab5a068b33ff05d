#include <fmt/chrono.h>
#include <fmt/format.h>

#include <iostream>
#include <iterator>

#include "cli/admin_options.hpp"
#include "cli/text_table.hpp"
#include "content/load.hpp"
#include "core/files.hpp"

namespace troupe::cli {
namespace {

using Answer = nlohmann::ordered_json;

/// One use of an action: `words` are the operands after its name.
struct Use {
  const Call& call;
  const admin::Client& api;
  std::span<const std::string> words;
};

std::string fields_as_text(const Answer& answer) {
  std::string text;
  for (const auto& [key, value] : answer.items())
    text += fmt::format("{}: {}\n", key, plain_text(value));
  return text;
}

struct Action {
  std::string_view name;
  std::vector<std::string_view> operands;  ///< One in brackets may be left out.
  std::string_view summary;
  Answer (*run)(const Use&);
  std::string (*as_text)(const Answer&) = fields_as_text;
};

Answer all_rooms(const Use& use) {
  Answer rooms = Answer::array();
  for (bool has_more = true; has_more;) {
    const std::string after = rooms.empty() ? "0" : rooms.back()["id"].dump();
    Answer page = use.api.get({"rooms"}, {{"after", after}, {"limit", "10000"}});
    rooms.insert(rooms.end(), page["rooms"].begin(), page["rooms"].end());
    has_more = page["more"];
  }
  return {{"rooms", std::move(rooms)}};
}

/// A game's value stays the JSON text that the node wrote, and is printed as it is.
Answer read_value(const Use& use, const admin::Client::Path& path) {
  return use.api.call("GET", path, {{"pretty", "1"}});
}

/// The second operand is a file of JSON, or "-" for the standard input.
Answer replace_value(const Use& use, const admin::Client::Path& path) {
  std::string text = use.words[1] == "-" ? std::string(std::istreambuf_iterator<char>(std::cin), {})
                                         : read_file(use.words[1]);
  return Answer::parse(use.api.call("PUT", path, {}, std::move(text)));
}

/// The first operand is a room's id, or a name that only one room has.
std::string room_id(const Use& use) {
  const std::string& word = use.words[0];
  if (word.find_first_not_of("0123456789") == std::string::npos) return word;
  std::vector<std::string> ids;
  for (const Answer listed = all_rooms(use); const Answer& room : listed["rooms"]) {
    if (room["name"] == word) ids.push_back(room["id"].dump());
  }
  if (ids.size() == 1) return ids.front();
  throw std::runtime_error(fmt::format(
      "{} rooms are called '{}'; `troupe admin rooms` lists the ids", ids.size(), word));
}

Answer reload(const Use& use) {
  if (use.words.empty()) return use.api.post({"reload"});
  const Bytes archive = content::load_folder(use.words[0], {}).archive;
  return use.api.post({"reload"}, {}, std::string(text_of(archive)));
}

std::string reload_as_text(const Answer& answer) {
  std::string text =
      fields_as_text({{"content", answer["content"]}, {"changed", answer["changed"]}});
  if (answer["unchanged_count"] > 0) {
    text += fmt::format("\nRooms that it could not change in full: {}\n",
                        answer["unchanged_count"].dump()) +
            text_table(answer["unchanged_rooms"], {"id", "name", "reason"});
  }
  return text;
}

Answer sanction(const Use& use) {
  admin::Client::Query terms;
  if (use.call.has("minutes"))
    terms.emplace_back("minutes", std::to_string(use.call.number("minutes", 1, INT_MAX)));
  if (use.call.has("reason")) terms.emplace_back("reason", use.call.get<std::string>("reason"));
  return use.api.post({"players", use.words[0], use.call.operands.front()}, terms);
}

void spell_time(Answer& time) {
  if (time.is_number())
    time = fmt::format("{:%FT%TZ}", fmt::gmtime(time.get<std::time_t>() / 1000));
}

std::string log_as_text(const Answer& answer) {
  Answer actions = answer["actions"];
  for (Answer& action : actions) spell_time(action["at"]);
  return text_table(actions, {"at", "from", "status", "action"});
}

Answer page_of_services(const Use& use) {
  admin::Client::Query query{{"awake", use.call.get<bool>("awake") ? "1" : "0"}};
  if (!use.words.empty()) query.emplace_back("search", use.words[0]);
  if (use.call.has("after")) query.emplace_back("after", use.call.get<std::string>("after"));
  if (use.call.has("limit"))
    query.emplace_back("limit", std::to_string(use.call.number("limit", 1, 10'000)));
  return use.api.get({"services"}, query);
}

/// A failure can have a player's text in it, so it is quoted.
Answer spelled_service(Answer service) {
  spell_time(service["next_timer"]);
  if (service["failure"].is_string()) service["failure"] = service["failure"].dump();
  return service;
}

std::string services_as_text(const Answer& page) {
  Answer services = Answer::array();
  for (const Answer& service : page["services"]) services.push_back(spelled_service(service));
  return text_table(services,
                    {"address", "awake", "node", "bytes", "waiting", "next_timer", "failure"}) +
         fmt::format("\nServices in all: {}. Awake: {}.{}\n", page["total"].dump(),
                     page["awake"].dump(),
                     page["more"] ? " For more, give the last address as --after." : "");
}

std::string mail_as_text(const Answer& answer) {
  return text_table(answer["inboxes"], {"items", "bytes", "oldest_ms", "address"}) +
         fmt::format("\nItems in all: {}.\n", answer["items"].dump());
}

std::string status_as_text(const Answer& status) {
  std::string text = text_table(status["nodes"], {"name", "host", "port", "pid", "role", "state",
                                                  "sessions", "rooms", "players", "load_us"});
  if (status["rooms_without_node"] > 0) {
    text += fmt::format("\n{} rooms wait for a node\n", status["rooms_without_node"].dump());
  }
  if (!status["failed_rooms"].empty()) {
    text += "\nFailed rooms:\n" + text_table(status["failed_rooms"], {"id", "name", "failure"});
  }
  return text;
}

std::string rooms_as_text(const Answer& answer) {
  return text_table(answer["rooms"], {"id", "kind", "node", "epoch", "tick", "players", "capacity",
                                      "load_us", "name"});
}

/// What a game's scripts keep and send.
std::vector<Action> game_actions() {
  return {{"room-state",
           {"ROOM"},
           "print a scripted room's state, secret and views",
           [](const Use& use) { return read_value(use, {"rooms", room_id(use), "state"}); }},
          {"player-data",
           {"NAME"},
           "print a player's data",
           [](const Use& use) { return read_value(use, {"players", use.words[0], "data"}); }},
          {"set-player-data",
           {"NAME", "FILE"},
           "replace it with the JSON in FILE, or - for stdin",
           [](const Use& use) { return replace_value(use, {"players", use.words[0], "data"}); }},
          {"services",
           {"[TEXT]"},
           "list services, or those with TEXT in their address",
           page_of_services,
           services_as_text},
          {"service",
           {"ADDRESS"},
           "show one, with its next timer",
           [](const Use& use) { return use.api.get({"services", use.words[0]}); },
           [](const Answer& service) { return fields_as_text(spelled_service(service)); }},
          {"service-state",
           {"ADDRESS"},
           "print its state and secret",
           [](const Use& use) { return read_value(use, {"services", use.words[0], "state"}); }},
          {"set-service-state",
           {"ADDRESS", "FILE"},
           "replace them with the JSON in FILE, or - for stdin",
           [](const Use& use) { return replace_value(use, {"services", use.words[0], "state"}); }},
          {"mail",
           {},
           "list the inboxes in which mail or calls wait",
           [](const Use& use) { return use.api.get({"mail"}); },
           mail_as_text}};
}

std::vector<Action> cluster_actions() {
  return {
      {"status",
       {},
       "list the live nodes",
       [](const Use& use) { return use.api.get({"status"}); },
       status_as_text},
      {"rooms", {}, "list the rooms", all_rooms, rooms_as_text},
      {"player",
       {"NAME"},
       "show a player's profile and whereabouts",
       [](const Use& use) { return use.api.get({"players", use.words[0]}); }},
      {"move",
       {"ROOM", "NODE"},
       "move a running room, by id or name, to a node",
       [](const Use& use) {
         return use.api.post({"rooms", room_id(use), "move"}, {{"node", use.words[1]}});
       }},
      {"close",
       {"ROOM"},
       "close a room, and tell its players",
       [](const Use& use) { return use.api.post({"rooms", room_id(use), "close"}); }},
      {"kick",
       {"NAME"},
       "end a player's login and its stay in its room",
       [](const Use& use) { return use.api.post({"players", use.words[0], "kick"}); }},
      {"ban", {"NAME"}, "kick a player and refuse its logins, for --minutes or for good", sanction},
      {"unban", {"NAME"}, "end a ban", sanction},
      {"mute", {"NAME"}, "refuse a player's chat, for --minutes or for good", sanction},
      {"unmute", {"NAME"}, "end a mute", sanction},
      {"announce",
       {"TEXT"},
       "send a line to every player",
       [](const Use& use) { return use.api.post({"announce"}, {}, use.words[0]); }},
      {"log",
       {},
       "list what operators have done lately",
       [](const Use& use) { return use.api.get({"log"}); },
       log_as_text},
      {"drain",
       {"NODE"},
       "hand a node's rooms and clients to the others",
       [](const Use& use) { return use.api.post({"nodes", use.words[0], "drain"}); }},
      {"undrain",
       {"NODE"},
       "let a drained node take rooms and clients again",
       [](const Use& use) { return use.api.post({"nodes", use.words[0], "undrain"}); }},
      {"reload",
       {"[DIR]"},
       "check and switch to the content in DIR, or in the node's --content",
       reload,
       reload_as_text}};
}

std::vector<Action> admin_actions() {
  std::vector<Action> actions = cluster_actions();
  std::ranges::move(game_actions(), std::back_inserter(actions));
  return actions;
}

std::string usage_of(const Action& action) {
  return fmt::format("{} {}", action.name, fmt::join(action.operands, " "));
}

void describe_action_options(po::options_description_easy_init add) {
  describe_admin_options(add);
  add("minutes", po::value<int>(), "how long a ban or a mute lasts");
  add("reason", po::value<std::string>(), "what a banned player is told");
  add("awake", po::bool_switch(), "list only the services that are awake");
  add("after", po::value<std::string>(), "list the services after this address");
  add("limit", po::value<int>(), "list so many services (default: 100)");
}

int run_admin(const Call& call) {
  const std::vector<Action> actions = admin_actions();
  const auto action = std::ranges::find(actions, call.operands.front(), &Action::name);
  if (action == actions.end()) {
    throw WrongCall(fmt::format("unknown action '{}'; `troupe admin --help` lists them",
                                call.operands.front()));
  }
  const auto words = std::span(call.operands).subspan(1);
  const auto required =
      std::ranges::count_if(action->operands, [](auto name) { return !name.starts_with('['); });
  if (std::ssize(words) < required || words.size() > action->operands.size()) {
    throw WrongCall("usage: troupe admin " + usage_of(*action));
  }
  const Answer answer = action->run({call, connect_as_operator(call), words});
  if (answer.is_string()) {
    std::cout << answer.get_ref<const std::string&>() << '\n';
  } else {
    std::cout << (call.get<bool>("json") ? answer.dump(2) + '\n' : action->as_text(answer));
  }
  return EXIT_SUCCESS;
}

}  // namespace

Command admin_command() {
  std::string details = "\nactions:\n";
  for (const Action& action : admin_actions()) {
    details += fmt::format("  {:<32}{}\n", usage_of(action), action.summary);
  }
  return {.name = "admin",
          .operands = "ACTION [OPERAND...]",
          .summary = "Operate a running cluster",
          .min_operands = 1,
          .max_operands = SIZE_MAX,
          .describe_options = describe_action_options,
          .run = run_admin,
          .details = details};
}

}  // namespace troupe::cli
