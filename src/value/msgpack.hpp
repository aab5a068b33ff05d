#pragma once

#include <cstring>
#include <optional>
#include <string_view>
#include <variant>

#include "troupe/value.hpp"

/// The part of MessagePack that values use, one token at a time.
namespace troupe::value {

/// A key of a map. Integers sort first, and then strings by their bytes.
using Key = std::variant<std::int64_t, std::string_view>;

/// The integer that is written exactly so in decimal digits, if there is one.
std::optional<std::int64_t> integer_spelled(std::string_view text);

constexpr bool is_safe(std::int64_t number) {
  return number >= -max_safe_integer && number <= max_safe_integer;
}

/// The safe integer that equals `number`, if there is one.
std::optional<std::int64_t> whole_number(double number);

/// Writes each token in its shortest form.
class Packer {
 public:
  static constexpr std::size_t size_of_integer(std::int64_t number) {
    if (number >= -32 && number < 128) return 1;
    if (number >= INT8_MIN && number <= UINT8_MAX) return 2;
    if (number >= INT16_MIN && number <= UINT16_MAX) return 3;
    return number >= INT32_MIN && number <= UINT32_MAX ? 5 : 9;
  }

  static constexpr std::size_t size_of_string(std::size_t length) {
    if (length < 32) return 1 + length;
    if (length <= UINT8_MAX) return 2 + length;
    return length + (length <= UINT16_MAX ? 3 : 5);
  }

  static std::size_t size_of_real(double number);

  void nil() { *extend(1) = 0xc0; }
  void boolean(bool truth) { *extend(1) = truth ? 0xc3 : 0xc2; }

  void integer(std::int64_t number) {
    if (number < -32 || number >= 128) return long_integer(number);
    *extend(1) = static_cast<std::uint8_t>(number);
  }

  /// In 32 bits if that loses nothing.
  void real(double number);

  void string(std::string_view text) {
    if (text.size() >= 32) return long_string(text);
    std::uint8_t* out = extend(1 + text.size());
    *out = static_cast<std::uint8_t>(0xa0 | text.size());
    for (const char letter : text) *++out = static_cast<std::uint8_t>(letter);
  }

  void key(const Key& key);

  /// `count` values must follow a list, and `count` keys, each with its value, a map.
  void list(std::size_t count);
  void map(std::size_t count);

  void raw(ByteSpan bytes);

  /// Adds bytes for the caller to fill. It may write `spare` more, which do not count.
  std::uint8_t* extend(std::size_t count, std::size_t spare = 0) {
    if (size_ + count + spare > buffer_.size()) grow(count + spare);
    size_ += count;
    return buffer_.data() + size_ - count;
  }

  std::uint8_t* data() { return buffer_.data(); }
  std::size_t size() const { return size_; }
  ByteSpan bytes() const { return {buffer_.data(), size_}; }

  /// Keeps the memory.
  void clear() { size_ = 0; }

 private:
  void grow(std::size_t count);
  void tagged(std::uint8_t tag, std::uint64_t number, std::size_t width);
  void long_integer(std::int64_t number);
  void long_string(std::string_view text);

  Bytes buffer_;
  std::size_t size_ = 0;
};

struct Token {
  enum class Type : std::uint8_t { nil, boolean, integer, real, string, list, map };

  Type type = Type::nil;
  std::int64_t integer = 0;  ///< Also 0 or 1 for a boolean, and the count of a list or a map.
  double real = 0;
  std::string_view text;

  bool is_table() const { return type == Type::list || type == Type::map; }
};

/// Reads bytes that may be a stranger's. Its calls throw BadValue.
class Unpacker {
 public:
  explicit Unpacker(ByteSpan bytes) : rest_(bytes) {}

  /// The count of a list or a map is never more than the bytes that are left.
  Token next();

  /// The same for a value inside `depth` lists and maps. It refuses to go past max_depth.
  Token next_at(int depth);

  Key next_key();

  ByteSpan rest() const { return rest_; }
  void expect_end() const;

 private:
  ByteSpan take(std::size_t count);
  std::uint64_t take_number(std::size_t width);
  Token table(Token::Type type, std::uint64_t count) const;
  Token long_token(std::uint8_t tag);

  ByteSpan rest_;
};

}  // namespace troupe::value
