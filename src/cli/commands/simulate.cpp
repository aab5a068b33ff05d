#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>
#include <optional>

#include "cli/command.hpp"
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

  void see(const nlohmann::ordered_json& event) {
    if (difference_ || std::ranges::count(kinds_, event["event"].get<std::string>()) == 0) return;
    if (met_ < expected_.size() && agrees(event, expected_[met_].json())) {
      ++met_;
    } else {
      difference_ = describe(event.dump());
    }
  }

  std::optional<std::string> first_difference() const {
    return !difference_ && met_ < expected_.size() ? describe("no more events") : difference_;
  }

 private:
  static bool agrees(const nlohmann::json& event, const nlohmann::json& expected) {
    const auto keys = expected.items();
    return std::all_of(keys.begin(), keys.end(), [&](const auto& key) {
      return event.contains(key.key()) && event[key.key()] == key.value();
    });
  }

  std::string describe(const std::string& actual) const {
    return fmt::format("expect[{}] differs\n  expected: {}\n  but got:  {}", met_,
                       met_ < expected_.size() ? expected_[met_].json().dump() : "no more events",
                       actual);
  }

  std::vector<std::string> kinds_;
  std::vector<room::Field> expected_;
  std::size_t met_ = 0;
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

// A game's tests lie in a folder beside its content.
std::filesystem::path content_for(const Call& call, const std::filesystem::path& path,
                                  const room::Field& file) {
  const auto beside = (absolute(path).parent_path() / "../content").lexically_normal();
  const bool takes_beside =
      call.options["content"].defaulted() && file.find("steps") && is_directory(beside);
  return takes_beside ? beside : std::filesystem::path(call.get<std::string>("content"));
}

void run_scenario(const Call& call, const std::string& path, const nlohmann::json& json) {
  const room::Field file(json);
  const room::Field room = file["room"];
  const auto base = content::load_folder(content_for(call, path, file), call.kinds.names());
  call.kinds.check(*base.bundle);
  const room::Kind& kind = scenario_kind(room, *base.bundle, call.kinds);
  Expectation expectation(file);
  const bool is_quiet = call.get<bool>("quiet");
  const auto report = [&](const nlohmann::ordered_json& event) {
    if (!is_quiet) {
      std::cout << event.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
    }
    expectation.see(event);
  };
  const auto content = std::make_shared<const content::Bundle>(
      content::with_inline_tables(*base.bundle, json, path));
  kind.simulate({.file = json, .path = path, .content = content, .report = report});
  if (const auto difference = expectation.first_difference()) file.fail(*difference);
}

bool passes(const Call& call, const std::string& path) {
  const auto fail = [&](const std::exception& error) {
    std::cerr << fmt::format("troupe: {}: {}\n", path, error.what());
    return false;
  };
  try {
    run_scenario(call, path, nlohmann::json::parse(read_file(path), nullptr, true, true));
    return true;
  } catch (const nlohmann::json::exception& error) {
    return fail(error);
  } catch (const std::invalid_argument& error) {
    return fail(error);
  }
}

int run_simulate(const Call& call) {
  std::size_t passed = 0;
  for (const std::string& path : call.operands) passed += passes(call, path) ? 1 : 0;
  if (call.operands.size() > 1 || call.get<bool>("quiet")) {
    std::cerr << fmt::format("{} of {} scenarios passed\n", passed, call.operands.size());
  }
  return passed == call.operands.size() ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace

Command simulate_command() {
  return {.name = "simulate",
          .operands = "FILE...",
          .summary = "run a room from each scenario file and print its events",
          .min_operands = 1,
          .max_operands = SIZE_MAX,
          .describe_options =
              [](po::options_description_easy_init add) {
                add("content",
                    po::value<std::string>()->default_value((conf_folder() / "content").string()),
                    "the content folder, for the tables that the file does not have");
                add("quiet", po::bool_switch(), "print no events, only what fails");
                add("json", "accepted, though events are always JSON");
              },
          .run = run_simulate,
          .details = "Exits 1 if the events differ from a file's `expect`.\n"};
}

}  // namespace troupe::cli
