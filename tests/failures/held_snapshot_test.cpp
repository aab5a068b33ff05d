#include "failures/support/all.hpp"

namespace troupe::harness {
namespace {

/// The pages of the database's tables and indexes that an average transaction reads.
double pages_per_transaction(Testbed& bed) {
  const auto count = [&] {
    store::Row row = bed.query(R"(
      SELECT (SELECT CAST(sum(heap_blks_hit + heap_blks_read + coalesce(idx_blks_hit, 0) +
                              coalesce(idx_blks_read, 0)) AS BIGINT) FROM pg_statio_user_tables),
             xact_commit FROM pg_stat_database WHERE datname = current_database())")
                         .at(0);
    return std::pair{row.number(), row.number()};
  };
  // A backend reports its counts once a second.
  pass_time(1500ms);
  const auto before = count();
  pass_time(3s);
  const auto after = count();
  return static_cast<double>(after.first - before.first) / (after.second - before.second);
}

/// Makes the row versions that so many heartbeats and commits of each node would leave.
void age_counters(Testbed& bed, int versions) {
  bed.postgres().query(fmt::format(R"(
    DO $$ DECLARE n BIGINT; w TEXT; BEGIN
      SET synchronous_commit = off;
      SET enable_seqscan = off;
      FOR i IN 1..{} LOOP
        FOR n IN SELECT id FROM nodes LOOP
          UPDATE leases SET counter = counter + 1 WHERE node = n
            AND counter = (SELECT counter FROM leases WHERE node = n ORDER BY counter DESC LIMIT 1);
          COMMIT;
          UPDATE progress SET number = number + 1 WHERE node = n
            AND number = (SELECT number FROM progress WHERE node = n ORDER BY number DESC LIMIT 1);
          COMMIT;
        END LOOP;
      END LOOP;
    END $$)",
                                   versions));
}

// While a snapshot is held, as by pg_dump, PostgreSQL keeps every version of every row.
TEST(HeldSnapshot, DoesNotMakeTransactionsReadMoreAsTimePasses) {
  Testbed bed({.store = Store::postgresql});
  Player ann(bed.node(0).gateway(), "ann");
  const auto yard = ann.join("yard").getRoom().getId();
  bed.move(yard, bed.node(1));
  const Repeat play(100ms, [&] { ann.cast(skill::prick, ann.id()); });
  const auto holder = bed.connect();
  holder->query("SET idle_in_transaction_session_timeout = 0");
  holder->begin_reading();
  holder->query("SELECT count(*) FROM nodes");

  const double fresh = pages_per_transaction(bed);
  age_counters(bed, sized(6'000, 72'000));  // Ten minutes, or two hours.
  const double aged = pages_per_transaction(bed);
  fmt::print("a transaction read {:.1f} pages at first and {:.1f} later\n", fresh, aged);
  EXPECT_LT(aged, 2 * fresh);
  EXPECT_EQ(bed.count("pg_stat_activity WHERE age(backend_xmin) > 6000"), 1);

  const auto epoch = bed.epoch_of(yard);
  bed.node(1).process().kill();
  wait_for_epoch(ann, epoch + 1);
  EXPECT_EQ(bed.count("nodes WHERE state = 'dead'"), 1);
}

}  // namespace
}  // namespace troupe::harness
