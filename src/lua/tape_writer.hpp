#pragma once

#include <vector>

#include "lua/short_names.hpp"
#include "lua/tape_columns.hpp"
#include "lua/values.hpp"

namespace troupe::lua::tape {

/// Turns tapes into canonical MessagePack. It keeps its memory from one use to the next, and the
/// bytes that it returns are good until then. It throws BadValue for what the reader cannot take.
class Writer {
 public:
  struct Style {
    Recipient reader = Recipient::client;
    const LazyPath* name = nullptr;

    /// With these, keys are written as in an update.
    const ShortNames* names = nullptr;

    /// The same names, if keys may earn new ones.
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

  /// The string key's place among the short names, which it may earn now, or 0.
  int offer_name(const Key& key);

  /// Returns the change after this one and its inner ones.
  const Change* write_change(const Change* change);

  [[noreturn]] void refuse(std::string_view problem) const;

  Style style_;
  value::Packer out_;
  std::vector<Key> path_;
  std::vector<Field> fields_;  ///< Of the tables that are being written.
  std::vector<Columns::Cell> cells_;
};

/// The memory in which one thread records, compares and writes tapes. No script runs while it is in
/// use, so all of the thread's rooms share it.
struct Workspace {
  static Workspace& of_this_thread();

  value::Packer tape;
  Differ differ;
  Writer writer;
};

}  // namespace troupe::lua::tape
