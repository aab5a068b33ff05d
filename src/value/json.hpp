#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "value/msgpack.hpp"

namespace troupe::value {

/// Gives the key of a JSON object for the key of a map.
using KeySpelling = std::function<std::string(const Key&)>;

/// A string as it is, and an integer as its digits.
std::string client_key(const Key& key);

/// Reads the rest of the value that begins with `first`, which lies inside `depth` lists and maps.
nlohmann::json read_json(Unpacker& in, const Token& first, int depth, const KeySpelling& spell);

}  // namespace troupe::value
