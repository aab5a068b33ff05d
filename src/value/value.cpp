#include "value/value.hpp"

#include <nlohmann/json.hpp>

namespace troupe::value {

void check_untrusted(ByteSpan bytes) {
  to_json({copy_of(bytes)});
}

nlohmann::json to_json(const Value& value) {
  if (value.is_nil()) return nullptr;
  auto json = nlohmann::json::from_msgpack(value.bytes, true, false);
  if (json.is_discarded()) throw BadValue("this is not MessagePack");
  return json;
}

Value from_json(const nlohmann::json& json) {
  return json.is_null() ? Value{} : Value{nlohmann::json::to_msgpack(json)};
}

}  // namespace troupe::value
