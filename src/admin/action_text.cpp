#include "admin/action_text.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/lexical_cast/try_lexical_convert.hpp>
#include <boost/url/parse.hpp>

#include "admin/endpoint.hpp"
#include "core/text.hpp"
#include "store/sql/accounts.hpp"
#include "store/sql/rooms.hpp"

namespace troupe::admin {
namespace {

using store::printable;

/// The words for one endpoint: the verb for a success, the verb for a failure, and what follows it.
struct Phrase {
  std::string_view endpoint;
  std::string_view done;
  std::string_view tried;
  std::string_view object;
};

constexpr std::array phrases{
    Phrase{"POST announce", "Announced", "announce", "to every player: {rest}"},
    Phrase{"POST reload", "Reloaded", "reload", "the content"},
    Phrase{"POST nodes/*/drain", "Drained", "drain", "node {resource}"},
    Phrase{"POST nodes/*/undrain", "Undrained", "undrain", "node {resource}"},
    Phrase{"POST nodes/*/dismiss", "Dismissed", "dismiss", "the death of node {resource}"},
    Phrase{"POST rooms/*/move", "Moved", "move", "room {resource} to {node}"},
    Phrase{"POST rooms/*/close", "Closed", "close", "room {resource}"},
    Phrase{"POST players/*/kick", "Kicked", "kick", "{resource}"},
    Phrase{"POST players/*/ban", "Banned", "ban", "{resource} {terms}"},
    Phrase{"POST players/*/unban", "Unbanned", "unban", "{resource}"},
    Phrase{"POST players/*/mute", "Muted", "mute", "{resource} {terms}"},
    Phrase{"POST players/*/unmute", "Unmuted", "unmute", "{resource}"},
    Phrase{"GET players/*/data", "Read", "read", "the data of {resource}"},
    Phrase{"PUT players/*/data", "Replaced", "replace", "the data of {resource} {rest}"},
    Phrase{"GET services/*/state", "Read", "read", "the state of {resource}"},
    Phrase{"PUT services/*/state", "Replaced", "replace", "the state of {resource} {rest}"}};

/// Removes the first word from `text`, and returns it.
std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find(' '));
  text.remove_prefix(std::min(word.size() + 1, text.size()));
  return word;
}

std::string value_of(boost::urls::url_view url, const char* parameter) {
  const auto found = url.params().find(parameter);
  return found == url.params().end() ? "" : printable((*found).value);
}

std::string terms_of_sanction(boost::urls::url_view url) {
  const std::string minutes = value_of(url, "minutes");
  const std::string reason = value_of(url, "reason");
  return (minutes.empty() ? "for good" : fmt::format("for {} min", minutes)) +
         (reason.empty() ? "" : ": " + reason);
}

std::string label_of_room(store::Database& db, const std::string& id) {
  store::RoomId room = 0;
  if (!boost::conversion::try_lexical_convert(id, room)) return id;
  const auto name = find_room_name(db, room);
  return name ? fmt::format("{} ({})", id, *name) : id;
}

std::string label_of_player(store::Database& db, const std::string& name) {
  const auto account = is_plain_line(name, max_name_bytes) ? find_account(db, name) : std::nullopt;
  if (!account || account->display_name.empty() || account->display_name == name) return name;
  return fmt::format("{} ({})", name, account->display_name);
}

}  // namespace

std::string describe_action(const store::LogEntry& action, store::Database* db) {
  std::string_view rest = action.request;
  const std::string_view method = take_word(rest);
  const auto url = boost::urls::parse_origin_form(take_word(rest));
  const bool is_for_api = url && url->encoded_path().starts_with("/api/");
  auto path = is_for_api ? path_of(*url) : std::vector<std::string>();
  std::string resource = path.size() > 1 ? printable(std::exchange(path[1], "*")) : "";

  const std::string endpoint = fmt::format("{} {}", method, fmt::join(path, "/"));
  const auto* phrase = std::ranges::find(phrases, endpoint, &Phrase::endpoint);
  if (phrase == phrases.end()) return "Sent an unknown request: " + printable(action.request);
  if (db != nullptr && path.front() == "rooms") resource = label_of_room(*db, resource);
  if (db != nullptr && path.front() == "players") resource = label_of_player(*db, resource);
  const std::string object = fmt::format(
      fmt::runtime(phrase->object), fmt::arg("resource", resource), fmt::arg("rest", rest),
      fmt::arg("node", value_of(*url, "node")), fmt::arg("terms", terms_of_sanction(*url)));
  return action.is_failure ? fmt::format("Tried to {} {}", phrase->tried, object)
                           : fmt::format("{} {}", phrase->done, object);
}

}  // namespace troupe::admin
