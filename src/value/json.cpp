#include "value/json.hpp"

#include <map>
#include <nlohmann/json.hpp>

#include "value/utf8.hpp"

namespace troupe::value {
namespace {

std::string bracketed_key(const Key& key) {
  const std::string text = client_key(key);
  if (std::holds_alternative<std::int64_t>(key)) return "[" + text + "]";
  return text.starts_with('[') ? "[" + text : text;
}

Key unbracketed_key(std::string_view text) {
  if (text.starts_with("[[")) return text.substr(1);
  if (text.starts_with('[') && text.ends_with(']')) {
    if (const auto number = integer_spelled(text.substr(1, text.size() - 2))) return *number;
  }
  return text;
}

nlohmann::json whole_json(ByteSpan bytes, const KeySpelling& spell) {
  if (bytes.empty()) return nullptr;
  Unpacker in(bytes);
  nlohmann::json json = read_json(in, in.next(), 0, spell);
  in.expect_end();
  return json;
}

void pack_json(const nlohmann::json& json, int depth, Packer& out);

void pack_json_object(const nlohmann::json& json, int depth, Packer& out) {
  std::map<Key, const nlohmann::json*> sorted;
  for (const auto& [text, item] : json.get_ref<const nlohmann::json::object_t&>()) {
    expect_utf8(text);
    if (!sorted.emplace(unbracketed_key(text), &item).second) throw BadValue("a key is repeated");
  }
  out.map(sorted.size());
  for (const auto& [key, item] : sorted) {
    out.key(key);
    pack_json(*item, depth + 1, out);
  }
}

void pack_json(const nlohmann::json& json, int depth, Packer& out) {
  using Type = nlohmann::json::value_t;
  if (json.is_structured() && depth >= max_depth) {
    throw BadValue("the value is more than " + std::to_string(max_depth) + " deep");
  }
  switch (json.type()) {
    case Type::null:
      return out.nil();
    case Type::boolean:
      return out.boolean(json.get<bool>());
    case Type::number_unsigned:
      if (json.get<std::uint64_t>() > INT64_MAX) throw BadValue("an integer is too large");
      [[fallthrough]];
    case Type::number_integer:
      return out.integer(json.get<std::int64_t>());
    case Type::number_float:
      return out.real(json.get<double>());
    case Type::string:
      expect_utf8(json.get_ref<const std::string&>());
      return out.string(json.get_ref<const std::string&>());
    case Type::array:
      out.list(json.size());
      for (const auto& item : json) pack_json(item, depth + 1, out);
      return;
    case Type::object:
      return pack_json_object(json, depth, out);
    default:
      throw BadValue("this is not JSON");
  }
}

}  // namespace

std::string client_key(const Key& key) {
  if (const auto* number = std::get_if<std::int64_t>(&key)) return std::to_string(*number);
  expect_utf8(std::get<std::string_view>(key));
  return std::string(std::get<std::string_view>(key));
}

nlohmann::json read_json(Unpacker& in, const Token& first, int depth, const KeySpelling& spell) {
  switch (first.type) {
    case Token::Type::nil:
      return nullptr;
    case Token::Type::boolean:
      return first.integer != 0;
    case Token::Type::integer:
      return first.integer;
    case Token::Type::real:
      return first.real;
    case Token::Type::string:
      expect_utf8(first.text);
      return first.text;
    case Token::Type::list:
    case Token::Type::map:
      break;
  }
  const bool is_list = first.type == Token::Type::list;
  auto table = is_list ? nlohmann::json::array() : nlohmann::json::object();
  for (std::int64_t i = 0; i < first.integer; ++i) {
    nlohmann::json& slot = is_list ? table.emplace_back() : table[spell(in.next_key())];
    slot = read_json(in, in.next_at(depth + 1), depth + 1, spell);
  }
  return table;
}

nlohmann::json to_json(const Value& value) {
  return whole_json(value.bytes, bracketed_key);
}

nlohmann::json to_client_json(ByteSpan bytes) {
  return whole_json(bytes, client_key);
}

Value from_json(const nlohmann::json& json) {
  if (json.is_null()) return {};
  Packer out;
  pack_json(json, 0, out);
  return {copy_of(out.bytes())};
}

}  // namespace troupe::value
