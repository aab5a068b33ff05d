#include <fmt/format.h>

#include <climits>
#include <iostream>
#include <iterator>

#include "cli/admin_options.hpp"
#include "cli/admin_text.hpp"
#include "cli/room_names.hpp"
#include "cli/terminal_text.hpp"
#include "content/load.hpp"
#include "core/files.hpp"

namespace troupe::cli {
namespace {

/// What an action works with.
struct ActionContext {
  const std::string& operand(std::size_t index) const { return args.operands.at(index); }

  const Arguments& args;
  const admin::Client& api;
};

using SendRequest = std::function<ApiReply(const ActionContext&)>;
using FormatReply = std::string (*)(const ApiReply&);

/// Makes an action's `run`, which connects to a node, sends a request and prints the reply.
std::function<int(const Arguments&)> request(const SendRequest& send,
                                             FormatReply as_text = fields_as_text) {
  return [=](const Arguments& args) {
    const ApiReply reply = send({args, connect_as_operator(args)});
    if (reply.is_string()) {
      std::cout << escape_for_terminal(reply.get_ref<const std::string&>()) << '\n';
    } else if (args.get<bool>("json")) {
      std::cout << json_for_terminal(reply, 2) << '\n';
    } else {
      std::cout << as_text(reply);
    }
    return EXIT_SUCCESS;
  };
}

ApiReply open_rooms(const ActionContext& context) {
  return {{"rooms", list_open_rooms(context.api)}};
}

ApiReply ended_rooms(const ActionContext& context) {
  return {{"rooms", list_ended_rooms(context.api)}};
}

/// The API's path of the node, room, player or service that the first operand names.
admin::Client::Path operand_path(const ActionContext& context, const std::string& collection,
                                 const char* last_segment = nullptr) {
  const std::string& name = context.operand(0);
  admin::Client::Path path{collection,
                           collection == "rooms" ? open_room_id(context.api, name) : name};
  if (last_segment != nullptr) path.emplace_back(last_segment);
  return path;
}

SendRequest get_one(const char* collection) {
  return [=](const ActionContext& context) {
    return context.api.get(operand_path(context, collection));
  };
}

SendRequest get_all(const char* collection) {
  return [=](const ActionContext& context) { return context.api.get({collection}); };
}

SendRequest post(const char* collection, const char* verb) {
  return [=](const ActionContext& context) {
    return context.api.post(operand_path(context, collection, verb));
  };
}

/// The reply is a string with the node's JSON text. Parsing that here could change a game's value.
SendRequest get_value(const char* collection, const char* value) {
  return [=](const ActionContext& context) -> ApiReply {
    return context.api.call("GET", operand_path(context, collection, value), {{"pretty", "1"}});
  };
}

/// The second operand is a JSON file, or "-" for the standard input.
SendRequest put_value(const char* collection, const char* value) {
  return [=](const ActionContext& context) {
    const std::string& file = context.operand(1);
    std::string text =
        file == "-" ? std::string(std::istreambuf_iterator<char>(std::cin), {}) : read_file(file);
    return ApiReply::parse(
        context.api.call("PUT", operand_path(context, collection, value), {}, std::move(text)));
  };
}

/// For a ban or a mute.
SendRequest post_sanction(const char* verb) {
  return [=](const ActionContext& context) {
    const Arguments& args = context.args;
    admin::Client::Query terms;
    if (args.has("minutes"))
      terms.emplace_back("minutes", std::to_string(args.number("minutes", 1, INT_MAX)));
    if (args.has("reason")) terms.emplace_back("reason", args.get<std::string>("reason"));
    return context.api.post(operand_path(context, "players", verb), terms);
  };
}

ApiReply move_room(const ActionContext& context) {
  return context.api.post(operand_path(context, "rooms", "move"), {{"node", context.operand(1)}});
}

ApiReply announce(const ActionContext& context) {
  return context.api.post({"announce"}, {}, context.operand(0));
}

ApiReply reload(const ActionContext& context) {
  if (context.args.operands.empty()) return context.api.post({"reload"});
  const Bytes archive = content::load_folder(context.operand(0), {}).archive;
  return context.api.post({"reload"}, {}, std::string(text_of(archive)));
}

/// The parameters that every list takes: the text to search for, and which page is wanted.
admin::Client::Query page_query(const Arguments& args) {
  admin::Client::Query query;
  if (!args.operands.empty()) query.emplace_back("search", args.operands.front());
  if (args.has("limit"))
    query.emplace_back("limit", std::to_string(args.number("limit", 1, 10'000)));
  for (const char* name : {"after", "before"}) {
    if (args.has(name)) query.emplace_back(name, args.get<std::string>(name));
  }
  return query;
}

ApiReply page_of_services(const ActionContext& context) {
  admin::Client::Query query = page_query(context.args);
  query.emplace_back("awake", context.args.get<bool>("awake") ? "1" : "0");
  return context.api.get({"services"}, query);
}

ApiReply page_of_players(const ActionContext& context) {
  const Arguments& args = context.args;
  admin::Client::Query query = page_query(args);
  if (args.has("state")) query.emplace_back("state", args.get<std::string>("state"));
  if (args.has("room"))
    query.emplace_back("room", open_room_id(context.api, args.get<std::string>("room")));
  return context.api.get({"players"}, query);
}

ApiReply page_of_log(const ActionContext& context) {
  admin::Client::Query query = page_query(context.args);
  query.emplace_back("source", context.args.get<std::string>("source"));
  return context.api.get({"log"}, query);
}

Option page_size_option() {
  return option<int>("limit", "COUNT", "The most rows to list, up to 10000.", "100");
}

OptionGroups player_list_options() {
  return {{"Options",
           {option("state", "STATE", "Which players to list: `online`, `banned`, `muted` or `any`.",
                   "`any` with TEXT or --room, and otherwise `online`"),
            option("room", "ROOM", "List only the players in the room with this id or name."),
            option("after", "NAME", "List the page that follows the player with this name."),
            page_size_option()}}};
}

OptionGroups service_list_options() {
  return {{"Options",
           {flag("awake", "List only the services that are awake."),
            option("after", "ADDRESS", "List the page that follows the service with this address."),
            page_size_option()}}};
}

OptionGroups log_options() {
  return {{"Options",
           {option_with_default<std::string>(
                "source", "SOURCE",
                "Which entries to list: those of `operators`, of the `cluster`, or `all`.", "all"),
            option("before", "ID", "List only entries that are older than the one with this id."),
            page_size_option()}}};
}

OptionGroups ban_options() {
  return {{"Options",
           {option<int>("minutes", "MINUTES", "How long the ban lasts.", "until `unban`"),
            option("reason", "TEXT", "Why the player is banned. The player is told this.")}}};
}

OptionGroups mute_options() {
  return {{"Options",
           {option<int>("minutes", "MINUTES", "How long the mute lasts.", "until `unmute`"),
            option("reason", "TEXT", "Why the player is muted. Only operators see this.")}}};
}

constexpr const char* room_operand_details =
    "ROOM is a room's id, or a name that only one room has.";
constexpr const char* file_operand_details =
    "FILE holds JSON. Give - to read the standard input. This overwrites whatever the game has "
    "changed since you read it.";

void add_cluster_actions(std::vector<Command>& actions) {
  actions.push_back(
      {.name = "status",
       .summary = "List the nodes, and say what is wrong.",
       .details =
           "This also shows the nodes that have died lately, and the rooms that have failed.",
       .run = request(get_all("status"), status_as_text)});
  actions.push_back(
      {.name = "log",
       .operands = {"[TEXT]"},
       .summary = "List what operators have done and what has happened.",
       .details =
           "The newest entry comes first. With TEXT, only the entries that contain it are listed.",
       .options = log_options,
       .run = request(page_of_log, log_as_text)});
  actions.push_back({.name = "drain",
                     .operands = {"NODE"},
                     .summary = "Hand a node's rooms and clients to the other nodes.",
                     .details = "The command returns once the node is empty. It is refused if no "
                                "other node can take over.",
                     .run = request(post("nodes", "drain"))});
  actions.push_back({.name = "undrain",
                     .operands = {"NODE"},
                     .summary = "Let a drained node take rooms and clients again.",
                     .run = request(post("nodes", "undrain"))});
  actions.push_back({.name = "dismiss",
                     .operands = {"NODE"},
                     .summary = "Remove the notice of a node's death from the status.",
                     .run = request(post("nodes", "dismiss"))});
  actions.push_back({.name = "reload",
                     .operands = {"[DIR]"},
                     .summary = "Check new content, and switch the cluster to it.",
                     .details = "DIR is a content folder on this host. Without it, the node that "
                                "answers reads its own content folder again.",
                     .run = request(reload, reload_as_text)});
}

void add_room_actions(std::vector<Command>& actions) {
  actions.push_back(
      {.name = "rooms", .summary = "List the rooms.", .run = request(open_rooms, rooms_as_text)});
  actions.push_back({.name = "ended-rooms",
                     .summary = "List the rooms that have ended and can still be replayed.",
                     .run = request(ended_rooms, ended_rooms_as_text)});
  actions.push_back({.name = "room-state",
                     .operands = {"ROOM"},
                     .summary = "Print a scripted room's state, secret and views as JSON.",
                     .details = room_operand_details,
                     .run = request(get_value("rooms", "state"))});
  actions.push_back({.name = "move",
                     .operands = {"ROOM", "NODE"},
                     .summary = "Move a running room to another node.",
                     .details = room_operand_details,
                     .run = request(move_room)});
  actions.push_back({.name = "close",
                     .operands = {"ROOM"},
                     .summary = "Close a room, and tell its players.",
                     .details = room_operand_details,
                     .run = request(post("rooms", "close"))});
}

void add_player_actions(std::vector<Command>& actions) {
  actions.push_back(
      {.name = "players",
       .operands = {"[TEXT]"},
       .summary = "List the players who are online, or search for players.",
       .details = "A search finds TEXT in names and display names, in any letter case.",
       .options = player_list_options,
       .run = request(page_of_players, players_as_text)});
  actions.push_back({.name = "player",
                     .operands = {"NAME"},
                     .summary = "Show a player's profile, and where the player is.",
                     .run = request(get_one("players"), player_as_text)});
  actions.push_back({.name = "player-data",
                     .operands = {"NAME"},
                     .summary = "Print the data that scripts keep for a player, as JSON.",
                     .run = request(get_value("players", "data"))});
  actions.push_back({.name = "set-player-data",
                     .operands = {"NAME", "FILE"},
                     .summary = "Replace the data that scripts keep for a player.",
                     .details = file_operand_details,
                     .run = request(put_value("players", "data"))});
  actions.push_back({.name = "kick",
                     .operands = {"NAME"},
                     .summary = "Log a player out, and take the player out of its room.",
                     .run = request(post("players", "kick"))});
  actions.push_back({.name = "ban",
                     .operands = {"NAME"},
                     .summary = "Kick a player, and refuse its logins.",
                     .options = ban_options,
                     .run = request(post_sanction("ban"))});
  actions.push_back({.name = "unban",
                     .operands = {"NAME"},
                     .summary = "End a player's ban.",
                     .run = request(post_sanction("unban"))});
  actions.push_back({.name = "mute",
                     .operands = {"NAME"},
                     .summary = "Refuse a player's chat.",
                     .options = mute_options,
                     .run = request(post_sanction("mute"))});
  actions.push_back({.name = "unmute",
                     .operands = {"NAME"},
                     .summary = "End a player's mute.",
                     .run = request(post_sanction("unmute"))});
  actions.push_back({.name = "announce",
                     .operands = {"TEXT"},
                     .summary = "Send a line of text to every player.",
                     .run = request(announce)});
}

void add_service_actions(std::vector<Command>& actions) {
  actions.push_back({.name = "services",
                     .operands = {"[TEXT]"},
                     .summary = "List the services, or those with TEXT in their address.",
                     .options = service_list_options,
                     .run = request(page_of_services, services_as_text)});
  actions.push_back({.name = "service",
                     .operands = {"ADDRESS"},
                     .summary = "Show one service, with the time of its next timer.",
                     .run = request(get_one("services"), service_as_text)});
  actions.push_back({.name = "service-state",
                     .operands = {"ADDRESS"},
                     .summary = "Print a service's state and secret as JSON.",
                     .run = request(get_value("services", "state"))});
  actions.push_back({.name = "set-service-state",
                     .operands = {"ADDRESS", "FILE"},
                     .summary = "Replace a service's state, its secret or both.",
                     .details = file_operand_details,
                     .run = request(put_value("services", "state"))});
  actions.push_back({.name = "mail",
                     .summary = "List the inboxes in which mail or calls are waiting.",
                     .run = request(get_all("mail"), mail_as_text)});
}

OptionGroups admin_options() {
  return {connection_options(), {"Output", {flag("json", "Print the result as JSON.")}}};
}

}  // namespace

Command admin_command() {
  Command command{.name = "admin",
                  .operands = {"ACTION", "[OPERAND...]"},
                  .summary = "Operate a running cluster.",
                  .details =
                      "`troupe admin ACTION --help` describes an action and its own options. An "
                      "action that changes something returns once the change has taken effect.",
                  .options = admin_options};
  add_cluster_actions(command.actions);
  add_room_actions(command.actions);
  add_player_actions(command.actions);
  add_service_actions(command.actions);
  return command;
}

}  // namespace troupe::cli
