#include "admin/inspector.hpp"

#include "content/load.hpp"
#include "room/encoded_scene.hpp"
#include "room/frame_encoder.hpp"
#include "store/sql/contents.hpp"
#include "store/sql/rooms.hpp"
#include "store/sql/services.hpp"

namespace troupe::admin {

content::SharedBundle Inspector::content(store::Database& db, const std::string& hash) {
  constexpr std::size_t versions_kept = 2;
  const std::lock_guard lock(mutex_);
  if (const auto known = cached_content_.find(hash); known != cached_content_.end())
    return known->second;
  if (cached_content_.size() == versions_kept) cached_content_.clear();
  auto bundle = content::load_archive(read_content(db, hash).value());
  return cached_content_[hash] = std::move(bundle);
}

content::SharedBundle Inspector::current_content(store::Database& db) {
  return content(db, store::current_content(db));
}

room::ContentSource Inspector::contents(store::Database& db) {
  return [this, &db](const std::string& hash) { return content(db, hash); };
}

std::optional<room::Machine> Inspector::machine(store::Database& db, store::RoomId room) {
  db.begin_reading();
  const auto found = read_rooms(db, {room});
  if (found.empty()) {
    const auto checkpoint = read_sleeping_service(db, room);
    db.commit();
    if (!checkpoint) return std::nullopt;
    return room::Machine::restore(*checkpoint, kinds_, contents(db));
  }
  const store::StoredRoom& stored = found.begin()->second;
  const Tick tick = std::max(stored.room.tick, last_stored_tick(db, room).value());
  const auto bundle = stored.checkpoint.empty() ? nullptr : content(db, stored.content);
  db.commit();
  if (!bundle) return std::nullopt;
  return room::recover(stored.checkpoint, stored.journal, tick, kinds_, bundle);
}

std::optional<Bytes> Inspector::view(store::Database& db, store::RoomId room) {
  const auto row = find_room(db, room);
  auto copy = row ? machine(db, room) : std::nullopt;
  if (!copy) return std::nullopt;
  room::Frames frames;
  room::PendingOutput recipient;
  room::FrameEncoder(room, row->epoch, *copy, {}, frames).encode_for(ObjectId::none, recipient);
  Bytes messages;
  room::append_scene(messages, frames.when, *frames.scene);
  append(messages, frames.bytes);
  return messages;
}

}  // namespace troupe::admin
