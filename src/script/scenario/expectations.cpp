#include "script/scenario/expectations.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "troupe/reason.hpp"

namespace troupe::script {
namespace {

std::string brief_text(const nlohmann::json& value) {
  constexpr std::size_t longest = 400;
  const std::string text = value.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
  return text.size() > longest ? text.substr(0, longest) + "..." : text;
}

// A list's entries count from 1, as in Lua, and "#" is the number of entries.
nlohmann::json entry_of(const nlohmann::json& table, const std::string& key) {
  if (table.contains(key)) return table[key];
  if (key == "#") return table.size();
  std::size_t place = 0;
  const bool is_number =
      std::from_chars(key.data(), key.data() + key.size(), place).ptr == key.data() + key.size();
  const bool is_listed = table.is_array() && is_number && place >= 1 && place <= table.size();
  return is_listed ? table[place - 1] : nlohmann::json();
}

// Floats match to within a millionth, so that a scenario need not give a sum to its last digit.
bool is_same_scalar(const nlohmann::json& expected, const nlohmann::json& actual) {
  if (!expected.is_number() || !actual.is_number_float()) return expected == actual;
  return std::abs(expected.get<double>() - actual.get<double>()) <= 1e-6;
}

void expect_match(const room::Field& field, const nlohmann::json& actual) {
  const nlohmann::json& expected = field.json();
  const auto differ = [&] {
    field.fail(fmt::format("expected {}, but got {}", brief_text(expected), brief_text(actual)));
  };
  if (!expected.is_structured()) {
    if (!is_same_scalar(expected, actual)) differ();
    return;
  }
  // Lua does not tell an empty list from an empty map, so {} and [] match both.
  if (!actual.is_structured() || (expected.empty() && !actual.empty())) differ();
  if (expected.empty()) return;
  if (expected.is_object()) {
    for (const auto& item : expected.items()) {
      expect_match(field[item.key()], entry_of(actual, item.key()));
    }
    return;
  }
  if (!actual.is_array() || actual.size() != expected.size()) differ();
  for (std::size_t index = 0; const room::Field& item : field.items()) {
    expect_match(item, actual[index++]);
  }
}

/// Summarises a step's events, under the keys that `expect` uses.
nlohmann::json summary_of(const std::vector<nlohmann::json>& events) {
  static const std::map<std::string, std::string> lists{
      {"message", "messages"}, {"tell", "tells"},         {"mail", "mail"},
      {"open", "opens"},       {"transfer", "transfers"}, {"leave", "leaves"}};
  nlohmann::json summary{{"payments", nlohmann::json::object()}};
  for (const char* key : {"answer", "result", "score"}) summary[key] = nullptr;
  for (const auto& [event, list] : lists) summary[list] = nlohmann::json::array();
  for (nlohmann::json event : events) {
    const std::string name = event["event"];
    event.erase("event");
    event.erase("tick");
    if (lists.contains(name)) summary[lists.at(name)].push_back(event);
    if (name == "send" || name == "call" || name == "answer") summary["answer"] = event["answer"];
    if (name == "finish") summary.update({{"result", event["result"]}, {"score", event["score"]}});
    if (name != "payment") continue;
    for (const auto& [item, amount] : event["items"].items()) {
      nlohmann::json& paid = summary["payments"][event["who"].get<std::string>()][item];
      paid = amount.get<std::int64_t>() + (paid.is_null() ? 0 : paid.get<std::int64_t>());
    }
  }
  return summary;
}

std::vector<std::string> texts_in(const std::vector<nlohmann::json>& events, const char* name,
                                  const char* key) {
  std::vector<std::string> texts;
  for (const nlohmann::json& event : events) {
    if (event["event"] == name) texts.push_back(event[key]);
  }
  return texts;
}

void check_errors(const room::Field& step, const std::optional<room::Field>& expected,
                  const std::vector<std::string>& errors) {
  if (expected && errors.empty()) expected->fail("the script had no error");
  for (const std::string& error : errors) {
    if (!expected) step.fail(error);
    if (error.find(expected->text()) != std::string::npos) continue;
    expected->fail(fmt::format("expected {}, but got: {}", expected->json().dump(), error));
  }
}

void check_refusals(const room::Field& step, const std::optional<room::Field>& expected,
                    const std::vector<std::string>& refusals) {
  if (expected && refusals.empty()) expect_match(*expected, nullptr);
  for (const std::string& refusal : refusals) {
    if (expected) {
      expect_match(*expected, refusal);
    } else if (refusal != reason::script_error) {  // check_errors() has accepted its error.
      step.fail(fmt::format("was refused with \"{}\"", refusal));
    }
  }
}

}  // namespace

void check_step(const room::Field& step, const std::vector<nlohmann::json>& events,
                const std::function<nlohmann::json()>& describe_room) {
  const nlohmann::json nothing = nlohmann::json::object();
  const room::Field expect = step.find("expect").value_or(room::Field(nothing));
  expect.allow_only({"answer", "refusal", "error", "state", "views", "secret", "players", "locked",
                     "data", "balances", "messages", "tells", "mail", "opens", "transfers",
                     "leaves", "payments", "result", "score"});
  check_errors(step, expect.find("error"), texts_in(events, "error", "text"));
  check_refusals(step, expect.find("refusal"), texts_in(events, "refusal", "reason"));
  if (expect.json().empty()) return;
  nlohmann::json actual = summary_of(events);
  actual.update(describe_room());
  for (const auto& item : expect.json().items()) {
    const std::string& key = item.key();
    if (key != "about" && key != "error" && key != "refusal")
      expect_match(expect[key], actual[key]);
  }
}

}  // namespace troupe::script
