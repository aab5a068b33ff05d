#pragma once

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <cstring>

#include "lua/walk.hpp"

/// A tape is a flat copy of a value, which is quick to make and to compare. It is never stored or
/// sent. Its scalars are MessagePack. A table is a header and then its keys and values, in the
/// order in which Lua happened to give them, so whatever is made of a tape must sort them.
namespace troupe::lua::tape {

enum class Frozen : std::uint8_t { refuse, copy };

/// Copies the value at `index` to `out`, which it clears first. A shared table is copied each time
/// that it is reached. Returns false if that takes more than `max_bytes`. Throws BadValue for what
/// to_value() refuses for any reader.
bool record(lua_State* state, int index, const LazyPath& name, Frozen frozen, std::size_t max_bytes,
            value::Packer& out);

struct [[gnu::packed]] Header {
  static constexpr std::uint8_t table_tag = 0xc1;  ///< MessagePack leaves it unused.

  std::uint8_t tag = table_tag;
  std::uint32_t bytes = 0;  ///< With this header.
  std::uint32_t count = 0;
  bool is_list = false;
  bool has_both_sorts_of_key = false;
};
static_assert(sizeof(Header) == table_overhead);

inline constexpr std::size_t word_bytes = 8;

/// The word that ends where `bytes` end, with the last of them as its highest. If they are fewer
/// than a word, the memory before them must be readable.
inline std::uint64_t word_ending(ByteSpan bytes) {
  return boost::endian::load_little_u64(bytes.data() + bytes.size() - word_bytes);
}

/// Most keys and values are a few bytes long, and calling memcmp() would be most of their cost.
inline bool are_same_bytes(ByteSpan one, ByteSpan other) {
  if (one.size() != other.size()) return false;
  if (one.size() > 8) return std::memcmp(one.data(), other.data(), one.size()) == 0;
  for (std::size_t i = 0; i < one.size(); ++i) {
    if (one[i] != other[i]) return false;
  }
  return true;
}

/// A scalar or a whole table, on a tape.
class Item {
 public:
  /// Stands for an entry that is not there.
  Item() = default;

  explicit Item(const std::uint8_t* first) : bytes_(first, size_at(first)) {}

  bool exists() const { return !bytes_.empty(); }
  bool is_table() const { return exists() && bytes_[0] == Header::table_tag; }
  ByteSpan bytes() const { return bytes_; }
  const std::uint8_t* end() const { return bytes_.data() + bytes_.size(); }

  Header header() const { return header_at(bytes_.data()); }
  const std::uint8_t* first_entry() const { return bytes_.data() + sizeof(Header); }

  Key as_key() const {
    const std::uint8_t tag = bytes_[0];
    if (tag < 0x80) return std::int64_t{tag};
    if (tag < 0xc0) return text_of(bytes_.subspan(1));
    return value::Unpacker(bytes_).next_key();
  }

  /// Equal tables may still differ here, by their order.
  bool has_bytes_of(const Item& other) const { return are_same_bytes(bytes_, other.bytes_); }

 private:
  static Header header_at(const std::uint8_t* first) {
    Header header;
    std::memcpy(&header, first, sizeof header);
    return header;
  }

  static std::size_t size_at(const std::uint8_t* first) {
    const std::uint8_t tag = *first;
    if (tag < 0x80 || tag >= 0xe0) return 1;
    if (tag < 0xc0) return 1 + (tag & 0x1f);
    return tag == Header::table_tag ? header_at(first).bytes : size_of_long_scalar(first);
  }

  static std::size_t size_of_long_scalar(const std::uint8_t* first);

  ByteSpan bytes_;
};

struct Entry {
  explicit Entry(const std::uint8_t* first) : key(first), value(key.end()) {}

  Item key;
  Item value;
};

/// An integer that is among the sorted keys both as itself and as a string.
template <class Sorted, class KeyOf>
std::optional<std::int64_t> find_twin(const Sorted& sorted, KeyOf key_of) {
  for (const auto& element : sorted) {
    const auto* text = std::get_if<std::string_view>(&std::invoke(key_of, element));
    const auto number = text != nullptr ? value::integer_spelled(*text) : std::nullopt;
    if (number && std::ranges::binary_search(sorted, Key{*number}, {}, key_of)) return number;
  }
  return std::nullopt;
}

}  // namespace troupe::lua::tape
