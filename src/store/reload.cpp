#include "store/reload.hpp"

#include <fmt/format.h>

#include <vector>

#include "room/shortest_tick.hpp"

namespace troupe::store {

std::string quote_refusal(const std::string& reason) {
  constexpr std::size_t max_bytes = 500;
  return fmt::format("{:?}", reason.substr(0, max_bytes));
}

std::string why_unchanged(const Room& room, const content::Bundle& content,
                          const room::Registry& kinds) {
  const auto found = content.blueprints.find(room.blueprint);
  if (found == content.blueprints.end()) return "its row is gone, so it keeps its old content";
  const content::Blueprint& row = found->second;
  if (row.kind != room.kind) {
    return fmt::format("its row is now a {}, so it keeps its old content", row.kind);
  }
  if (room.content != content.hash) {
    if (room.declined_content != content.hash) {
      return "it has not answered yet, and is offered the content when it runs";
    }
    return room.content_refusal.empty()
               ? fmt::format("this {} keeps its old content until it ends", room.kind)
               : "it keeps its old content: " + room.content_refusal;
  }

  std::vector<std::string> kept;
  const room::Kind* kind = kinds.find(room.kind);
  const bool follows_row =
      kind != nullptr && kind->choose_tick && room.tick_ms == room::shortest_tick.ms;
  if (room.tick_ms != 0 && room.tick_ms != row.tick_ms && !follows_row) {
    kept.push_back(fmt::format("it keeps its tick of {} ms", room.tick_ms));
  }
  // The backend's party rooms, which have no creator, are private whatever their row says.
  if (room.is_private != row.is_private && !(room.is_private && room.creator.empty())) {
    kept.emplace_back(room.is_private ? "it stays private" : "it stays public");
  }
  if (room.seats > row.capacity) {
    kept.push_back(fmt::format("it keeps its {} players, though its capacity is now {}", room.seats,
                               row.capacity));
  }
  return fmt::format("{}", fmt::join(kept, "; "));
}

}  // namespace troupe::store
