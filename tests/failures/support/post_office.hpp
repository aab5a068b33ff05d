#pragma once

#include "failures/support/all.hpp"

/// What the tests of mail, transfers and services share.
namespace troupe::harness {

inline constexpr const char* mail_content = TROUPE_SOURCE_DIR "/tests/fixtures/mail";

/// Services fall asleep after a second.
inline TestbedOptions post_office(Store store, int nodes = 2) {
  return {.nodes = nodes,
          .store = store,
          .options = {"--empty-room-seconds", "1"},
          .content = mail_content};
}

/// A player in a new room of the kind `post`, which runs on `host`.
struct Clerk : Player {
  Clerk(Testbed& bed, const Node& gateway, const Node& host, const std::string& name)
      : Player(gateway.gateway(), name), room(create(name + "'s", "post").getRoom().getId()) {
    bed.move(room, host);
    wait_until_in_room();
  }

  void wait_until(const std::string& field, int value) {
    wait_for(fmt::format("{} to be {}", field, value),
             [&] { return state().value(field, 0) >= value; });
  }

  std::uint64_t room;
};

inline void expect_each_note_once(Testbed& bed, Clerk& receiver, int total) {
  receiver.wait_until("got", total);
  wait_for("the inboxes to empty", [&] { return bed.count("inbox") == 0; });
  receiver.send("recall");
  EXPECT_EQ(receiver.state().at("got"), total);
  EXPECT_EQ(receiver.state().at("out_of_turn"), 0);
}

inline void wait_until_asleep(Testbed& bed) {
  wait_for("the services to sleep", [&] { return bed.count("rooms WHERE is_service = 1") == 0; });
}

inline std::uint64_t room_of_service(Testbed& bed, const std::string& address) {
  return bed.number("SELECT room FROM services WHERE address = $1", {address});
}

}  // namespace troupe::harness
