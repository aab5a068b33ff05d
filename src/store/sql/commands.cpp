#include "store/sql/commands.hpp"

#include "store/sql/tables.hpp"

namespace troupe::store {

// Each `+ 0` stops the planner from using the index of all the node's rooms, where a smaller index
// does better.
NodeInbox read_inbox(Database& db, NodeId node) {
  static const std::string commands = fmt::format(R"(
    SELECT * FROM (
      SELECT {}, id,
        coalesce((SELECT epoch FROM rooms WHERE id = commands.room AND owner + 0 = $1
                                            AND is_running = 1), 0) AS epoch
      FROM commands WHERE node = ANY($2)) AS waiting
    WHERE node <> 0 OR epoch <> 0 ORDER BY id LIMIT $3)",
                                                  column_list<Command>());
  constexpr std::size_t max_commands = 5000;
  NodeInbox inbox;
  db.select(commands, {node, Argument(Argument::Numbers{0, node}), max_commands}, [&](Row& row) {
    Command& command = inbox.commands.emplace_back(read_fields<Command>(row));
    command.id = row.number();
    command.epoch = row.number<Epoch>();
  });
  db.select(
      R"(SELECT id FROM rooms WHERE owner + 0 = $1
         AND is_running + 0 = 0 AND state_version + is_service <> 0 LIMIT 50000)",
      {node}, [&](Row& row) { inbox.rooms_to_open.push_back(row.number()); });
  db.sync();
  inbox.has_all_commands = inbox.commands.size() < max_commands;
  return inbox;
}

void delete_commands_of_ended_rooms(Database& db) {
  db.execute(R"(DELETE FROM commands WHERE node = 0
                AND (SELECT count(*) FROM rooms WHERE id = commands.room) = 0)");
}

bool has_command(Database& db, NodeId node, Command::Kind kind, ObjectId player) {
  return db
      .first("SELECT 1 FROM commands WHERE node = $1 AND kind = $2 AND player = $3 LIMIT 1",
             {node, kind, player})
      .has_value();
}

}  // namespace troupe::store
