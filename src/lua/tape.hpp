#pragma once

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <cstring>

#include "lua/walk.hpp"

/// A tape is a flat copy of a Lua value that is quick to make and to compare. It is an intermediate
/// form, which is never stored or sent.
///
/// Scalars are written as MessagePack. A table is a Header followed by its keys and values, in
/// whatever order Lua holds them. That order differs between processes, so all output that is made
/// from a tape must sort the keys.
namespace troupe::lua::tape {

/// What record() does with a frozen table.
enum class Frozen : std::uint8_t { refuse, copy };

/// Replaces the contents of `out` with a tape of the value at `index`. A shared table is copied
/// each time that it is reached. Returns false if the tape would be longer than `max_bytes`. Throws
/// BadValue for a value that cannot be encoded at all, such as a function.
bool record(lua_State* state, int index, const LazyPath& name, Frozen frozen, std::size_t max_bytes,
            value::Packer& out);

/// The start of a table on a tape.
struct [[gnu::packed]] Header {
  static constexpr std::uint8_t table_tag = 0xc1;  ///< MessagePack does not use this byte.

  std::uint8_t tag = table_tag;
  std::uint32_t bytes = 0;  ///< The size of the whole table, including this header.
  std::uint32_t count = 0;
  bool is_list = false;
  bool has_mixed_keys = false;
};
static_assert(sizeof(Header) == table_overhead);

inline constexpr std::size_t word_bytes = 8;

/// Loads the 8 bytes that end where `bytes` end, as a little-endian number. If `bytes` are fewer
/// than 8, the memory before them must be readable.
inline std::uint64_t word_ending(ByteSpan bytes) {
  return boost::endian::load_little_u64(bytes.data() + bytes.size() - word_bytes);
}

/// Compares short runs inline. Most keys and values are a few bytes long, and for those the call to
/// memcmp() would take most of the time.
inline bool are_same_bytes(ByteSpan one, ByteSpan other) {
  if (one.size() != other.size()) return false;
  if (one.size() > 8) return std::memcmp(one.data(), other.data(), one.size()) == 0;
  for (std::size_t i = 0; i < one.size(); ++i) {
    if (one[i] != other[i]) return false;
  }
  return true;
}

/// A view of one value on a tape: a scalar or a whole table.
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

  /// Two equal tables may still have different bytes, if their entries are in a different order.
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

/// Finds an integer that is among the sorted keys both as a number and as a string, such as 1 and
/// "1". A client could not tell those two apart.
template <class Sorted, class KeyOf>
std::optional<std::int64_t> find_ambiguous_key(const Sorted& sorted, KeyOf key_of) {
  for (const auto& element : sorted) {
    const auto* text = std::get_if<std::string_view>(&std::invoke(key_of, element));
    const auto number = text != nullptr ? value::parse_exact_integer(*text) : std::nullopt;
    if (number && std::ranges::binary_search(sorted, Key{*number}, {}, key_of)) return number;
  }
  return std::nullopt;
}

}  // namespace troupe::lua::tape
