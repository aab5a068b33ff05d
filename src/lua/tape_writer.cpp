#include "lua/tape_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "value/utf8.hpp"

namespace troupe::lua::tape {

Workspace& Workspace::of_this_thread() {
  thread_local Workspace workspace;
  return workspace;
}

ByteSpan Writer::write_value(Item item, const Style& style) {
  begin(style);
  write_item(item);
  return out_.bytes();
}

ByteSpan Writer::write_patch(std::span<const Change> changes, const Style& style) {
  begin(style);
  if (!changes.empty()) write_change(changes.data());
  return out_.bytes();
}

void Writer::begin(const Style& style) {
  style_ = style;
  out_.clear();
  path_.clear();
  fields_.clear();
}

const Change* Writer::write_change(const Change* change) {
  const Change* next = change + 1;
  if (change->inner > 0) {
    const Columns columns(change);
    if (columns.rows() > 0) out_.list(2);
    out_.map(change->inner - columns.rows());
    for (std::uint32_t i = 0; i < change->inner; ++i) {
      if (columns.rows() > 0 && Columns::is_row(next)) {
        next = change_after(next);
        continue;
      }
      write_key(next->key);
      path_.push_back(next->key);
      next = write_change(next);
      path_.pop_back();
    }
    if (columns.rows() > 0) write_columns(columns);
  } else if (change->value.exists()) {
    if (change->value.is_table()) out_.list(1);
    write_item(change->value);
  } else {
    out_.nil();
  }
  return next;
}

void Writer::write_columns(const Columns& columns) {
  columns.gather(cells_);
  out_.map(columns.size());
  for (std::size_t i = 0, first = 0; i < columns.size(); first += columns.size_of(i++)) {
    const auto column = std::span(cells_).subspan(first, columns.size_of(i));
    // The dictionary adds a key that it has seen at two paths, so show it the first and last row.
    path_.push_back(column.front().row->key);
    const Key& field = column.front().field->key;
    if (column.size() > 1) find_or_add_name(field);
    path_.back() = column.back().row->key;
    write_key(field);
    path_.pop_back();

    out_.map(column.size());
    for (const auto& [row, change] : column) {
      write_key(row->key);
      path_.push_back(row->key);
      path_.push_back(field);
      write_item(change->value);
      path_.pop_back();
      path_.pop_back();
    }
  }
}

void Writer::write_item(Item item) {
  if (item.is_table()) return write_table(item);
  if (item.bytes().size() == 1) {
    *out_.extend(1) = item.bytes()[0];
  } else if (style_.recipient == Recipient::client) {
    write_client_scalar(item);
  } else {
    out_.raw(item.bytes());
  }
}

void Writer::write_table(Item table) {
  const Header header = table.header();
  const std::size_t first = fields_.size();
  for (const std::uint8_t* at = table.first_entry(); at != table.end();) {
    const Entry entry(at);
    fields_.push_back({entry.key.as_key(), entry.value});
    at = entry.value.end();
  }
  const auto own = std::span(fields_).subspan(first);
  if (!std::ranges::is_sorted(own, {}, &Field::key)) std::ranges::sort(own, {}, &Field::key);
  if (header.has_mixed_keys && style_.recipient == Recipient::client) {
    if (const auto integer = find_ambiguous_key(own, &Field::key)) {
      refuse(fmt::format("has both the keys {0} and \"{0}\"", *integer));
    }
  }

  if (header.is_list) {
    out_.list(header.count);
  } else {
    out_.map(header.count);
  }
  for (std::size_t i = first; i < first + header.count; ++i) {
    const Field field = fields_[i];  // A copy, since the vector may grow.
    if (!header.is_list) write_key(field.key);
    path_.push_back(field.key);
    write_item(field.value);
    path_.pop_back();
  }
  fields_.resize(first);
}

void Writer::write_client_scalar(Item item) {
  using Type = value::Token::Type;
  const value::Token token = value::Unpacker(item.bytes()).next();
  if (token.type == Type::real) {
    if (std::isnan(token.real)) refuse("is NaN");
    if (std::isinf(token.real)) refuse("is infinite");
    if (const auto whole = value::whole_number(token.real)) return out_.integer(*whole);
  }
  if (token.type == Type::integer && !value::is_safe(token.integer)) {
    refuse("is an integer beyond 2^53");
  }
  // A script that shortens a player's text with `sub` may cut it within a character.
  if (token.type == Type::string && !value::is_utf8(token.text)) {
    return out_.string(value::repair_utf8(token.text));
  }
  out_.raw(item.bytes());
}

int Writer::find_or_add_name(const Key& key) {
  const auto text = std::get<std::string_view>(key);
  if (const int number = style_.names != nullptr ? style_.names->find(text) : 0) return number;
  if (!value::is_utf8(text)) refuse("has a key that is not UTF-8");
  return style_.growing_names != nullptr ? style_.growing_names->offer(text, path_) : 0;
}

void Writer::write_key(const Key& key) {
  if (style_.recipient == Recipient::script) return out_.key(key);
  if (const auto* number = std::get_if<std::int64_t>(&key)) {
    if (!value::is_safe(*number)) refuse("has a key beyond 2^53");
    // In an update, a negative integer would stand for a short name.
    if (*number < 0 && style_.names != nullptr) return out_.string(std::to_string(*number));
    return out_.integer(*number);
  }
  const auto text = std::get<std::string_view>(key);
  const int name = find_or_add_name(key);
  if (name == 0) return out_.string(text);
  out_.integer(-name);
}

void Writer::refuse(std::string_view problem) const {
  throw BadValue(fmt::format("{} {}, which cannot be sent to a client",
                             path_of((*style_.name)(), path_), problem));
}

}  // namespace troupe::lua::tape
