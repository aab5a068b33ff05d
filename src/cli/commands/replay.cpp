#include <fmt/format.h>

#include <iostream>

#include "cli/admin_options.hpp"
#include "cli/room_summary.hpp"
#include "core/files.hpp"
#include "room/history.hpp"
#include "script/events.hpp"

namespace troupe::cli {
namespace {

void print_line(const nlohmann::ordered_json& line) {
  std::cout << line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
}

void print_end(room::Machine& last, const Call& call) {
  nlohmann::ordered_json line{
      {"tick", last.tick()}, {"event", "end"}, {"replayed", hash_of(last.save())}};
  if (!call.get<bool>("quiet") && is_scripted(last)) line.update(summary_of(last));
  print_line(line);
}

int replay_history(const room::History& history, const Call& call) {
  int compared = 0;
  int differing = 0;
  int unplayable = 0;
  Tick reached = 0;
  const room::ReplayObserver observer{
      .after_tick =
          [&](room::Machine& machine) {
            reached = machine.tick();
            if (call.get<bool>("quiet")) return;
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
            if (!call.get<bool>("quiet")) line.update(summary_of(machine));
            print_line(line);
          },
      .stepped =
          [&](const room::Machine& machine, auto inputs, const room::TickOutcome& outcome) {
            if (call.get<bool>("quiet") || !is_scripted(machine)) return;
            std::ranges::for_each(script::events_of(machine, inputs, outcome), print_line);
          }};
  try {
    room::Machine last = replay(history, call.kinds, observer);
    if (last.has_same_rules()) print_end(last, call);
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

int run_replay(const Call& call) {
  if (call.has("room") == !call.operands.empty())
    throw WrongCall("give either a FILE or --room ID");
  if (call.has("export") && !call.has("room")) throw WrongCall("--export needs --room ID");

  const std::string bytes =
      call.has("room")
          ? connect_as_operator(call).call(
                "GET", {"rooms", std::to_string(call.get<std::int64_t>("room")), "history"})
          : read_file(call.operands.front());
  if (call.has("export")) {
    write_file(call.get<std::string>("export"), bytes);
    return EXIT_SUCCESS;
  }
  return replay_history(room::decode_history(bytes_of(bytes)), call);
}

void describe_replay_options(po::options_description_easy_init add) {
  add("room", po::value<std::int64_t>(), "take this room's history from the running cluster");
  add("export", po::value<std::string>(), "write that history to this file, and do not replay it");
  add("quiet", po::bool_switch(), "print only the state hashes");
  describe_admin_options(add);
}

}  // namespace

Command replay_command() {
  return {
      .name = "replay",
      .operands = "[FILE]",
      .summary = "Export a room's recent history, or play it again offline",
      .max_operands = 1,
      .describe_options = describe_replay_options,
      .run = run_replay,
      .details =
          "Prints each event as a line of JSON. Exits 1 if a state differs from the stored one.\n"};
}

}  // namespace troupe::cli
