#include "failures/support/all.hpp"

#include <deque>

#include "bots/processes.hpp"

namespace troupe::harness {
namespace {

using Rooms = OnEachStore;
TROUPE_ON_EACH_STORE(Rooms);

/// Players on all nodes, whose requests go out together.
class Racers {
 public:
  Racers(Testbed& bed, int count) {
    for (int i = 0; i < count; ++i) {
      players_.emplace_back(bed.node(i % bed.nodes().size()).gateway())
          .send_bytes(guest_login(fmt::format("racer-{}", i)));
    }
    for (RawPlayer& player : players_) player.inbox().next(Message::WELCOME);
  }

  void ask(const bots::MessageWriter& compose) {
    for (RawPlayer& player : players_) {
      player.send([&](auto message) {
        message.setRequest(request);
        compose(message);
      });
    }
  }

  /// How many got each kind of answer.
  std::map<std::string, int> answers() {
    std::map<std::string, int> counts;
    for (RawPlayer& player : players_) ++counts[reason_of(player.inbox().answer_to(request))];
    return counts;
  }

 private:
  static constexpr std::uint32_t request = 2;
  std::deque<RawPlayer> players_;
};

using Answers = std::map<std::string, int>;

Answers race_for_seats(Testbed& bed, const std::string& blueprint, int count) {
  Player host(bed.node(0).gateway(), "host");
  const auto room = host.create(blueprint).getRoom().getId();
  Racers racers(bed, count);
  host.leave();
  racers.ask([&](auto message) { message.setJoinById(room); });
  return racers.answers();
}

TEST_P(Rooms, AdmitExactlyAsManyAsTheyHaveSeats) {
  Testbed bed({.nodes = 3, .store = GetParam()});
  EXPECT_EQ(race_for_seats(bed, "duo", 2), (Answers{{"joined", 2}}));
  Testbed other({.nodes = 3, .store = GetParam()});
  EXPECT_EQ(race_for_seats(other, "yard", 200), (Answers{{"joined", 50}, {"roomFull", 150}}));
}

TEST_P(Rooms, AllWhoJoinOneNameAtOnceMeetInOneRoom) {
  Testbed bed({.nodes = 3, .store = GetParam()});
  Racers racers(bed, 100);
  racers.ask([](auto message) { message.initJoinByName().setName("hall"); });
  EXPECT_EQ(racers.answers(), (Answers{{"joined", 100}}));
  EXPECT_EQ(bed.count("rooms"), 1);
  EXPECT_EQ(bed.number("SELECT seats FROM rooms"), 100);
}

TEST_P(Rooms, RacesOfCreateJoinAndCloseLeaveNoRoomOrSeatBehind) {
  Testbed bed({.nodes = 3,
               .store = GetParam(),
               .options = {"--grace-seconds", "0", "--empty-room-seconds", "1"}});
  for (int round = 0; round < sized(10, 100); ++round) {
    Player host(bed.node(round % 3).gateway(), fmt::format("host-{}", round));
    const auto room = host.create("yard").getRoom().getId();
    Racers racers(bed, 12);
    Process closing(troupe_with({"admin", "--data", bed.data(), "close", std::to_string(room)}));
    pass_time(round % 10 * 25ms);
    racers.ask([&](auto message) {
      if (round % 3 == 0) message.setJoinById(room);
      if (round % 3 == 1) message.initJoinByName().setName("yard");
      if (round % 3 == 2) message.initCreate().setName("yard");
    });
    // In every other round the racers hang up without ever arriving.
    if (round % 2 == 0) racers.answers();
  }
  bed.wait_until_empty();
  EXPECT_THAT(audit(bed), IsEmpty());
}

TEST_P(Rooms, ClosingOneTellsItsPlayersAndSparesTheOthers) {
  Testbed bed({.store = GetParam()});
  Player ann(bed.node(0).gateway(), "ann");
  Player bob(bed.node(1).gateway(), "bob");
  ann.join("yard");
  bob.join("hall");
  bed.admin_json({"close", "yard"});

  EXPECT_EQ(reason_of(ann.inbox().next(Message::LEFT)), "roomClosed");
  use(bob, skill::prick);
  EXPECT_EQ(bed.rooms().size(), 1);
  EXPECT_EQ(bed.admin({"close", "yard"}).exit_code, 1);
}

TEST_P(Rooms, OneWhoseCodeThrowsEndsAloneAndIsNotRestored) {
  const Rig rig;
  Testbed bed({.nodes = 1, .store = GetParam(), .program = rig.program()});
  Player ann(bed.node(0).gateway(), "ann");
  Player bob(bed.node(0).gateway(), "bob");
  bob.join("yard");
  use(bob, skill::cut);
  ann.join("cursed");

  EXPECT_EQ(reason_of(ann.inbox().next(Message::LEFT)), "roomFailed");
  wait_for_ticks(bob, 20);
  EXPECT_EQ(bob.client().epoch(), 1);
  restart(bed.node(0));
  wait_for_epoch(bob, 2);
  EXPECT_EQ(bed.rooms().size(), 1);
  const Json failed = bed.admin_json({"status"}).at("failed_rooms");
  ASSERT_EQ(failed.size(), 1);
  EXPECT_THAT(failed[0].at("failure").get<std::string>(), HasSubstr("it is cursed"));
}

TEST(DeadlyRoom, IsGivenUpAfterItHasKilledSixNodes) {
  const Rig rig;
  Testbed bed({.nodes = 1, .program = rig.program()});
  Player ann(bed.node(0).gateway(), "ann");
  ann.join("deadly");
  // After its third crash it is restored only at random times.
  for (int deaths = 0; deaths < 6; ++deaths) {
    EXPECT_EQ(bed.node(0).process().wait(90s).exit_code, 128 + SIGKILL);
    bed.node(0).start();
  }
  EXPECT_EQ(reason_of(ann.inbox().next(Message::LEFT, 90s)), "roomFailed");
  ann.join("yard");
}

struct Footprint {
  double resident_kib = 0;
  std::ptrdiff_t descriptors = 0;
};

Footprint footprint_of(Testbed& bed) {
  Footprint sum;
  for (Node& node : bed.nodes()) {
    const pid_t pid = node.process().pid();
    sum.resident_kib += bots::process_usage({pid}).resident_kib;
    sum.descriptors +=
        std::distance(std::filesystem::directory_iterator(fmt::format("/proc/{}/fd", pid)), {});
  }
  return sum;
}

TEST_P(Rooms, OpeningAndClosingManyLeavesTheNodesAndTheDatabaseFlat) {
  Testbed bed({.nodes = 3, .store = GetParam(), .options = {"--history-seconds", "0"}});
  const int rooms = sized(1500, 50'000);
  const auto footprint_after = [&](int opened) {
    const auto has_opened = [&] {
      pass_time(50ms);
      return bed.number("SELECT coalesce(min(id), 0) FROM rooms") >= opened;
    };
    wait_for("rooms to open", has_opened, 500s);
    return footprint_of(bed);
  };
  Crowd crowd(bed, "blinks", sized(60, 200));
  const Footprint warm = footprint_after(rooms / 3);
  const Footprint last = footprint_after(rooms);
  EXPECT_THAT(crowd.stop(Loss::nothing), IsEmpty());

  fmt::print("the nodes grew from {} to {} KiB\n", warm.resident_kib, last.resident_kib);
  EXPECT_LT(last.resident_kib - warm.resident_kib, 3 * 4096);
  EXPECT_LE(last.descriptors, warm.descriptors + 6);
  bed.wait_until_empty();
  for (const char* table : {"past_rooms", "checkpoints", "journal", "commands"}) {
    EXPECT_TRUE(eventually([&] { return bed.count(table) == 0; })) << table;
  }
  const int own_actors_and_two_links = 13;
  for (const Node& node : bed.nodes()) {
    EXPECT_TRUE(eventually([&] { return metric(node, "actors") == own_actors_and_two_links; }))
        << metric(node, "actors");
  }
}

}  // namespace
}  // namespace troupe::harness
