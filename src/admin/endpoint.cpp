#include "admin/endpoint.hpp"

#include <fmt/format.h>

#include <charconv>
#include <thread>

#include "core/text.hpp"
#include "store/nodes.hpp"
#include "store/orders.hpp"
#include "store/rooms.hpp"

namespace troupe::admin {
namespace {

std::int64_t whole_number(const std::string& text, const char* what) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || number < 0) {
    throw Refused(400, fmt::format("{} must be a whole number, not '{}'", what, text));
  }
  return number;
}

}  // namespace

std::string ApiCall::parameter(const char* name) const {
  const auto found = url.params().find(name);
  if (found == url.params().end() || (*found).value.empty()) return {};
  return plain_line((*found).value, max_chat_bytes, name);
}

std::int64_t ApiCall::number(const char* name, std::int64_t otherwise) const {
  const std::string text = parameter(name);
  return text.empty() ? otherwise : whole_number(text, name);
}

std::int64_t ApiCall::page_size() const {
  return std::clamp<std::int64_t>(number("limit", 100), 1, 10'000);
}

store::RoomId ApiCall::room_id() const {
  return whole_number(subject, "a room's id");
}

store::Room ApiCall::room() const {
  auto room = find_room(db, room_id());
  if (!room) throw Refused(404, fmt::format("there is no room {}", subject));
  return std::move(*room);
}

store::Account ApiCall::account() const {
  auto account = find_account(db, plain_line(subject, max_name_bytes, "a player's name"));
  if (!account) throw Refused(404, fmt::format("no player is called '{}'", subject));
  return std::move(*account);
}

store::Node ApiCall::node(const std::string& name) const {
  std::vector<std::string> names;
  for (store::Node& node : list_nodes(db)) {
    if (node.name == name) return std::move(node);
    names.push_back(node.name);
  }
  throw Refused(
      404, fmt::format("no live node is called '{}'; there are {}", name, fmt::join(names, ", ")));
}

void ApiCall::give_order(const store::Order& order) const {
  store::Transaction tx(db);
  store::give_order(tx, order);
  db.commit();
}

Json name_of_node(const std::vector<store::Node>& nodes, store::NodeId id) {
  const auto found = std::ranges::find(nodes, id, &store::Node::id);
  return found == nodes.end() ? Json() : Json(found->name);
}

std::string plain_line(const std::string& text, std::size_t max_bytes, const char* what) {
  if (is_plain_line(text, max_bytes)) return text;
  throw Refused(400, fmt::format("{} must be one line of 1 to {} bytes of UTF-8", what, max_bytes));
}

void wait_until(const std::string& what, std::chrono::seconds patience,
                const std::function<bool()>& holds) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) {
      throw Refused(504, fmt::format("waited {} s for {}", patience.count(), what));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

}  // namespace troupe::admin
