#pragma once

#include <array>
#include <map>
#include <string>

#include "lua/sandbox.hpp"
#include "script/binding.hpp"
#include "troupe/content.hpp"

namespace troupe::script {

class Host;

/// A script that is loaded into a Lua state, with the objects `room` and `player` that its handlers
/// get. It holds no state but the room's tables, so it can be made again from those at any time.
class Program {
 public:
  /// The room's own tables, in the order in which an image has them.
  static constexpr std::array<const char*, 3> room_tables{"state", "secret", "params"};

  /// The values that a player's object holds. An image has its view and then its data.
  enum Slot : std::uint8_t { view = 1, data, name, balances };

  /// Throws lua::Error or lua::Fault if the script does not load. If `host` is null, the script can
  /// be examined, but no handler may run.
  Program(const content::Bundle& content, const content::Blueprint& blueprint, Host* host);

  static Program& of(lua_State* state) {
    return *static_cast<Program*>(lua::Sandbox::of(state).owner());
  }

  Host& host() const { return *host_; }
  lua::Sandbox& sandbox() { return sandbox_; }
  lua_State* state() const { return sandbox_.state(); }

  /// Whether the handler is one that a kind adds, and not one that every script can have.
  static bool is_hook(Handler handler);

  bool has(Handler handler) const { return find(handler) != LUA_NOREF; }
  std::vector<std::string> names_in(std::string_view group) const;

  /// Pushes the handler and `room`, or returns false if there is no such handler.
  bool push_handler(Handler handler);

  static bool is_room(lua_State* state, int index);
  void push_room_table(const char* name);
  void pop_into_room_table(const char* name);

  /// Makes the player's object. It takes the player's data from the top of the stack, and its view
  /// from below that.
  void add_player(ObjectId player, const std::string& account);

  /// Removes the player from `room.players` and `room:player()`. Its object still works, as the
  /// `leave` handler needs.
  void unlist_player(const std::string& account);
  void remove_player(ObjectId player);

  /// These push the player's object, or nil if it is not in the room. The second takes the name
  /// from the stack.
  void push_player(ObjectId player);
  void push_player_named(int index);

  /// ObjectId::none if there is no such player.
  ObjectId player_named(const std::string& account);
  static ObjectId player_at(lua_State* state, int index);

  void push_slot(ObjectId player, Slot slot);
  void pop_into_slot(ObjectId player, Slot slot);

 private:
  void add_objects();
  void read_handlers(const std::string& file);
  int find(Handler handler) const;
  void push(int reference) { lua_rawgeti(state(), LUA_REGISTRYINDEX, reference); }
  void forget_player_list();

  Host* host_;
  lua::Sandbox sandbox_;

  // References into Lua's registry.
  std::map<std::string, std::map<std::string, int, std::less<>>, std::less<>> handlers_;
  int room_ = LUA_NOREF;
  int room_fields_ = LUA_NOREF;
  int players_ = LUA_NOREF;  ///< A table of the players' objects, by id and by name.
};

}  // namespace troupe::script
