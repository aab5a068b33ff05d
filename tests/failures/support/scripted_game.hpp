#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "cluster/support/player.hpp"
#include "core/files.hpp"
#include "failures/support/testbed.hpp"

namespace troupe::harness {

/// Content that has one scripted room for each script, under its name.
class ScriptedGame {
 public:
  ScriptedGame(std::initializer_list<std::pair<std::string, std::string>> scripts) {
    std::filesystem::create_directory(folder_ / "scripts");
    std::string rooms = "name,kind,script,capacity\n";
    for (const auto& [name, text] : scripts) {
      rooms += fmt::format("{0},script,{0}.lua,8\n", name);
      write(name, text);
    }
    write_file(folder_ / "rooms.csv", rooms);
  }

  void write(const std::string& name, const std::string& text) const {
    write_file(file_of(name), text);
  }

  /// The first line of the script that has this text, as in "race.lua:7:".
  std::string position_of(const std::string& name, const std::string& text) const {
    const std::string script = read_file(file_of(name));
    const std::size_t at = script.find(text);
    if (at == std::string::npos) throw std::runtime_error(name + " does not have " + text);
    return fmt::format("{}.lua:{}:", name, 1 + std::ranges::count(script.substr(0, at), '\n'));
  }

  /// For nodes that reach PostgreSQL through a relay.
  TestbedOptions on_nodes(int nodes, const Words& options = {}) const {
    TestbedOptions bed{.nodes = nodes, .store = Store::postgresql};
    bed.options = options;
    bed.content = folder_.path();
    bed.round_trip = std::max(default_round_trip(), 1us);
    return bed;
  }

 private:
  std::string file_of(const std::string& name) const {
    return folder_ / ("scripts/" + name + ".lua");
  }

  TempFolder folder_;
};

/// Moves the player's room to another node, and waits until the player sees it there.
inline Node& move_room_of(Player& player, Testbed& bed) {
  const std::uint64_t room = player.client().room();
  Node& target = bed.other_than(bed.owner_of(room));
  bed.move(room, target);
  wait_for("the room's new node", [&] { return player.joined().getNode() == target.name(); });
  player.wait_until_in_room();
  return target;
}

}  // namespace troupe::harness
