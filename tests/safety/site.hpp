#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "cluster/support/player.hpp"
#include "cluster/support/raw_player.hpp"
#include "core/files.hpp"
#include "failures/support/play.hpp"
#include "failures/support/testbed.hpp"

namespace troupe::harness {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// The skills of tests/safety/content.
inline constexpr combat::SkillId poke = 1;
inline constexpr combat::SkillId slow_prick = 2;  ///< Takes 1 of the caster's hp, once a minute.
inline constexpr combat::SkillId quake = 3;       ///< Kills every grub and gnat of the room.
inline constexpr combat::SkillId gift = 4;        ///< No level has it.

struct Reply {
  int status = 0;
  Json body;
};

/// The text that each of the rows has under this key.
Words column_of(const Json& rows, const char* key);

void wait_for_log(Node& node, const std::string& text);

/// Runs a tool to its end and returns its output. Throws if it fails.
std::string run_tool(const Words& command);

/// "welcome", or the reason why the login ended.
std::string login_outcome(const bots::ClientOptions& options);

/// Moves one cell, and waits until the player is there.
void walk(Player& player, grid::Direction direction);

/// A cluster on tests/safety/content, as its studio's backend and operators reach it. Any thread
/// may make requests.
class Site : public Testbed {
 public:
  explicit Site(const Words& options = {}, int nodes = 1, Store store = Store::sqlite,
                const std::string& content = TROUPE_SOURCE_DIR "/tests/safety/content");

  bots::Gateway gateway(std::size_t index = 0) { return node(index).gateway(); }
  std::string secret(const std::string& name) const;
  /// The options for a client that logs in with a token, and not as a guest.
  bots::ClientOptions login_of(const std::string& account, std::size_t index = 0);

  Reply backend(const std::string& method, const std::string& path, const Json& body = {},
                std::size_t index = 0);
  Reply api(const std::string& method, const std::string& path, const std::string& body = {});
  /// Posts a transfer. If the database is too slow, it tries again, as a backend would.
  Reply transfer(const std::string& account, const std::string& key, const Words& items,
                 std::size_t index = 0);
};

/// A raw TCP or TLS connection, on which a test sends and reads any bytes.
class Wire final : private bots::Transport::Receiver {
 public:
  explicit Wire(const bots::Gateway& gateway) : transport_(bots::dial(loop(), gateway, *this)) {}

  void send(std::string_view bytes) { transport_->send(bytes_of(bytes)); }
  void wait_for_text(const std::string& text);
  /// Returns all that was received.
  std::string wait_until_closed();
  bool is_closed() const { return is_closed_; }

 private:
  void on_bytes(ByteSpan bytes) override { received_ += text_of(bytes); }
  void on_closed(const std::string& /*cause*/) override { is_closed_ = true; }

  std::string received_;
  bool is_closed_ = false;
  std::unique_ptr<bots::Transport> transport_;
};

}  // namespace troupe::harness
