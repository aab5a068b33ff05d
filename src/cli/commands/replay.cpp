#include <fmt/format.h>

#include <iostream>
#include <set>

#include "cli/admin_options.hpp"
#include "cli/room_names.hpp"
#include "cli/room_summary.hpp"
#include "cli/terminal_text.hpp"
#include "core/crypto.hpp"
#include "core/files.hpp"
#include "room/history.hpp"
#include "script/events.hpp"

namespace troupe::cli {
namespace {

void print_line(const nlohmann::ordered_json& line) {
  std::cout << json_for_terminal(line) << '\n';
}

void print_end(room::Machine& last, const Arguments& args) {
  nlohmann::ordered_json line{
      {"tick", last.tick()}, {"event", "end"}, {"replayed", hash_of(last.save())}};
  if (!args.get<bool>("quiet") && is_scripted(last)) line.update(summary_of(last));
  print_line(line);
}

int replay_history(const room::History& history, const Arguments& args) {
  int compared = 0;
  int differing = 0;
  int unplayable = 0;
  Tick reached = 0;
  std::set<ObjectId> disconnected;
  const room::ReplayObserver observer{
      .after_tick =
          [&](room::Machine& machine) {
            reached = machine.tick();
            if (args.get<bool>("quiet")) return;
            auto events = nlohmann::ordered_json::array();
            machine.simulation().report_events(events);
            std::ranges::for_each(events, print_line);
          },
      .compared =
          [&](const room::Comparison& hashes) {
            ++compared;
            differing += hashes.stored_hash != hashes.replayed_hash ? 1 : 0;
            print_line({{"tick", hashes.tick},
                        {"event", "checkpoint"},
                        {"stored", hashes.stored_hash},
                        {"replayed", hashes.replayed_hash}});
          },
      .under_other_rules =
          [&](room::Machine& machine, const std::string& hash) {
            ++unplayable;
            nlohmann::ordered_json line{
                {"tick", machine.tick()}, {"event", "state"}, {"stored", hash}};
            if (!args.get<bool>("quiet")) line.update(summary_of(machine));
            print_line(line);
          },
      .stepped =
          [&](const room::Machine& machine, auto inputs, const room::TickOutcome& outcome) {
            if (args.get<bool>("quiet") || !is_scripted(machine)) return;
            std::ranges::for_each(script::events_of(machine, inputs, outcome, disconnected),
                                  print_line);
          }};
  try {
    room::Machine last = replay(history, args.kinds, observer);
    if (last.has_same_rules()) print_end(last, args);
  } catch (const std::exception& error) {
    throw std::runtime_error(
        fmt::format("room {} fails after tick {}: {}", history.room, reached, error.what()));
  }
  if (unplayable > 0) {
    std::cerr << fmt::format(
        "room {}: {} stored states are shown, but the ticks after them cannot be played: another "
        "version of the rules wrote them, and these rules would give other results. To play them, "
        "use the release that wrote them\n",
        history.room, unplayable);
  }
  std::cerr << fmt::format("room {}: {} of {} stored states reproduced\n", history.room,
                           compared - differing, compared);
  return differing == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

std::string fetch_history(const Arguments& args) {
  const admin::Client api = connect_as_operator(args);
  const std::string id = open_or_ended_room_id(api, args.get<std::string>("room"));
  return api.call("GET", {"rooms", id, "history"});
}

int run_replay(const Arguments& args) {
  if (args.has("room") == !args.operands.empty())
    throw UsageError("give either a FILE or --room ROOM");
  if (args.has("export") && !args.has("room")) throw UsageError("--export needs --room ROOM");

  const std::string bytes =
      args.has("room") ? fetch_history(args) : read_file(args.operands.front());
  if (args.has("export")) {
    write_file(args.get<std::string>("export"), bytes);
    return EXIT_SUCCESS;
  }
  return replay_history(room::decode_history(bytes_of(bytes)), args);
}

OptionGroups replay_options() {
  return {{"Options",
           {option("room", "ROOM",
                   "Fetch the history of the room with this id or name from the running cluster."),
            option("export", "FILE", "Write the history of --room to FILE, and do not replay it."),
            flag("quiet", "Print only the hashes of the states."),
            flag("json", "Print JSON, which this command always does.")}},
          connection_options()};
}

}  // namespace

Command replay_command() {
  return {
      .name = "replay",
      .operands = {"[FILE]"},
      .summary = "Replay a room's recent history, or export it.",
      .details =
          "Give either --room, or a FILE that --export has written. Each event is printed as a "
          "line of JSON. The command exits with 1 if a replayed state differs from the stored one.",
      .options = replay_options,
      .run = run_replay};
}

}  // namespace troupe::cli
