#include "rehearsal/random_values.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "troupe/rehearsal.hpp"

namespace troupe::rehearsal {
namespace {

constexpr std::size_t max_fields = 100;
constexpr std::size_t keys_of_each_table = 3;

/// The different words in `source` that come right after one of the characters in `marks`.
std::vector<std::string> words_after(std::string_view marks, std::string_view source) {
  constexpr std::string_view letters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
  std::set<std::string> words;
  for (auto at = source.find_first_of(marks); at != std::string_view::npos;
       at = source.find_first_of(marks)) {
    source.remove_prefix(at + 1);
    const std::string_view word = source.substr(0, source.find_first_not_of(letters));
    if (!word.empty() && word.size() <= room::limit::name_bytes) words.emplace(word);
  }
  return {words.begin(), words.end()};
}

}  // namespace

RandomValues::RandomValues(std::string_view source, const content::Bundle& content, int players)
    : fields_(words_after(".", source)), words_(words_after("\"'", source)), players_(players) {
  words_.emplace_back();
  for (const auto& [name, table] : content.tables) {
    for (std::size_t i = 0; i < std::min(table.rows.size(), keys_of_each_table); ++i) {
      const nlohmann::json key = value::to_json(table.rows[i].key);
      if (key.is_string()) words_.push_back(key);
    }
  }
}

Value RandomValues::draw(Random& random) const {
  if (random.below(2) == 0) return value::from_json(draw_entry(random));
  // A handler that checks several fields needs them all, often of one type.
  const bool is_all_numbers = random.below(3) == 0;
  nlohmann::json message = nlohmann::json::object();
  for (const std::string& field : fields_) {
    if (random.below(fields_.size()) >= max_fields) continue;
    const nlohmann::json entry =
        is_all_numbers ? nlohmann::json(random.below(4)) : draw_entry(random);
    if (!entry.is_null()) message[field] = entry;
  }
  return value::from_json(message);
}

nlohmann::json RandomValues::draw_entry(Random& random) const {
  const std::uint32_t roll = random.below(100);
  if (roll < 40) return 1 + random.below(5);
  if (roll < 55) return name_of(make_id(ObjectType::player, 1 + random.below(players_)));
  if (roll < 75) return words_[random.below(words_.size())];
  if (roll < 85) return (static_cast<double>(random.below(600)) - 300) / 100;
  if (roll < 90) return roll % 2 == 0;
  if (roll < 93) return nlohmann::json::array({1, 2});
  if (roll < 96) return static_cast<std::int64_t>(random.below(2000)) - 1000;
  return nullptr;
}

}  // namespace troupe::rehearsal
