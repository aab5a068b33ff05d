#pragma once

#include <cstring>
#include <optional>
#include <string_view>
#include <variant>

#include "troupe/value.hpp"

/// Writes and reads the subset of MessagePack that a Value uses, one token at a time.
namespace troupe::value {

/// A key of a map. Integers sort first, and then strings by their bytes.
using Key = std::variant<std::int64_t, std::string_view>;

/// Parses an integer, but only in its usual decimal form. So "7" gives 7, and "07" gives nothing.
std::optional<std::int64_t> parse_exact_integer(std::string_view text);

/// Whether JavaScript can hold the integer exactly.
constexpr bool is_safe(std::int64_t number) {
  return number >= -max_safe_integer && number <= max_safe_integer;
}

/// The safe integer that equals `number`, if there is one.
std::optional<std::int64_t> whole_number(double number);

/// Writes tokens into a buffer, each in its shortest form.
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

  /// Writes 32 bits if that loses nothing, and otherwise 64.
  void real(double number);

  void string(std::string_view text) {
    if (text.size() >= 32) return long_string(text);
    std::uint8_t* out = extend(1 + text.size());
    *out = static_cast<std::uint8_t>(0xa0 | text.size());
    for (const char letter : text) *++out = static_cast<std::uint8_t>(letter);
  }

  void key(const Key& key);

  /// Start a list or a map. The caller must then write `count` values, or `count` keys with values.
  void list(std::size_t count);
  void map(std::size_t count);

  void raw(ByteSpan bytes);

  /// Appends `count` bytes for the caller to fill. The caller may also overwrite `spare` bytes
  /// after them, which are not part of the output.
  std::uint8_t* extend(std::size_t count, std::size_t spare = 0) {
    if (size_ + count + spare > buffer_.size()) grow(count + spare);
    size_ += count;
    return buffer_.data() + size_ - count;
  }

  std::uint8_t* data() { return buffer_.data(); }
  std::size_t size() const { return size_; }
  ByteSpan bytes() const { return {buffer_.data(), size_}; }

  /// Empties the buffer, but keeps its memory for reuse.
  void clear() { size_ = 0; }

 private:
  void grow(std::size_t count);
  void tagged(std::uint8_t tag, std::uint64_t number, std::size_t width);
  void long_integer(std::int64_t number);
  void long_string(std::string_view text);

  Bytes buffer_;
  std::size_t size_ = 0;
};

/// A scalar, or the start of a list or a map.
struct Token {
  enum class Type : std::uint8_t { nil, boolean, integer, real, string, list, map };

  Type type = Type::nil;
  std::int64_t integer = 0;  ///< Also holds a boolean as 0 or 1, and the size of a list or a map.
  double real = 0;
  std::string_view text;

  bool is_table() const { return type == Type::list || type == Type::map; }
};

/// Reads tokens. It is safe with untrusted bytes, and throws BadValue if they are malformed.
class Unpacker {
 public:
  explicit Unpacker(ByteSpan bytes) : rest_(bytes) {}

  /// The size of a list or a map is checked, so it is never more than the number of bytes left.
  Token next();

  /// Reads the first token of a value that is nested `depth` deep. Throws past max_depth.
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
