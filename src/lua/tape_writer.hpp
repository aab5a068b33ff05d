#pragma once

#include <vector>

#include "lua/short_names.hpp"
#include "lua/tape_columns.hpp"
#include "lua/values.hpp"

namespace troupe::lua::tape {

/// Encodes tapes and their changes as MessagePack, with sorted keys. It reuses its memory, so the
/// bytes that it returns are valid only until its next call. It throws BadValue for a value that
/// the recipient cannot take.
class Writer {
 public:
  struct Style {
    Recipient recipient = Recipient::client;
    const LazyPath* name = nullptr;

    /// If this is set, keys that are in the dictionary are written as numbers, as in an update.
    const ShortNames* names = nullptr;

    /// The same dictionary again, if the writer may add keys to it.
    ShortNames* growing_names = nullptr;
  };

  ByteSpan write_value(Item item, const Style& style);
  ByteSpan write_patch(std::span<const Change> changes, const Style& style);

 private:
  struct Field {
    Key key;
    Item value;
  };

  void begin(const Style& style);
  void write_item(Item item);
  void write_table(Item table);
  void write_client_scalar(Item item);
  void write_key(const Key& key);
  void write_columns(const Columns& columns);

  /// Returns a string key's number in the dictionary, after adding it if it qualifies, or else 0.
  int find_or_add_name(const Key& key);

  /// Writes a change with the changes that are nested in it, and returns the one after them.
  const Change* write_change(const Change* change);

  [[noreturn]] void refuse(std::string_view problem) const;

  Style style_;
  value::Packer out_;
  std::vector<Key> path_;
  std::vector<Field> fields_;  ///< A stack of the entries of each table that is being written.
  std::vector<Columns::Cell> cells_;
};

/// The scratch memory in which one thread records, compares and writes tapes. No script runs while
/// it is in use, so all rooms on the thread can share it.
struct Workspace {
  static Workspace& of_this_thread();

  value::Packer tape;
  Differ differ;
  Writer writer;
};

}  // namespace troupe::lua::tape
