#include "store/sql/contents.hpp"

#include "core/crypto.hpp"
#include "store/sql/locks.hpp"
#include "store/sql/log.hpp"

namespace troupe::store {

std::string current_content(Database& db) {
  return db.query("SELECT content FROM cluster").at(0).text();
}

std::optional<Bytes> read_content(Database& db, const std::string& hash) {
  auto row = db.first("SELECT archive FROM contents WHERE hash = $1", {hash});
  return row ? std::optional(row->bytes()) : std::nullopt;
}

bool publish_content(Database& db, const Bytes& archive) {
  // A version that was current lately is kept, because a checkpoint that is not stored yet may name
  // it.
  constexpr std::int64_t kept_ms = 60 * 60 * 1000;
  std::int64_t now = 0;
  db.begin();
  db.lock({lock_key::content}, Database::LockMode::exclusive);
  db.read_clock(now);
  const std::string earlier = current_content(db);
  db.execute("UPDATE contents SET published_at = $1 WHERE hash = (SELECT content FROM cluster)",
             {now});
  db.execute(R"(DELETE FROM contents WHERE published_at < $1
                   AND hash NOT IN (SELECT content FROM checkpoints UNION SELECT content FROM rooms
                                    UNION SELECT content FROM services))",
             {now - kept_ms});

  const std::string hash = hash_of(archive);
  db.execute(R"(INSERT INTO contents (hash, published_at, archive) VALUES ($1, $2, $3)
                   ON CONFLICT (hash) DO NOTHING)",
             {hash, now, archive});
  db.execute("UPDATE cluster SET content = $1", {hash});
  if (hash != earlier) {
    const char* prefix =
        earlier.empty() ? "The cluster began with content " : "The cluster switched to content ";
    append_to_log(db, {{LogEntry::Kind::content, now, prefix + hash.substr(0, 8)}});
  }
  db.commit();
  return hash != earlier;
}

}  // namespace troupe::store
