// What a node must cope with in the ways that PostgreSQL is really set up.
#include "failures/support/all.hpp"

#include "failures/support/http_api.hpp"

namespace troupe::harness {
namespace {

int occurrences(const std::string& text, const std::string& part) {
  int count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

/// Debian's PgBouncer in front of the server.
class PgBouncer {
 public:
  PgBouncer(const Postgres& postgres, const std::string& pool_mode) {
    write_file(folder_ / "users", "\"troupe\" \"\"\n");
    write_file(folder_ / "ini",
               fmt::format("[databases]\npostgres = host=127.0.0.1 port={}\n"
                           "[pgbouncer]\nlisten_addr = 127.0.0.1\n"
                           "listen_port = {}\nunix_socket_dir =\n"
                           "auth_type = trust\nauth_file = {}\npool_mode = {}\n",
                           postgres.port(), ports_.first(), folder_ / "users", pool_mode));
    Process({"/usr/bin/chmod", "-R", "a+rX", folder_.path()}).wait();
    process_.emplace(Words{"/usr/sbin/pgbouncer", folder_ / "ini"}, postgres.process_options())
        .wait_until_logged("process up");
  }

  std::string url() const { return Postgres::url_at(ports_.first()); }

 private:
  TempFolder folder_;
  Ports ports_;
  std::optional<Process> process_;
};

struct PostgreSQL : testing::Test {
  /// A node that is not expected to become ready at once.
  Process launch_node(const std::string& url) const {
    return Process(
        troupe_with({"serve", "--guests", "--content", test_content, "--data", bed.data(), "--port",
                     std::to_string(ports.first()), "--store", url}));
  }

  std::string url_of(const std::string& user, const std::string& database = "postgres") {
    return fmt::format("postgresql://{}@127.0.0.1:{}/{}", user, bed.postgres().port(), database);
  }

  void expect_a_reward_to_be_stored(const bots::Gateway& gateway) {
    Player ann(gateway, "ann");
    ann.join("yard");
    strike_dummy(ann);
    ann.inbox().next(Message::REWARD);
    EXPECT_EQ(bed.balance("ann", "gold"), gold_of_a_dummy);
  }

  Testbed bed{{.nodes = 0, .store = Store::postgresql}};
  Ports ports;
};

TEST_F(PostgreSQL, AUrlWithAStandbyFirstLeadsToThePrimary) {
  Postgres standby;
  standby.become_standby();
  ASSERT_EQ(standby.query("SELECT pg_is_in_recovery()"), "t\n");
  const std::string url = fmt::format("postgresql://troupe@127.0.0.1:{},127.0.0.1:{}/postgres",
                                      standby.port(), bed.postgres().port());
  expect_a_reward_to_be_stored(bed.add_node({"--store", url}).gateway());
}

TEST_F(PostgreSQL, ADefaultIsolationOfRepeatableReadChangesNothing) {
  bed.postgres().restart({.settings = {"default_transaction_isolation=repeatable read"}});
  for (int i = 0; i < 3; ++i) bed.add_node();
  bed.wait_until_linked();
  Crowd crowd(bed, "mixed", 40);
  wait_for("settlements", [&] { return bed.count("ledger WHERE item = 'medal'") >= 5; });
  bed.node(2).process().kill();
  bed.wait_until_marked_dead(bed.node(2));
  EXPECT_EQ(post_transfer(bed, bed.node(0), "bot-0", "grant", "gem:1"), 200);
  wait_for("the bots", [&] {
    return bed.count("accounts JOIN nodes ON nodes.id = gateway WHERE state = 'live'") == 40;
  });

  EXPECT_THAT(crowd.stop(Loss::last_inputs), IsEmpty());
  EXPECT_THAT(bed.postgres().log(), testing::Not(HasSubstr("could not serialize")));
  EXPECT_THAT(audit(bed), IsEmpty());
}

TEST_F(PostgreSQL, PgBouncerInTransactionModeGivesOneClearError) {
  const PgBouncer bouncer(bed.postgres(), "transaction");
  // The second finds server connections that the first has used.
  for (int tries = 0; tries < 2; ++tries) {
    const Finished end = launch_node(bouncer.url()).wait(20s);
    EXPECT_EQ(end.exit_code, 1);
    EXPECT_THAT(end.err, HasSubstr("PgBouncer"));
    EXPECT_EQ(occurrences(end.err, "\n"), 1) << end.err;
  }
  EXPECT_EQ(bed.count("pg_tables WHERE schemaname = 'public'"), 0);
}

TEST_F(PostgreSQL, AUserWhoMayNotCreateTablesIsToldSoAtTheStart) {
  bed.query("CREATE ROLE visitor LOGIN");
  bed.query("REVOKE CREATE ON SCHEMA public FROM PUBLIC");
  const Finished end = launch_node(url_of("visitor")).wait(20s);
  EXPECT_EQ(end.exit_code, 1);
  EXPECT_THAT(end.err, HasSubstr("permission denied"));
}

TEST_F(PostgreSQL, OperatorsAreWarnedWhileAnAccountsRowIsLocked) {
  Player ann(bed.add_node().gateway(), "ann");
  const auto warnings = [&] {
    return Json::parse(ask_as_operator(bed, bed.node(0), "GET", "status").body).at("warnings");
  };
  const auto holder = bed.connect();
  holder->query("SET idle_in_transaction_session_timeout = 0");
  holder->begin();
  holder->query("SELECT name FROM accounts WHERE name = 'ann' FOR UPDATE");
  EXPECT_THAT(warnings(), IsEmpty()) << "a short lock is normal";
  wait_for("a warning", [&] { return !warnings().empty(); });
  EXPECT_THAT(warnings().dump(), HasSubstr("has locked rows of the table accounts"));
  holder->commit();
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(PostgreSQL, TheHttpApisReuseTheirConnections) {
  bed.postgres().restart({.settings = {"log_connections=on"}});
  const Node& node = bed.add_node();
  const auto connections = [&] { return occurrences(bed.postgres().log(), "connection received"); };
  const int before = connections();
  ASSERT_GT(before, 0);
  for (int i = 0; i < 50; ++i) {
    ASSERT_EQ(ask_as_operator(bed, node, "GET", "status").status, 200);
    ASSERT_EQ(post_transfer(bed, node, "ann", std::to_string(i), "gem:1"), 200);
    ASSERT_EQ(post_transfer(bed, node, "ann", "refused", "gold:-1"), 409);
  }
  EXPECT_LE(connections() - before, 8);
}

TEST_F(PostgreSQL, TheHttpApisReplaceConnectionsThatARestartHasEnded) {
  const Node& node = bed.add_node();
  ASSERT_EQ(post_transfer(bed, node, "ann", "before", "gem:1"), 200);
  bed.postgres().restart({});
  EXPECT_EQ(post_transfer(bed, node, "ann", "after", "gem:1"), 200);
}

TEST_F(PostgreSQL, APasswordWithABadEscapeIsNotPrinted) {
  for (const std::string& url : {url_of("game:s3cret%zzword"), url_of("game:s3cret%00word"),
                                 url_of("game") + "?password=s3cret%zzword"}) {
    const Finished end = launch_node(url).wait(20s);
    EXPECT_NE(end.exit_code, 0);
    EXPECT_THAT(end.err, HasSubstr("URL"));
    EXPECT_THAT(end.out + end.err, testing::Not(HasSubstr("s3cret")));
  }
}

TEST_F(PostgreSQL, AWrongPasswordOrDatabaseNameEndsAStartingNode) {
  bed.postgres().add_user("game", "s3cret%word");
  for (const auto& [url, cause] :
       {std::pair{url_of("game:s3cret"), "password authentication failed"},
        std::pair{url_of("game"), "no password"},
        std::pair{url_of("game:s3cret%25word", "typo"), "typo"}}) {
    const Finished end = launch_node(url).wait(20s);
    EXPECT_EQ(end.exit_code, 1);
    EXPECT_THAT(end.err, HasSubstr(cause));
    EXPECT_THAT(end.out + end.err, testing::Not(HasSubstr("s3cret")));
  }
  expect_a_reward_to_be_stored(bed.add_node({"--store", url_of("game:s3cret%25word")}).gateway());
}

TEST_F(PostgreSQL, AStartingNodeWaitsForAnAbsentDatabase) {
  bed.postgres().stop();
  Process node = launch_node(bed.postgres().url());
  node.wait_until_logged("waiting for the database");
  bed.postgres().start();
  node.wait_until_ready();
  expect_a_reward_to_be_stored(on_loopback(ports.first()));
}

TEST_F(PostgreSQL, ANodeThatWaitsForTheDatabaseStopsAtSigterm) {
  bed.postgres().stop();
  Process node = launch_node(bed.postgres().url());
  node.wait_until_logged("waiting for the database");
  node.signal(SIGTERM);
  EXPECT_TRUE(eventually([&] { return !node.running(); }, 5s));
}

}  // namespace
}  // namespace troupe::harness
