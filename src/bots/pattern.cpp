#include "bots/pattern.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/split.hpp>
#include <charconv>
#include <cmath>
#include <utility>
#include <vector>

namespace troupe::bots {
namespace {

using nlohmann::json;
using Filled = std::optional<json>;
using Context = Pattern::Context;
using FillPart = std::function<Filled(const Context&)>;

[[noreturn]] void refuse_argument(const std::string& name, const char* expected,
                                  const json& argument) {
  throw std::invalid_argument(
      fmt::format("'{}' takes {}, not {}", name, expected, argument.dump()));
}

bool is_safe_number(const json& number) {
  return number.is_number() &&
         std::abs(number.get<double>()) <= static_cast<double>(value::max_safe_integer);
}

FillPart random_number(const json& range) {
  if (!range.is_array() || range.size() != 2 || !is_safe_number(range[0]) ||
      !is_safe_number(range[1]) || range[0] > range[1]) {
    refuse_argument("$between", "[least, most]", range);
  }
  if (range[0].is_number_integer() && range[1].is_number_integer()) {
    const auto least = range[0].get<std::int64_t>();
    const std::uint64_t count = range[1].get<std::int64_t>() - least + 1;
    return [=](const Context& context) -> Filled {
      return json(least + static_cast<std::int64_t>(context.random.next() % count));
    };
  }
  return [least = range[0].get<double>(), most = range[1].get<double>()](const Context& context) {
    const double share = std::ldexp(static_cast<double>(context.random.next() >> 11), -53);
    return Filled(std::in_place, least + (most - least) * share);
  };
}

const json* entry_of(const json& table, const std::string& key) {
  if (table.is_object()) return table.contains(key) ? &table[key] : nullptr;
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(key.data(), key.data() + key.size(), index);
  const bool is_index = end == key.data() + key.size() && index >= 1 && index <= table.size();
  return is_index ? &table[index - 1] : nullptr;
}

Filled follow_path(const json& root, const std::vector<std::string>& path, const Context& context) {
  const json* at = &root;
  for (const std::string& step : path) {
    if (!at->is_structured() || at->empty()) return std::nullopt;
    if (step == "*" || step == "#") {
      const std::uint32_t index = context.random.below(at->size());
      const auto entry = std::next(at->begin(), index);
      if (step == "#") return at->is_object() ? json(entry.key()) : json(index + 1);
      at = &*entry;
    } else {
      at = entry_of(*at, step == "$me" ? context.account : step);
      if (at == nullptr) return std::nullopt;
    }
  }
  return Filled(std::in_place, *at);
}

FillPart value_at_path(const std::string& name, const json& argument) {
  if (!argument.is_string()) refuse_argument(name, "a path such as \"hand.*\"", argument);
  std::vector<std::string> path;
  boost::split(path, argument.get<std::string>(), [](char c) { return c == '.'; });
  for (const std::string& step : path) {
    if (step.empty() || (step == "#" && &step != &path.back())) {
      refuse_argument(name, "a path with no empty step, and with # only at its end", argument);
    }
  }
  return [path, is_view = name == "$view"](const Context& context) {
    return follow_path(is_view ? context.mirror.view() : context.mirror.state(), path, context);
  };
}

/// `parts` has one function for each entry of `shape`, in the same order.
FillPart table_of(const json& shape, std::vector<FillPart> parts) {
  return [shape, parts = std::move(parts)](const Context& context) -> Filled {
    Filled table(std::in_place, shape);
    auto part = parts.begin();
    for (json& entry : *table) {
      Filled filled = (*part++)(context);
      if (!filled) return std::nullopt;
      entry = *std::move(filled);
    }
    return table;
  };
}

}  // namespace

Pattern::Pattern(const nlohmann::json& json) : fill_(compile(json, 0)) {}

Pattern::Fill Pattern::compile(const nlohmann::json& json, int depth) {
  if (!json.is_structured()) return [json](const Context&) { return Filled(std::in_place, json); };
  if (depth >= value::max_depth) {
    throw std::invalid_argument(fmt::format("a value can be {} deep at most", value::max_depth));
  }
  if (json.is_object() && json.size() == 1 && json.begin().key().starts_with('$')) {
    return compile_variable(json.begin().key(), json.front(), depth);
  }
  nlohmann::json shape = json;
  std::vector<Fill> parts;
  for (auto& entry : shape) parts.push_back(compile(std::exchange(entry, nullptr), depth + 1));
  return table_of(shape, std::move(parts));
}

Pattern::Fill Pattern::compile_variable(const std::string& name, const nlohmann::json& argument,
                                        int depth) {
  if (name == "$between") return random_number(argument);
  if (name == "$view" || name == "$state") {
    (name == "$view" ? needs_.view : needs_.state) = true;
    return value_at_path(name, argument);
  }
  if (name == "$count") {
    if (!argument.is_number_integer() || !is_safe_number(argument)) {
      refuse_argument(name, "a whole number", argument);
    }
    return [first = argument.get<std::int64_t>()](const Context& context) {
      return Filled(std::in_place, first + context.count);
    };
  }
  if (name != "$one_of") {
    throw std::invalid_argument(
        fmt::format("'{}' is none of $between, $one_of, $count, $view and $state", name));
  }
  if (!argument.is_array() || argument.empty()) refuse_argument(name, "a list of values", argument);
  std::vector<Fill> choices;
  for (const auto& choice : argument) choices.push_back(compile(choice, depth + 1));
  return [choices](const Context& context) {
    return choices[context.random.below(choices.size())](context);
  };
}

}  // namespace troupe::bots
