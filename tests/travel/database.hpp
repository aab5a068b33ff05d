#pragma once

#include "store/record.hpp"
#include "store/reservation_watch.hpp"
#include "store/seats.hpp"
#include "travel/scheduler.hpp"
#include "travel/tally_kind.hpp"

namespace troupe::simulation {

using room::RoomId;
using store::NodeId;

class Cluster;

/// The whole database, as one Rows. Each call is a transaction, and is followed by the checks of
/// what must always hold there.
class Database {
 public:
  struct History {
    Bytes checkpoint;
    Bytes journal;
    Tick last_tick = 0;  ///< That the owner's last commit reached.
  };

  explicit Database(Cluster& cluster);

  void go_away(Span span);
  bool is_away() const;

  void add_node(NodeId node) { living_.insert(node); }
  bool is_alive(NodeId node) const { return living_.contains(node); }
  void mark_dead(NodeId node);

  store::LoginResult log_in(NodeId gateway, const store::Credentials& credentials);
  void log_out(NodeId gateway, const store::Identity& who);
  store::ReservationResult reserve(const store::Identity& who,
                                   const store::Destination& destination);
  std::vector<store::CommitReceipt> commit(NodeId owner,
                                           const std::vector<store::RoomRecord>& records,
                                           const std::vector<store::RoomProgress>& progress);

  /// Adopts orphans, has their owners open them, and gives up seats that were held for too long.
  void maintain();

  /// The name of an account that holds a seat, or nothing.
  std::string any_seat() const;

  store::Rows rows;
  std::map<RoomId, History> histories;

 private:
  store::RoomPolicy policy();
  void begin();
  void finish();
  void write_history(const store::RoomRecord& record);
  void expire_reservations();
  void deliver_command(store::Command command);
  void check_seats() const;

  /// A player who is counted as coming keeps that seat until it enters, or the room refuses or
  /// ends.
  void check_summoned_seats();

  /// What an avatar carries out of its current visit must be stored.
  void expect_avatars(const store::RoomRecord& record);
  void check_avatars_and_rewards(const store::RoomRecord& record);

  Cluster& cluster_;
  std::set<NodeId> living_;
  Time away_until_;
  store::Placement placement_;
  store::ReservationWatch watch_;
  std::uint32_t last_id_ = 0;
  std::map<std::string, Tally> stored_tallies_;
  std::set<std::string> stored_inputs_;  ///< Those that asked for a reward, paid or not.
  std::map<store::CommandId, store::Command> room_commands_;
  std::map<std::string, RoomId> summoned_to_;  ///< As the last check found them.
};

}  // namespace troupe::simulation
