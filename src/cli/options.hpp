#pragma once

#include <fmt/format.h>

#include <boost/make_shared.hpp>
#include <boost/program_options.hpp>
#include <string>
#include <utility>
#include <vector>

/// How commands declare their options. Each option's `help` is one or more full sentences.
namespace troupe::cli {

namespace po = boost::program_options;

struct Option {
  boost::shared_ptr<po::option_description> description;  ///< Its name, its type and its help.
  std::string value_name;    ///< Such as FILE or SECONDS. It is empty for a flag.
  std::string default_text;  ///< What the help shows as the default. It is empty for a flag.
};

/// Options that the help lists under one heading.
struct OptionGroup {
  std::string heading;
  std::vector<Option> options;
};

using OptionGroups = std::vector<OptionGroup>;

/// An option without a value. Read it as a bool.
inline Option flag(const char* name, const char* help) {
  return {boost::make_shared<po::option_description>(name, po::bool_switch(), help)};
}

/// An option that has no value unless it is given. `default_text` says what applies then. If
/// `Value` is a vector, the option can be repeated.
template <class Value = std::string>
Option option(const char* name, const char* value_name, const char* help,
              const char* default_text = "none") {
  return {boost::make_shared<po::option_description>(name, po::value<Value>(), help), value_name,
          default_text};
}

/// An option that always has a value. The help shows `default_text`, or else the default itself.
template <class Value>
Option option_with_default(const char* name, const char* value_name, const char* help,
                           const Value& default_value, std::string default_text = {}) {
  if (default_text.empty()) default_text = fmt::format("{}", default_value);
  const auto* const semantic = po::value<Value>()->default_value(default_value, default_text);
  return {boost::make_shared<po::option_description>(name, semantic, help), value_name,
          std::move(default_text)};
}

}  // namespace troupe::cli
