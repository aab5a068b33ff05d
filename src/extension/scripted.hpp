#pragma once

#include <memory>
#include <string>
#include <utility>

#include "script/arguments.hpp"
#include "script/host.hpp"
#include "script/room_context.hpp"
#include "troupe/extension.hpp"

namespace troupe::extension {

/// A room's script as one of its extensions. This is the part that every scripted room has; a world
/// and a battle add their own hooks and methods.
template <class Hooks, class State>
class Scripted : public Hooks, public script::Binding {
 public:
  /// The state must outlive it. Give it a host before anything else.
  explicit Scripted(State& state) : state_(state) {}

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

  /// The room of a method call, to read it or to change it.
  static State& to_read(lua_State* lua) { return of(lua).state_; }
  static State& to_change(lua_State* lua) {
    Scripted& self = of(lua);
    if (self.asking_ == nullptr) return self.state_;
    throw lua::Error(std::string("the hook '") + self.asking_ +
                     "' can only read the room; change it from another handler");
  }

  bool has_update_for(ObjectId player) const {
    return (player == ObjectId::none || knows(player)) && host_->has_news_for(player);
  }

  void begin_tick(State& /*room*/) override {
    if (!host_->room().is_open) {
      host_->open();
      adopt_players();
    }
    while (host_->run_due_timer()) {
    }
  }

  void end_tick(State& /*room*/) override { host_->run_tick_handler(); }

  void before_enter(const State& /*room*/, const room::Entrant& entrant) override {
    host_->add_player(entrant);
  }

  void cancel_enter(ObjectId player) override {
    if (knows(player)) host_->drop_player(player);
  }

  std::string entry_refusal(State& /*room*/, ObjectId player) override {
    return host_->join(player).value_or("");
  }

  void before_leave(State& /*room*/, ObjectId /*player*/, std::string_view reason) override {
    leave_reason_ = reason;
  }

  void on_leave(State& /*room*/, ObjectId player) override {
    const std::string reason = std::exchange(leave_reason_, reason::asked);
    if (knows(player)) host_->leave(player, reason);
  }

  bool handle_message(State& /*room*/, ObjectId player, room::InputNumber number,
                      const room::Message& message) override {
    return knows(player) && host_->handle_message(player, number, message);
  }

  bool handle_inbox(State& /*room*/, const room::InboxItem& item) override {
    const auto* replacement = std::get_if<room::ReplaceData>(&item);
    return (replacement == nullptr || knows(replacement->player)) && host_->handle_inbox(item);
  }

  void set_connected(State& /*room*/, ObjectId player, bool is_connected) override {
    if (knows(player)) host_->set_connected(player, is_connected);
  }

  void set_balances(State& /*room*/, ObjectId player, const Amounts& balances) override {
    if (knows(player)) host_->set_balances(player, balances);
  }

  Value inspect(const State& /*room*/) override { return host_->inspect(); }

 protected:
  using Push = script::Host::Push;
  using Read = script::Host::Read;

  State& state() const { return state_; }

  /// Introduces those who were in the room before its script was.
  virtual void adopt_players() {}

  /// False for a player whom `join` refused after a reload, and who is about to be kicked.
  bool knows(ObjectId player) const { return host_->room().players.contains(player); }

  /// No hook runs before `open`.
  bool has(script::Handler hook) const { return host_->room().is_open && host_->has(hook); }

  /// Runs a hook while the rules hold references, so that it may read the room but not change it.
  /// `read` finds one result.
  void ask(const char* hook, const Push& push, const Read& read) const {
    const char* const outer = std::exchange(asking_, hook);
    // A fault ends the room, so nothing is lost if it skips the last line.
    host_->run({"", hook}, push, 1, read);
    asking_ = outer;
  }

 private:
  static Scripted& of(lua_State* lua) {
    script::room_argument(lua);
    return static_cast<Scripted&>(*script::Host::of(lua).binding());
  }

  State& state_;
  std::unique_ptr<script::Host> host_;
  std::string leave_reason_ = reason::asked;
  mutable const char* asking_ = nullptr;  ///< The hook that is running and may only read, if any.
};

}  // namespace troupe::extension
