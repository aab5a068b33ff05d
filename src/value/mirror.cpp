#include "value/mirror.hpp"

#include "value/json.hpp"

namespace troupe::value {
namespace {

/// Reads one field of an update.
class UpdateReader {
 public:
  UpdateReader(ByteSpan bytes, const std::vector<std::string>& names) : in_(bytes), names_(names) {}

  void read_whole(nlohmann::json& table) {
    table = in_.rest().empty() ? nlohmann::json::array() : read_table(0);
    in_.expect_end();
  }

  void read_patch(nlohmann::json& table) {
    if (in_.rest().empty()) return;
    const Token change = in_.next();
    if (!change.is_table()) throw BadValue("a patch is neither a map nor an array");
    apply(change, table, 0);
    in_.expect_end();
  }

 private:
  std::string spell(const Key& key) const {
    const auto* number = std::get_if<std::int64_t>(&key);
    if (number == nullptr || *number >= 0) return client_key(key);
    if (*number < -std::ssize(names_)) throw BadValue("a short name is unknown");
    return names_[-*number - 1];
  }

  nlohmann::json read(const Token& first, int depth) {
    return read_json(in_, first, depth, [this](const Key& key) { return spell(key); });
  }

  nlohmann::json read_table(int depth) {
    const Token first = in_.next_at(depth);
    if (!first.is_table()) throw BadValue("a list or a map is expected");
    return read(first, depth);
  }

  /// Changes apply only to a table that exists already, so the recursion is at most max_depth deep.
  void apply(const Token& change, nlohmann::json& target, int depth) {
    if (change.type == Token::Type::list && change.integer == 2) {
      apply(next_map(), target, depth);
      apply_columns(target);
    } else if (change.type == Token::Type::list) {
      if (change.integer != 1) throw BadValue("a replacement is not an array of one value");
      target = read_table(depth);
    } else if (change.type != Token::Type::map) {
      target = read(change, depth);
    } else if (target.is_array()) {
      for (std::int64_t i = 0; i < change.integer; ++i) change_list_entry(target, depth + 1);
    } else if (target.is_object()) {
      for (std::int64_t i = 0; i < change.integer; ++i) change_map_entry(target, depth + 1);
    } else {
      throw BadValue("a patch changes a table that is not there");
    }
  }

  Token next_map() {
    const Token token = in_.next();
    if (token.type != Token::Type::map) throw BadValue("a patch with columns lacks a map");
    return token;
  }

  void apply_columns(nlohmann::json& table) {
    for (std::int64_t columns = next_map().integer; columns > 0; --columns) {
      const std::string field = spell(in_.next_key());
      for (std::int64_t cells = next_map().integer; cells > 0; --cells) {
        nlohmann::json& row = row_of(table, in_.next_key());
        const Token cell = in_.next();
        if (!row.is_object() || cell.is_table()) throw BadValue("a column does not fit its table");
        row[field] = read(cell, 0);
      }
    }
  }

  nlohmann::json& row_of(nlohmann::json& table, const Key& key) const {
    if (table.is_object()) return table[spell(key)];
    const auto* index = std::get_if<std::int64_t>(&key);
    if (index == nullptr || *index < 1 || *index > std::ssize(table)) {
      throw BadValue("a patch names an entry outside its list");
    }
    return table[*index - 1];
  }

  void change_list_entry(nlohmann::json& list, int depth) {
    const Token index = in_.next();
    const Token change = in_.next();
    const bool is_removal = change.type == Token::Type::nil;
    const auto last = static_cast<std::int64_t>(list.size()) + (is_removal ? 0 : 1);
    if (index.type != Token::Type::integer || index.integer < 1 || index.integer > last) {
      throw BadValue("a patch names an entry outside its list");
    }
    if (is_removal) {
      list.erase(list.begin() + (index.integer - 1), list.end());
    } else {
      apply(change, list[index.integer - 1], depth);
    }
  }

  void change_map_entry(nlohmann::json& map, int depth) {
    const std::string key = spell(in_.next_key());
    const Token change = in_.next();
    if (change.type != Token::Type::nil) return apply(change, map[key], depth);
    if (map.erase(key) == 0) throw BadValue("a patch removes an entry that is not there");
  }

  Unpacker in_;
  const std::vector<std::string>& names_;
};

}  // namespace

void Mirror::apply_snapshot(Update snapshot) {
  names_ = std::move(snapshot.names);
  UpdateReader(snapshot.state, names_).read_whole(state_);
  UpdateReader(snapshot.view, names_).read_whole(view_);
}

void Mirror::apply_frame(Update frame) {
  for (std::string& name : frame.names) names_.push_back(std::move(name));
  UpdateReader(frame.state, names_).read_patch(state_);
  UpdateReader(frame.view, names_).read_patch(view_);
}

}  // namespace troupe::value
