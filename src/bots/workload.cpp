#include "bots/workload.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "core/files.hpp"

namespace troupe::bots {
namespace {

constexpr double max_seconds = 1e6;

/// Reads one JSON object of the file. It remembers the keys that were read, to find unknown ones.
class ObjectReader {
 public:
  ObjectReader(const nlohmann::json& object, std::string place)
      : object_(object), place_(std::move(place)) {
    if (!object.is_object()) fail("expected an object");
  }

  [[noreturn]] void fail(const std::string& fault) const {
    throw std::invalid_argument(fmt::format("{}: {}", place_, fault));
  }

  template <class Value>
  std::optional<Value> get(const std::string& key) {
    known_.insert(key);
    if (!object_.contains(key)) return std::nullopt;
    try {
      return object_[key].get<Value>();
    } catch (const nlohmann::json::exception&) {
      fail(fmt::format("'{}' cannot be {}", key, object_[key].dump()));
    }
  }

  template <class Value>
  Value require(const std::string& key) {
    auto value = get<Value>(key);
    if (!value) fail(fmt::format("'{}' is missing", key));
    return *std::move(value);
  }

  std::optional<double> number(const std::string& key, double least, double most) {
    const auto value = get<double>(key);
    if (value && (*value < least || *value > most)) {
      fail(fmt::format("'{}' must be from {} to {}, not {}", key, least, most, *value));
    }
    return value;
  }

  template <class Item>
  std::vector<Item> list(const std::string& key, Item (*read)(ObjectReader&)) {
    std::vector<Item> items;
    for (const auto& object : require<std::vector<nlohmann::json>>(key)) {
      ObjectReader fields(object, fmt::format("{}: {}[{}]", place_, key, items.size()));
      items.push_back(read(fields));
      fields.refuse_unknown_keys();
    }
    return items;
  }

  void refuse_unknown_keys() const {
    for (const auto& [key, value] : object_.items()) {
      if (known_.contains(key)) continue;
      fail(fmt::format("unknown key '{}'; the keys here are {}", key, fmt::join(known_, ", ")));
    }
  }

 private:
  const nlohmann::json& object_;
  std::string place_;
  std::set<std::string> known_;
};

Action::Type read_type(ObjectReader& fields) {
  using enum Action::Type;
  const std::map<std::string, Action::Type> types{
      {"move", move}, {"travel", travel}, {"cast", cast}, {"deploy", deploy},
      {"chat", chat}, {"send", send},     {"call", call}};
  const auto name = fields.require<std::string>("do");
  if (!types.contains(name)) {
    fields.fail(
        fmt::format("'do' must be move, travel, cast, deploy, chat, send or call, not '{}'", name));
  }
  return types.at(name);
}

Pattern read_pattern(ObjectReader& fields, const std::string& key) {
  const nlohmann::json json = fields.get<nlohmann::json>(key).value_or(nullptr);
  try {
    return Pattern(json);
  } catch (const std::invalid_argument& error) {
    fields.fail(fmt::format("in '{}', {}", key, error.what()));
  }
}

void read_message(ObjectReader& fields, Action& action) {
  if (action.type == Action::Type::call) {
    action.service = fields.require<std::string>("service");
    action.key = read_pattern(fields, "key");
    action.label += ' ' + action.service;
  }
  action.name = fields.require<std::string>("name");
  action.value = read_pattern(fields, "value");
  action.label += ' ' + action.name;
}

Action read_action(ObjectReader& fields) {
  Action action;
  action.type = read_type(fields);
  action.label = fields.require<std::string>("do");
  action.period = from_seconds(1 / fields.number("per_second", 0.001, 60).value_or(1));
  action.times = fields.number("times", 1, 1e6);
  if (action.type == Action::Type::cast) {
    action.skills = fields.get<std::vector<std::uint32_t>>("skills").value_or(action.skills);
    action.range = fields.number("range", 0, 1000).value_or(action.range);
  } else if (action.type == Action::Type::deploy) {
    if (const auto at = fields.get<std::array<int, 2>>("at")) action.at = {(*at)[0], (*at)[1]};
  } else if (action.type == Action::Type::chat) {
    action.text = fields.require<std::string>("text");
  } else if (action.type == Action::Type::send || action.type == Action::Type::call) {
    read_message(fields, action);
  }
  return action;
}

Group read_group(ObjectReader& fields) {
  Group group{.blueprint = fields.require<std::string>("blueprint")};
  group.weight = static_cast<int>(fields.number("weight", 1, 1e4).value_or(1));
  group.players_per_room = static_cast<int>(fields.number("players_per_room", 1, 1e6).value_or(0));
  if (const auto visit_length = fields.number("stay_seconds", 0, max_seconds))
    group.visit_length = from_seconds(*visit_length);
  group.log_in_again = fields.get<bool>("log_in_again").value_or(false);
  group.actions = fields.list("actions", read_action);
  for (Action& action : group.actions) action.label = group.blueprint + ": " + action.label;
  return group;
}

std::set<std::string> workloads_in(const std::filesystem::path& folder) {
  std::set<std::string> names;
  std::error_code no_folder;
  for (const auto& file : std::filesystem::directory_iterator(folder, no_folder)) {
    names.insert(file.path().stem());
  }
  return names;
}

}  // namespace

Workload::GroupSlot Workload::slot_of(int player) const {
  int total = 0;
  for (const Group& group : groups) total += group.weight;
  int offset = player % total;
  std::size_t index = 0;
  while (offset >= groups[index].weight) offset -= groups[index++].weight;
  return {index, player / total * groups[index].weight + offset};
}

Workload parse_workload(const std::string& name, const std::string& json) {
  nlohmann::json root;
  try {
    root = nlohmann::json::parse(json, nullptr, true, /*ignore_comments=*/true);
  } catch (const nlohmann::json::exception& error) {
    throw std::invalid_argument(fmt::format("{}: {}", name, error.what()));
  }
  ObjectReader fields(root, name);
  Workload workload{.name = name};
  workload.seconds = fields.number("seconds", 0, max_seconds).value_or(workload.seconds);
  workload.groups = fields.list("groups", read_group);
  fields.refuse_unknown_keys();
  if (workload.groups.empty()) fields.fail("'groups' is empty");
  return workload;
}

Workload load_workload(const std::string& name_or_path, const std::filesystem::path& built_in) {
  const std::set<std::string> names = workloads_in(built_in);
  if (names.contains(name_or_path)) {
    return parse_workload(name_or_path, read_file(built_in / (name_or_path + ".jsonc")));
  }
  if (!std::filesystem::exists(name_or_path)) {
    throw std::invalid_argument(fmt::format("the workload '{}' is no file, and none of {}",
                                            name_or_path, fmt::join(names, ", ")));
  }
  return parse_workload(name_or_path, read_file(name_or_path));
}

}  // namespace troupe::bots
