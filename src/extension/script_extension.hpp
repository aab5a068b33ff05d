#pragma once

#include <memory>
#include <string>
#include <utility>

#include "script/arguments.hpp"
#include "script/host.hpp"
#include "script/room_context.hpp"
#include "troupe/extension.hpp"

namespace troupe::extension {

/// Runs a room's Lua script as one of the room's extensions. This is the part that worlds and
/// battles share, and each adds its own hooks and methods. `Hooks` is the kind's Extension class,
/// and `State` is its WorldImpl or BattleImpl.
template <class Hooks, class State>
class ScriptExtension : public Hooks, public script::Binding {
 public:
  using Room = typename Hooks::RoomType;

  /// The state must outlive this object. Create or restore its host before calling anything else.
  explicit ScriptExtension(State& state) : state_(state) {}

  // Each throws lua::Error or lua::Fault if the script does not load, and then changes nothing.
  void create_host(const room::Origin& origin) {
    host_ = std::make_unique<script::Host>(origin, this);
  }
  void restore_host(const room::Origin& origin, stored::script::State::Reader saved) {
    host_ = std::make_unique<script::Host>(origin, this, state_.tick, saved);
  }
  void reload_host(const content::SharedBundle& content, const content::Blueprint& blueprint) {
    host_ = host_->reloaded(content, blueprint);
  }

  script::Host& host() const { return *host_; }

  /// These return the room on which a Lua method was called. The second throws inside a hook that
  /// may only read.
  static State& state_for_reading(lua_State* lua) { return of(lua).state_; }
  static State& state_for_writing(lua_State* lua) {
    ScriptExtension& self = of(lua);
    if (self.read_only_hook_ == nullptr) return self.state_;
    throw lua::Error(std::string("the hook '") + self.read_only_hook_ +
                     "' can only read the room; change it from another handler");
  }

  bool has_update_for(ObjectId player) const {
    return (player == ObjectId::none || knows(player)) && host_->has_news_for(player);
  }

  void begin_tick(Room& /*room*/) override {
    if (!host_->room().is_open) {
      host_->open();
      adopt_players();
    }
    while (host_->run_due_timer()) {
    }
  }

  void end_tick(Room& /*room*/) override { host_->run_tick_handler(); }

  void before_enter(const Room& /*room*/, const room::Entrant& entrant) override {
    host_->add_player(entrant);
  }

  void cancel_enter(ObjectId player) override {
    if (knows(player)) host_->drop_player(player);
  }

  std::string entry_refusal(Room& /*room*/, ObjectId player) override {
    return host_->join(player).value_or("");
  }

  void before_leave(Room& /*room*/, ObjectId /*player*/, std::string_view reason) override {
    leave_reason_ = reason;
  }

  void on_leave(Room& /*room*/, ObjectId player) override {
    const std::string reason = std::exchange(leave_reason_, reason::asked);
    if (knows(player)) host_->leave(player, reason);
  }

  bool handle_message(Room& /*room*/, ObjectId player, room::InputNumber number,
                      const room::Message& message) override {
    return knows(player) && host_->handle_message(player, number, message);
  }

  bool handle_inbox(Room& /*room*/, const room::InboxItem& item) override {
    const auto* replacement = std::get_if<room::ReplaceData>(&item);
    return (replacement == nullptr || knows(replacement->player)) && host_->handle_inbox(item);
  }

  void set_connected(Room& /*room*/, ObjectId player, bool is_connected) override {
    if (knows(player)) host_->set_connected(player, is_connected);
  }

  void set_balances(Room& /*room*/, ObjectId player, const Amounts& balances) override {
    if (knows(player)) host_->set_balances(player, balances);
  }

  Value inspect(const Room& /*room*/) override { return host_->inspect(); }

 protected:
  using Push = script::Host::Push;
  using Read = script::Host::Read;

  State& state() const { return state_; }

  /// Runs the script's `join` for the players who were in the room before a reload added the
  /// script.
  virtual void adopt_players() {}

  /// This is false for a player whom `join` refused after a reload, and who is about to be kicked.
  bool knows(ObjectId player) const { return host_->room().players.contains(player); }

  /// Whether the script has this hook and it may run. No hook runs before the script's `open`.
  bool has(script::Handler hook) const { return host_->room().is_open && host_->has(hook); }

  /// Runs a hook in the middle of the rules, which hold references into the room. So the hook may
  /// read the room but not change it. `read` finds one result on the stack.
  void run_read_only(const char* hook, const Push& push, const Read& read) const {
    const char* const outer = std::exchange(read_only_hook_, hook);
    // If this throws, the room ends, so it does not matter that the next line is skipped.
    host_->run({"", hook}, push, 1, read);
    read_only_hook_ = outer;
  }

 private:
  static ScriptExtension& of(lua_State* lua) {
    script::room_argument(lua);
    return static_cast<ScriptExtension&>(*script::Host::of(lua).binding());
  }

  State& state_;
  std::unique_ptr<script::Host> host_;
  std::string leave_reason_ = reason::asked;
  mutable const char* read_only_hook_ = nullptr;  ///< The read-only hook that is running, if any.
};

}  // namespace troupe::extension
