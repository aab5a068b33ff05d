#pragma once

#include <array>
#include <map>
#include <string>

#include "lua/sandbox.hpp"
#include "script/binding.hpp"
#include "troupe/content.hpp"

namespace troupe::script {

class Host;

/// A loaded script with the objects `room` and `player` that its handlers get. It can be made again
/// at any time from the room's tables.
class Program {
 public:
  /// A room's own tables, in the order of an image.
  static constexpr std::array<const char*, 3> room_tables{"state", "secret", "params"};

  /// What a player's object holds. An image has its view and then its data.
  enum Slot : std::uint8_t { view = 1, data, name, balances };

  /// Throws lua::Error or lua::Fault if the script does not load. Without a host, no handler may
  /// run.
  Program(const content::Bundle& content, const content::Blueprint& blueprint, Host* host);

  static Program& of(lua_State* state) {
    return *static_cast<Program*>(lua::Sandbox::of(state).owner());
  }

  Host& host() const { return *host_; }
  lua::Sandbox& sandbox() { return sandbox_; }
  lua_State* state() const { return sandbox_.state(); }

  /// Whether it is one that a world or a battle adds to the handlers of every script.
  static bool is_hook(Handler handler);

  bool has(Handler handler) const { return find(handler) != LUA_NOREF; }
  std::vector<std::string> names_in(std::string_view group) const;

  /// Pushes the handler and `room`, or returns false if there is no such handler.
  bool push_handler(Handler handler);

  static bool is_room(lua_State* state, int index);
  void push_room_table(const char* name);
  void pop_into_room_table(const char* name);

  /// Pops the player's data and then its view.
  void add_player(ObjectId player, const std::string& account);

  /// It is no longer in `room.players` and cannot be found by name, but its object still works.
  void unlist_player(const std::string& account);
  void remove_player(ObjectId player);

  /// These push nil for a player who is not here.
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

  // References into the registry.
  std::map<std::string, std::map<std::string, int, std::less<>>, std::less<>> handlers_;
  int room_ = LUA_NOREF;
  int room_fields_ = LUA_NOREF;
  int players_ = LUA_NOREF;  ///< Their objects, by id and by name.
};

}  // namespace troupe::script
