#include "store/mail.hpp"

#include "store/test_rows.hpp"

namespace troupe::store {
namespace {

struct Post : TestRows {
  /// Opens `guild/1`, and empties its inbox.
  Service& open_guild() {
    send_mail(rows, "", {"guild/1", {"hello"}}, policy);
    rows.inbox_sizes.clear();
    return rows.services.at("guild/1");
  }

  std::string refusal_of_call(const std::string& address) {
    const char* refusal = post_call(rows, address, {.caller = "ann"}, {node, 1}, policy);
    return refusal == nullptr ? "" : refusal;
  }
};

TEST_F(Post, AFullInboxRefusesCallsFirstThenMailAndAtLastItsOwnReturns) {
  const RoomId guild = open_guild().room;
  const room::Mail mail{"guild/1", {"hello"}};
  rows.inbox_sizes[guild].items = max_inbox_items - 1;
  EXPECT_EQ(refusal_of_call("guild/1"), "busy");
  store({mail, mail});
  EXPECT_EQ(items_for<room::ReceivedMail>(guild).back().from, "1");
  EXPECT_EQ(items_for<room::Undelivered>(1).size(), 1U);

  rows.inbox_sizes[guild] = {.bytes = max_inbox_bytes};
  rows.inbox_sizes[1].items = 2 * max_inbox_items - 1;
  store({mail, mail});
  EXPECT_EQ(items_for<room::Undelivered>(1).size(), 2U);
  ASSERT_EQ(rows.dropped_mail.size(), 1U);
  EXPECT_EQ(rows.dropped_mail[0].sender, "1");
  EXPECT_EQ(rows.dropped_mail[0].mail.address, "guild/1");
}

TEST_F(Post, LostMailThatCannotGoBackIsLogged) {
  rows.receivers[2] = {node};
  for (const char* sender : {"", "99"}) {
    send_mail(rows, sender, {"2", {"hello"}}, policy);
    return_lost_item(rows, InboxEntry(rows.inbox.back()), policy);
    ASSERT_FALSE(rows.dropped_mail.empty());
    EXPECT_EQ(rows.dropped_mail.back().sender, sender);
    EXPECT_EQ(rows.dropped_mail.back().mail.message.name, "hello");
  }
}

TEST_F(Post, LostMailGoesBackOnceAndItsReturnIsNeverSentOn) {
  rows.receivers[2] = {node};
  store({room::Mail{"2", {"hello"}}});
  return_lost_item(rows, InboxEntry(rows.inbox.at(0)), policy);
  EXPECT_EQ(items_for<room::Undelivered>(1).at(0).mail.address, "2");
  return_lost_item(rows, InboxEntry(rows.inbox.at(1)), policy);
  EXPECT_EQ(rows.inbox.size(), 2U);
  ASSERT_EQ(rows.dropped_mail.size(), 1U);
  EXPECT_EQ(rows.dropped_mail[0].mail.address, "2");
}

TEST_F(Post, AServiceIsReachedOnlyByItsAddress) {
  const RoomId guild = open_guild().room;
  EXPECT_EQ(send_mail(rows, "", {std::to_string(guild), {"hello"}}, policy),
            MailResult::no_such_address);
}

TEST_F(Post, AServiceSleepsOnlyWithAnEmptyInboxAndWakesInANewEpoch) {
  const Service& guild = open_guild();
  rows.inbox_sizes[guild.room].items = 1;
  EXPECT_EQ(end(guild.room, SleepRequest{}).ending, CommitReceipt::Ending::refused);
  delete_inbox_item(rows, guild.room, 1);
  EXPECT_EQ(end(guild.room, SleepRequest{}).ending, CommitReceipt::Ending::done);
  EXPECT_FALSE(rows.rooms.contains(guild.room));
  EXPECT_EQ(guild.wakes_at, 0);

  EXPECT_EQ(refusal_of_call("guild/1"), "");
  EXPECT_EQ(rows.rooms.at(guild.room).epoch, 2U);
}

TEST_F(Post, ATimerWakesItsServiceEvenIfTheClockWasSetBack) {
  Service& guild = open_guild();
  rows.now -= 500'000;
  end(guild.room, SleepRequest{.time_ms = 5000, .due_ms = 65'000});
  rows.now += 60'000 - early_waking_ms - 1;
  wake_if_due(rows, guild, policy);
  EXPECT_FALSE(guild.is_awake);
  ++rows.now;
  wake_if_due(rows, guild, policy);
  EXPECT_TRUE(guild.is_awake);
}

TEST_F(Post, OneAccountWakesABoundedNumberOfServices) {
  for (int key = 0; key < max_services_woken; ++key) {
    EXPECT_EQ(refusal_of_call("guild/" + std::to_string(key)), "");
  }
  EXPECT_EQ(refusal_of_call("guild/another"), "tooManyServices");
  EXPECT_EQ(refusal_of_call("guild/0"), "");
  EXPECT_EQ(rows.services.size(), max_services_woken);
}

TEST_F(Post, AFailureBlamesOnlyALoneSuspect) {
  const Service& guild = open_guild();
  end(guild.room, CloseRequest{"boom", std::vector<InboxItemId>{4, 5}});
  EXPECT_TRUE(is_under_suspicion(guild, rows.rooms.at(guild.room)));
  end(guild.room, CloseRequest{"boom", std::vector<InboxItemId>{5}});
  EXPECT_TRUE(guild.is_awake);
  EXPECT_EQ(rows.refused_items, std::vector<InboxItemId>{5});
  EXPECT_TRUE(rows.past_rooms.empty());
}

TEST_F(Post, AFailureThatIsNotTextIsStoredWithEscapes) {
  const Service& guild = open_guild();
  end(guild.room, CloseRequest{"bad key \xff"});
  EXPECT_EQ(guild.failure, R"("bad key \xff")");
  end(1, CloseRequest{std::string("a\0b", 3)});
  EXPECT_EQ(rows.past_rooms.at(0).failure, R"("a\x00b")");
}

TEST_F(Post, AServiceThatFailsByItselfBacksOffAndKeepsItsMail) {
  Service& guild = open_guild();
  end(guild.room, CloseRequest{"boom", std::vector<InboxItemId>()});
  EXPECT_EQ(refusal_of_call("guild/1"), "serviceFailed");
  EXPECT_EQ(send_mail(rows, "", {"guild/1", {"hello"}}, policy), MailResult::posted);
  EXPECT_FALSE(guild.is_awake);
  rows.now += 1000;
  wake_if_due(rows, guild, policy);
  EXPECT_TRUE(guild.is_awake);
  EXPECT_TRUE(rows.refused_items.empty());
}

}  // namespace
}  // namespace troupe::store
