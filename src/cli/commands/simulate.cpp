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

const room::Kind& scenario_kind(const room::Field& name, const room::Registry& kinds) {
  const room::Kind* kind = kinds.find(name.text());
  if (kind == nullptr) {
    name.fail(
        fmt::format("must be one of {}, not '{}'", fmt::join(kinds.names(), ", "), name.text()));
  }
  if (!kind->simulate) name.fail("this kind has no scenarios");
  return *kind;
}

void run_scenario(const Call& call, const std::string& path, const nlohmann::json& json) {
  const room::Field file(json);
  const room::Kind& kind = scenario_kind(file["room"]["kind"], call.kinds);
  Expectation expectation(file);
  const auto base = content::load_folder(call.get<std::string>("content"), call.kinds.names());
  call.kinds.check(*base.bundle);
  kind.simulate({.file = json,
                 .path = path,
                 .content = std::make_shared<const content::Bundle>(
                     content::with_inline_tables(*base.bundle, json, path)),
                 .report = [&](const nlohmann::ordered_json& event) {
                   std::cout << event.dump() << '\n';
                   expectation.see(event);
                 }});
  if (const auto difference = expectation.first_difference()) file.fail(*difference);
}

int run_simulate(const Call& call) {
  const std::string& path = call.operands.front();
  try {
    run_scenario(call, path, nlohmann::json::parse(read_file(path)));
  } catch (const nlohmann::json::exception& error) {
    throw std::runtime_error(fmt::format("{}: {}", path, error.what()));
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(fmt::format("{}: {}", path, error.what()));
  }
  return 0;
}

}  // namespace

Command simulate_command() {
  return {.name = "simulate",
          .operands = "FILE",
          .summary = "run one room from a scenario file and print its events",
          .min_operands = 1,
          .max_operands = 1,
          .describe_options =
              [](po::options_description_easy_init add) {
                add("content",
                    po::value<std::string>()->default_value((conf_folder() / "content").string()),
                    "the content folder, for the tables that the file does not have");
                add("json", "accepted, though events are always JSON");
              },
          .run = run_simulate,
          .details = "Exits 1 if the events differ from the file's `expect`.\n"};
}

}  // namespace troupe::cli
