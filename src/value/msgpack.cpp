#include "value/msgpack.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

namespace troupe::value {

std::optional<std::int64_t> parse_exact_integer(std::string_view text) {
  std::int64_t number = 0;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), number);
  if (result.ec != std::errc{} || std::to_string(number) != text) return std::nullopt;
  return number;
}

std::optional<std::int64_t> whole_number(double number) {
  if (!(std::abs(number) <= static_cast<double>(max_safe_integer))) return std::nullopt;
  const auto whole = static_cast<std::int64_t>(number);
  if (static_cast<double>(whole) != number) return std::nullopt;
  return whole;
}

std::size_t Packer::size_of_real(double number) {
  const bool is_in_range = std::abs(number) <= std::numeric_limits<float>::max();
  return is_in_range && static_cast<double>(static_cast<float>(number)) == number ? 5 : 9;
}

void Packer::real(double number) {
  if (size_of_real(number) == 9) return tagged(0xcb, std::bit_cast<std::uint64_t>(number), 8);
  tagged(0xca, std::bit_cast<std::uint32_t>(static_cast<float>(number)), 4);
}

void Packer::key(const Key& key) {
  if (const auto* number = std::get_if<std::int64_t>(&key)) return integer(*number);
  string(std::get<std::string_view>(key));
}

void Packer::list(std::size_t count) {
  if (count < 16) return tagged(0x90 | count, 0, 0);
  if (count <= UINT16_MAX) return tagged(0xdc, count, 2);
  tagged(0xdd, count, 4);
}

void Packer::map(std::size_t count) {
  if (count < 16) return tagged(0x80 | count, 0, 0);
  if (count <= UINT16_MAX) return tagged(0xde, count, 2);
  tagged(0xdf, count, 4);
}

void Packer::raw(ByteSpan bytes) {
  std::copy_n(bytes.data(), bytes.size(), extend(bytes.size()));
}

void Packer::grow(std::size_t count) {
  buffer_.resize(std::max({size_ + count, 2 * buffer_.size(), std::size_t{64}}));
}

void Packer::tagged(std::uint8_t tag, std::uint64_t number, std::size_t width) {
  std::uint8_t* out = extend(1 + width);
  out[0] = tag;
  for (std::size_t i = width; i > 0; --i, number >>= 8) out[i] = static_cast<std::uint8_t>(number);
}

void Packer::long_integer(std::int64_t number) {
  const std::size_t width = size_of_integer(number) - 1;
  const int first_tag = number < 0 ? 0xd0 : 0xcc;
  tagged(first_tag + std::countr_zero(width), static_cast<std::uint64_t>(number), width);
}

void Packer::long_string(std::string_view text) {
  const std::size_t width = size_of_string(text.size()) - text.size() - 1;
  tagged(0xd9 + std::countr_zero(width), text.size(), width);
  raw(bytes_of(text));
}

Token Unpacker::next() {
  using enum Token::Type;
  const std::uint8_t tag = take(1)[0];
  if (tag < 0x80 || tag >= 0xe0) return {.type = integer, .integer = static_cast<std::int8_t>(tag)};
  if (tag < 0x90) return table(map, tag & 0x0f);
  if (tag < 0xa0) return table(list, tag & 0x0f);
  if (tag < 0xc0) return {.type = string, .text = text_of(take(tag & 0x1f))};
  return long_token(tag);
}

Token Unpacker::long_token(std::uint8_t tag) {
  using enum Token::Type;
  switch (tag) {
    case 0xc0:
      return {};
    case 0xc2:
    case 0xc3:
      return {.type = boolean, .integer = tag & 1};
    case 0xca:
      return {.type = real,
              .real = std::bit_cast<float>(static_cast<std::uint32_t>(take_number(4)))};
    case 0xcb:
      return {.type = real, .real = std::bit_cast<double>(take_number(8))};
    case 0xcc:
    case 0xcd:
    case 0xce:
    case 0xcf: {
      const auto number = static_cast<std::int64_t>(take_number(1U << (tag - 0xcc)));
      if (number < 0) throw BadValue("an integer is too large");
      return {.type = integer, .integer = number};
    }
    case 0xd0:
    case 0xd1:
    case 0xd2:
    case 0xd3: {
      const std::size_t width = 1U << (tag - 0xd0);
      const std::size_t spare_bits = 64 - 8 * width;
      const auto high = static_cast<std::int64_t>(take_number(width) << spare_bits);
      return {.type = integer, .integer = high >> spare_bits};
    }
    case 0xd9:
    case 0xda:
    case 0xdb:
      return {.type = string, .text = text_of(take(take_number(1U << (tag - 0xd9))))};
    case 0xdc:
    case 0xdd:
      return table(list, take_number(2U << (tag - 0xdc)));
    case 0xde:
    case 0xdf:
      return table(map, take_number(2U << (tag - 0xde)));
    default:
      throw BadValue("a value holds only booleans, numbers, strings, lists and maps");
  }
}

Token Unpacker::next_at(int depth) {
  const Token token = next();
  if (token.is_table() && depth >= max_depth) {
    throw BadValue("the value is more than " + std::to_string(max_depth) + " deep");
  }
  return token;
}

Key Unpacker::next_key() {
  const Token token = next();
  if (token.type == Token::Type::integer) return token.integer;
  if (token.type == Token::Type::string) return token.text;
  throw BadValue("a key is neither a string nor an integer");
}

void Unpacker::expect_end() const {
  if (!rest_.empty()) throw BadValue("more bytes follow the value");
}

ByteSpan Unpacker::take(std::size_t count) {
  if (count > rest_.size()) throw BadValue("the value is cut short");
  const ByteSpan taken = rest_.first(count);
  rest_ = rest_.subspan(count);
  return taken;
}

std::uint64_t Unpacker::take_number(std::size_t width) {
  std::uint64_t number = 0;
  for (const std::uint8_t byte : take(width)) number = number << 8 | byte;
  return number;
}

Token Unpacker::table(Token::Type type, std::uint64_t count) const {
  if (count > rest_.size()) throw BadValue("the value is cut short");
  return {.type = type, .integer = static_cast<std::int64_t>(count)};
}

}  // namespace troupe::value
