#include "store/sql/ids.hpp"

#include <boost/endian/conversion.hpp>

#include "core/crypto.hpp"

namespace troupe::store {
namespace {

constexpr std::uint32_t serials_per_block = 1024;
constexpr std::uint32_t player_blocks = (max_serial + 1) / serials_per_block;

// Serial numbers wrap around, so a block may include ids that players still hold from the last
// time.
void take_player_block(Database& db, SpareIds& spare) {
  std::uint32_t first = 0;
  db.next_numbers("player_blocks", 1, [&](std::int64_t block) {
    first = (block - 1) % player_blocks * serials_per_block;
  });
  db.sync();
  std::set<ObjectId> free;
  for (std::uint32_t serial = std::max(first, 1U); serial < first + serials_per_block; ++serial) {
    free.insert(make_id(ObjectType::player, serial));
  }
  for (Row& row :
       db.query("SELECT player FROM accounts WHERE player BETWEEN $1 AND $2 AND player <> 0",
                {*free.begin(), *free.rbegin()})) {
    free.erase(row.number<ObjectId>());
  }
  spare.players.insert(spare.players.end(), free.begin(), free.end());
}

void take_room_ids(Database& db, std::size_t count, SpareIds& spare) {
  db.next_numbers("room_ids", count, [&](RoomId id) {
    spare.rooms.push_back({id, boost::endian::load_little_u64(secure_random_bytes(8).data())});
  });
  db.sync();
}

}  // namespace

void refill_spare_ids(Database& db, const NeededRows& needs, SpareIds& spare) {
  for (std::uint32_t blocks = 0; spare.players.size() < needs.logins; ++blocks) {
    if (blocks == player_blocks) throw std::length_error("every player id is in use");
    take_player_block(db, spare);
  }
  // The block grows with the load, so a quiet cluster numbers its rooms with few gaps.
  const std::size_t rooms = needs.new_rooms();
  if (spare.rooms.size() < rooms) take_room_ids(db, rooms * 4 - 3, spare);
}

}  // namespace troupe::store
