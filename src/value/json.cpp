#include "value/json.hpp"

#include <boost/algorithm/hex.hpp>
#include <cmath>
#include <forward_list>
#include <map>
#include <nlohmann/json.hpp>

#include "core/crypto.hpp"
#include "value/utf8.hpp"

namespace troupe::value {
namespace {

// A value that JSON cannot express is written as an object with one of these two keys. A key that
// it cannot express is written like "[hex ff00]".
constexpr const char* float_tag = "[float]";
constexpr const char* hex_tag = "[hex]";
constexpr std::string_view hex_key_start = "[hex ";

std::string from_hex(std::string_view digits) {
  std::string bytes;
  try {
    boost::algorithm::unhex(digits.begin(), digits.end(), std::back_inserter(bytes));
  } catch (const boost::algorithm::hex_decode_error&) {
    throw BadValue("[hex] takes pairs of hexadecimal digits");
  }
  return bytes;
}

std::string bracketed_key(const Key& key) {
  const auto* text = std::get_if<std::string_view>(&key);
  if (text == nullptr) return "[" + client_key(key) + "]";
  if (!is_utf8(*text)) return std::string(hex_key_start) + hex_of(bytes_of(*text)) + "]";
  return (text->starts_with('[') ? "[" : "") + std::string(*text);
}

/// Reverses bracketed_key(). The result may point into a string that this adds to `decoded`.
Key unbracketed_key(std::string_view text, std::forward_list<std::string>& decoded) {
  if (text.starts_with("[[")) return text.substr(1);
  if (!text.starts_with('[') || !text.ends_with(']')) return text;
  if (const auto number = parse_exact_integer(text.substr(1, text.size() - 2))) return *number;
  if (!text.starts_with(hex_key_start)) return text;
  text.remove_suffix(1);
  return decoded.emplace_front(from_hex(text.substr(hex_key_start.size())));
}

/// Returns null if JSON can express the token directly.
nlohmann::json tagged(const Token& token) {
  if (token.type == Token::Type::string && !is_utf8(token.text)) {
    return {{hex_tag, hex_of(bytes_of(token.text))}};
  }
  if (token.type != Token::Type::real || std::isfinite(token.real)) return nullptr;
  if (std::isnan(token.real)) return {{float_tag, "nan"}};
  return {{float_tag, token.real > 0 ? "inf" : "-inf"}};
}

/// Returns false if the object is an ordinary one.
bool pack_tagged(const nlohmann::json& object, Packer& out) {
  if (object.size() != 1 || !object.front().is_string()) return false;
  const auto& text = object.front().get_ref<const std::string&>();
  if (object.contains(hex_tag)) {
    out.string(from_hex(text));
    return true;
  }
  if (!object.contains(float_tag)) return false;
  if (text != "inf" && text != "-inf" && text != "nan") {
    throw BadValue("[float] takes inf, -inf or nan");
  }
  out.real(std::stod(text));
  return true;
}

/// How keys are written, and whether values that JSON cannot express get tags.
struct Style {
  const KeySpelling& spell;
  bool has_tags = false;
};

nlohmann::json read_styled(Unpacker& in, const Token& first, int depth, const Style& style);

nlohmann::json whole_json(ByteSpan bytes, const Style& style) {
  if (bytes.empty()) return nullptr;
  Unpacker in(bytes);
  nlohmann::json json = read_styled(in, in.next(), 0, style);
  in.expect_end();
  return json;
}

void pack_json(const nlohmann::json& json, int depth, Packer& out);

void pack_json_object(const nlohmann::json& json, int depth, Packer& out) {
  std::forward_list<std::string> decoded;
  std::map<Key, const nlohmann::json*> sorted;
  for (const auto& [text, item] : json.get_ref<const nlohmann::json::object_t&>()) {
    expect_utf8(text);
    if (!sorted.emplace(unbracketed_key(text, decoded), &item).second)
      throw BadValue("a key is repeated");
  }
  out.map(sorted.size());
  for (const auto& [key, item] : sorted) {
    out.key(key);
    pack_json(*item, depth + 1, out);
  }
}

void pack_json(const nlohmann::json& json, int depth, Packer& out) {
  using Type = nlohmann::json::value_t;
  if (json.is_object() && pack_tagged(json, out)) return;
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

nlohmann::json read_styled(Unpacker& in, const Token& first, int depth, const Style& style) {
  if (style.has_tags) {
    if (nlohmann::json tag = tagged(first); !tag.is_null()) return tag;
  }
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
    nlohmann::json& slot = is_list ? table.emplace_back() : table[style.spell(in.next_key())];
    slot = read_styled(in, in.next_at(depth + 1), depth + 1, style);
  }
  return table;
}

}  // namespace

std::string client_key(const Key& key) {
  if (const auto* number = std::get_if<std::int64_t>(&key)) return std::to_string(*number);
  expect_utf8(std::get<std::string_view>(key));
  return std::string(std::get<std::string_view>(key));
}

nlohmann::json read_json(Unpacker& in, const Token& first, int depth, const KeySpelling& spell) {
  return read_styled(in, first, depth, {spell});
}

nlohmann::json to_json(const Value& value) {
  return whole_json(value.bytes, {bracketed_key, true});
}

nlohmann::json to_client_json(ByteSpan bytes) {
  return whole_json(bytes, {client_key});
}

Value from_json(const nlohmann::json& json) {
  if (json.is_null()) return {};
  Packer out;
  pack_json(json, 0, out);
  return {copy_of(out.bytes())};
}

}  // namespace troupe::value
