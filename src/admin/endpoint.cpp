#include "admin/endpoint.hpp"

#include <fmt/format.h>

#include <charconv>
#include <thread>

#include "core/text.hpp"
#include "store/sql/accounts.hpp"
#include "store/sql/nodes.hpp"
#include "store/sql/rooms.hpp"

namespace troupe::admin {
namespace {

std::int64_t whole_number(const std::string& text, const char* what) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || number < 0) {
    throw ApiError(400, fmt::format("{} must be a whole number, not '{}'", what, text));
  }
  return number;
}

store::Room& room_or_refuse(auto&& found, const std::string& id) {
  if (!found) throw ApiError(404, fmt::format("there is no room {}", id));
  return *found;
}

store::Account& account_or_refuse(auto&& found, const std::string& name) {
  if (!found) throw ApiError(404, fmt::format("no player is called '{}'", name));
  return *found;
}

}  // namespace

std::string ApiRequest::parameter(const char* name) const {
  const auto found = url.params().find(name);
  if (found == url.params().end() || (*found).value.empty()) return {};
  return require_plain_line((*found).value, max_chat_bytes, name);
}

std::int64_t ApiRequest::number(const char* name, std::int64_t fallback) const {
  const std::string text = parameter(name);
  return text.empty() ? fallback : whole_number(text, name);
}

std::string ApiRequest::choice(const char* name,
                               std::initializer_list<std::string_view> choices) const {
  std::string given = parameter(name);
  if (given.empty()) return std::string(*choices.begin());
  if (std::ranges::count(choices, given) > 0) return given;
  throw ApiError(
      400, fmt::format("{} must be one of {}, not '{}'", name, fmt::join(choices, ", "), given));
}

std::int64_t ApiRequest::page_size() const {
  return std::clamp<std::int64_t>(number("limit", 100), 1, 10'000);
}

store::RoomId ApiRequest::room_id() const {
  return whole_number(resource, "a room's id");
}

std::string ApiRequest::player_name() const {
  return require_plain_line(resource, max_name_bytes, "a player's name");
}

store::Room ApiRequest::room() const {
  return room_or_refuse(find_room(db, room_id()), resource);
}

store::Room& ApiRequest::room_in(store::Rows& rows) const {
  return room_or_refuse(rows.find_room(room_id()), resource);
}

store::Account ApiRequest::account() const {
  return account_or_refuse(find_account(db, player_name()), resource);
}

store::Account& ApiRequest::account_in(store::Rows& rows) const {
  return account_or_refuse(rows.find_account(player_name()), resource);
}

store::Node ApiRequest::node(const std::string& name) const {
  std::vector<std::string> names;
  for (store::Node& node : list_nodes(db)) {
    if (node.name == name) return std::move(node);
    names.push_back(node.name);
  }
  throw ApiError(
      404, fmt::format("no live node is called '{}'; there are {}", name, fmt::join(names, ", ")));
}

std::vector<Endpoint> join_endpoints(std::initializer_list<std::vector<Endpoint>> groups) {
  std::vector<Endpoint> all;
  for (const auto& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

std::vector<std::string> path_of(boost::urls::url_view url) {
  std::vector<std::string> path(++url.segments().begin(), url.segments().end());
  const auto name = url.params().find("name");
  if (path.size() > 1 && path[1] == "-" && name != url.params().end()) path[1] = (*name).value;
  return path;
}

CurrentPolicy::CurrentPolicy(const ApiRequest& request)
    : content_(request.inspector.current_content(request.db)), kinds_(request.inspector.kinds()) {
  placement_.update(list_nodes(request.db), content_->hash);
}

Json node_name_or_null(const std::vector<store::Node>& nodes, store::NodeId id) {
  const auto found = std::ranges::find(nodes, id, &store::Node::id);
  return found == nodes.end() ? Json() : Json(found->name);
}

std::string require_plain_line(const std::string& text, std::size_t max_bytes, const char* what) {
  if (is_plain_line(text, max_bytes)) return text;
  throw ApiError(400,
                 fmt::format("{} must be one line of 1 to {} bytes of UTF-8", what, max_bytes));
}

void wait_until(const std::string& what, std::chrono::seconds timeout,
                const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) {
      throw ApiError(504, fmt::format("waited {} s for {}", timeout.count(), what));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

}  // namespace troupe::admin
