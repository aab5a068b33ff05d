#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>
#include <optional>

#include "cli/command.hpp"
#include "cli/folders.hpp"
#include "cli/terminal_text.hpp"
#include "content/load.hpp"
#include "core/files.hpp"
#include "room/field.hpp"

namespace troupe::cli {
namespace {

/// Compares events, as they come, with a scenario's `check` and `expect`.
class Expectation {
 public:
  explicit Expectation(const room::Field& file) {
    if (!file.find("check") && !file.find("expect")) return;
    for (const room::Field& kind : file["check"].items()) kinds_.push_back(kind.text());
    expected_ = file["expect"].items();
    for (const room::Field& event : expected_) {
      if (!event.json().is_object()) event.fail("must be an object");
    }
  }

  void add_event(const nlohmann::ordered_json& event) {
    if (difference_ || std::ranges::count(kinds_, event["event"].get<std::string>()) == 0) return;
    if (matched_ < expected_.size() && matches(event, expected_[matched_].json())) {
      ++matched_;
    } else {
      difference_ = describe(event.dump());
    }
  }

  std::optional<std::string> first_difference() const {
    return !difference_ && matched_ < expected_.size() ? describe("no more events") : difference_;
  }

 private:
  static bool matches(const nlohmann::json& event, const nlohmann::json& expected) {
    const auto keys = expected.items();
    return std::all_of(keys.begin(), keys.end(), [&](const auto& key) {
      return event.contains(key.key()) && event[key.key()] == key.value();
    });
  }

  std::string describe(const std::string& actual) const {
    return fmt::format(
        "expect[{}] differs\n  expected: {}\n  but got:  {}", matched_,
        matched_ < expected_.size() ? expected_[matched_].json().dump() : "no more events", actual);
  }

  std::vector<std::string> kinds_;
  std::vector<room::Field> expected_;
  std::size_t matched_ = 0;
  std::optional<std::string> difference_;
};

const room::Kind& scenario_kind(const room::Field& room, const content::Bundle& content,
                                const room::Registry& kinds) {
  const bool names_kind = room.find("kind") || !room.find("blueprint");
  const room::Field name = room[names_kind ? "kind" : "blueprint"];
  const auto row = content.blueprints.find(name.text());
  if (!names_kind && row == content.blueprints.end()) {
    name.fail(fmt::format("the content has no room '{}'; --content names its folder", name.text()));
  }
  const room::Kind* kind = kinds.find(names_kind ? name.text() : row->second.kind);
  if (kind == nullptr) {
    name.fail(
        fmt::format("must be one of {}, not '{}'", fmt::join(kinds.names(), ", "), name.text()));
  }
  if (!kind->simulate) name.fail("this kind has no scenarios");
  return *kind;
}

// A scripted game keeps its scenarios in a folder beside its content, so that content is their
// default.
std::filesystem::path content_for(const Arguments& args, const std::filesystem::path& path,
                                  const room::Field& file) {
  const auto beside = (absolute(path).parent_path() / "../content").lexically_normal();
  const bool uses_sibling_content =
      args.options["content"].defaulted() && file.find("steps") && is_directory(beside);
  return uses_sibling_content ? beside : std::filesystem::path(args.get<std::string>("content"));
}

void run_scenario(const Arguments& args, const std::string& path, const nlohmann::json& json) {
  const room::Field file(json);
  const room::Field room = file["room"];
  const auto base = content::load_folder(content_for(args, path, file), args.kinds.names());
  args.kinds.check(*base.bundle);
  const room::Kind& kind = scenario_kind(room, *base.bundle, args.kinds);
  Expectation expectation(file);
  const bool is_quiet = args.get<bool>("quiet");
  const auto report = [&](const nlohmann::ordered_json& event) {
    if (!is_quiet) {
      std::cout << json_for_terminal(event) << '\n';
    }
    expectation.add_event(event);
  };
  const auto content = std::make_shared<const content::Bundle>(
      content::with_inline_tables(*base.bundle, json, path));
  kind.simulate({.file = json, .path = path, .content = content, .report = report});
  if (const auto difference = expectation.first_difference()) file.fail(*difference);
}

bool passes(const Arguments& args, const std::string& path) {
  const auto fail = [&](const std::exception& error) {
    std::cerr << fmt::format("troupe: {}: {}\n", path, escape_for_terminal(error.what()));
    return false;
  };
  try {
    run_scenario(args, path, nlohmann::json::parse(read_file(path), nullptr, true, true));
    return true;
  } catch (const nlohmann::json::exception& error) {
    return fail(error);
  } catch (const std::invalid_argument& error) {
    return fail(error);
  }
}

int run_simulate(const Arguments& args) {
  std::size_t passed = 0;
  for (const std::string& path : args.operands) passed += passes(args, path) ? 1 : 0;
  if (args.operands.size() > 1 || args.get<bool>("quiet")) {
    std::cerr << fmt::format("{} of {} scenarios passed\n", passed, args.operands.size());
  }
  return passed == args.operands.size() ? EXIT_SUCCESS : EXIT_FAILURE;
}

OptionGroups simulate_options() {
  return {{"Options",
           {option_with_default<std::string>(
                "content", "DIR",
                "The content folder, for the tables that a scenario does not have itself.",
                conf_folder() / "content",
                "../content from a scenario with `steps`, if it exists, or else the sample game"),
            flag("quiet", "Print no events, only what fails."),
            flag("json", "Print JSON, which this command always does.")}}};
}

}  // namespace

Command simulate_command() {
  return {.name = "simulate",
          .operands = {"FILE..."},
          .summary = "Run a room from each scenario file, and print its events.",
          .details =
              "This needs no running node. Each event is printed as a line of JSON. The command "
              "exits with 1 if the events differ from a file's `expect`.",
          .options = simulate_options,
          .run = run_simulate};
}

}  // namespace troupe::cli
