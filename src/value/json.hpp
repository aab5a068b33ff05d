#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "value/msgpack.hpp"

namespace troupe::value {

/// Converts the key of a map to the key of a JSON object.
using KeySpelling = std::function<std::string(const Key&)>;

/// The key that a client sees: a string is unchanged, and an integer becomes its digits.
std::string client_key(const Key& key);

/// Reads the rest of the value whose first token is `first`. The value is nested `depth` deep.
nlohmann::json read_json(Unpacker& in, const Token& first, int depth, const KeySpelling& spell);

}  // namespace troupe::value
