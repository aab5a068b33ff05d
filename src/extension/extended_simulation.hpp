#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "extension/script_extension.hpp"
#include "room/encoding.hpp"

namespace troupe::extension {

/// Adds a game's extension and its script to a built-in simulation, which is a WorldSimulation or a
/// BattleSimulation. A room may have both, one or neither. This class passes on players, messages
/// and checkpoints. The rules themselves call the hooks that run within a tick.
template <class BuiltIn>
class ExtendedSimulation : public BuiltIn {
 public:
  using State = typename BuiltIn::State;
  using Hooks = typename BuiltIn::Hooks;
  using Script = typename BuiltIn::Script;
  using Saved = typename BuiltIn::Saved;

  /// If `saved` is given, the extension and the script are restored from it.
  ExtendedSimulation(State state, const room::Origin& origin, std::unique_ptr<Hooks> extension,
                     std::optional<typename Saved::Reader> saved = std::nullopt)
      : BuiltIn(std::move(state)), extension_(std::move(extension)) {
    if (!origin.blueprint->script.empty()) {
      script_ = std::make_unique<Script>(this->state());
      saved && saved->hasScript() ? script_->restore_host(origin, saved->getScript())
                                  : script_->create_host(origin);
    }
    list_extensions();
    if (saved && extension_) extension_->restore(this->state(), saved->getExtension());
  }

  void begin_tick(Tick tick, room::Effects& effects) override {
    effects_ = &effects;
    if (script_) script_->host().start_tick(tick, effects);
    BuiltIn::begin_tick(tick, effects);
    forward_requests();
  }

  void end_tick(room::Effects& effects) override {
    BuiltIn::end_tick(effects);
    forward_requests();
    if (extension_) effects.append(std::exchange(extension_->effects, {}));
    if (script_) script_->host().end_tick();
  }

  bool enter(const room::Entrant& entrant) override {
    refusal_.clear();
    if (extension_ && extension_->effects.locked.value_or(false) && !entrant.is_return) {
      return false;
    }
    call_all(&Hooks::before_enter, entrant);
    if (BuiltIn::enter(entrant) && confirm_entry(entrant.player)) {
      call_all(&Hooks::on_enter, entrant.player);
      return true;
    }
    for (Hooks* hooks : this->state().extensions) hooks->cancel_enter(entrant.player);
    return false;
  }

  std::string entry_refusal() const override { return refusal_; }

  void before_leave(ObjectId player, std::string_view reason) override {
    call_all(&Hooks::before_leave, player, reason);
  }

  bool leave(ObjectId player, wire::Avatar::Builder avatar) override {
    call_all(&Hooks::on_leave, player);
    return BuiltIn::leave(player, avatar);
  }

  void play(ObjectId player, room::InputNumber number, capnp::AnyPointer::Reader pointer,
            room::Effects& effects) override {
    if (!extension_) return BuiltIn::play(player, number, pointer, effects);
    const auto input = pointer.getAs<typename BuiltIn::Input>();
    if (!input.isExtension()) return BuiltIn::play(player, number, pointer, effects);
    if (const char* reason = extension_->play(this->state(), player, input.getExtension())) {
      effects.refusals.push_back({player, number, reason});
    }
    forward_requests();
  }

  bool handle_message(ObjectId player, room::InputNumber number, const room::Message& message,
                      room::Effects& /*effects*/) override {
    return call_until_handled(&Hooks::handle_message, player, number, message);
  }

  bool handle_inbox(const room::InboxItem& item, room::Effects& /*effects*/) override {
    if (!std::holds_alternative<room::ReplaceData>(item))
      return call_until_handled(&Hooks::handle_inbox, item);
    replace_data(item);
    if (extension_) extension_->handle_inbox(this->state(), item);
    forward_requests();
    return true;
  }

  void set_connected(ObjectId player, bool is_connected) override {
    BuiltIn::set_connected(player, is_connected);
    call_all(&Hooks::set_connected, player, is_connected);
  }

  void set_balances(ObjectId player, const Amounts& balances) override {
    BuiltIn::set_balances(player, balances);
    call_all(&Hooks::set_balances, player, balances);
  }

  Value inspect() override {
    for (Hooks* hooks : this->state().extensions) {
      if (Value value = hooks->inspect(this->state()); !value.is_nil()) return value;
    }
    return {};
  }

  void save(capnp::AnyPointer::Builder state) const override {
    BuiltIn::save(state);
    if (extension_) extension_->save(state.getAs<Saved>().getExtension());
    if (script_) script_->host().save(state.getAs<Saved>().initScript());
  }

  void write_scene(capnp::AnyPointer::Builder scene) const override {
    BuiltIn::write_scene(scene);
    if (!extension_) return;
    extension_->write_scene(this->state(), scene.getAs<typename BuiltIn::Scene>().getExtension());
  }

  bool has_fixed_scene() const override { return !extension_; }

  void write_snapshot(ObjectId player, capnp::AnyPointer::Builder pointer) override {
    BuiltIn::write_snapshot(player, pointer);
    auto snapshot = pointer.getAs<typename BuiltIn::Snapshot>();
    if (extension_) extension_->write_snapshot(this->state(), player, snapshot.getExtension());
    if (script_) script_->host().write_snapshot(player, snapshot.initScript());
  }

  room::Sight sight_of(ObjectId player) const override {
    room::Sight sight = BuiltIn::sight_of(player);
    sight.has_own_frame = sight.has_own_frame || (extension_ && extension_->has_news_for(player)) ||
                          (script_ && script_->has_update_for(player));
    return sight;
  }

  bool write_frame(std::uint32_t view, capnp::AnyPointer::Builder frame) override {
    const bool has_content = BuiltIn::write_frame(view, frame);
    return add_to_frame(ObjectId::none, frame, has_content) || has_content;
  }

  void write_own_frame(ObjectId player, capnp::AnyPointer::Builder frame) override {
    BuiltIn::write_own_frame(player, frame);
    add_to_frame(player, frame, true);
  }

  void report_events(nlohmann::ordered_json& events) const override {
    BuiltIn::report_events(events);
    if (extension_) extension_->report_events(this->state(), events);
  }

 protected:
  Hooks* extension() { return extension_.get(); }

  /// Call list_extensions() after replacing it.
  std::unique_ptr<Script>& script() { return script_; }

  void list_extensions() {
    auto& extensions = this->state().extensions;
    extensions.clear();
    if (extension_) extensions.push_back(extension_.get());
    if (script_) extensions.push_back(script_.get());
  }

 private:
  void call_all(auto hook, const auto&... arguments) {
    for (Hooks* hooks : this->state().extensions) {
      (hooks->*hook)(this->state(), arguments...);
      forward_requests();
    }
  }

  /// Calls the hook of each extension in turn, until one returns true.
  bool call_until_handled(auto hook, const auto&... arguments) {
    return std::ranges::any_of(this->state().extensions, [&](Hooks* hooks) {
      const bool is_handled = (hooks->*hook)(this->state(), arguments...);
      forward_requests();
      return is_handled;
    });
  }

  /// Asks the extensions whether the player may stay. If one refuses, it takes the player out
  /// again.
  bool confirm_entry(ObjectId player) {
    for (Hooks* hooks : this->state().extensions) {
      if (refusal_.empty()) refusal_ = hooks->entry_refusal(this->state(), player);
    }
    if (refusal_.empty()) return true;
    room::StackBuilder<64> unused;
    BuiltIn::leave(player, unused.init<wire::Avatar>());
    return false;
  }

  /// Moves the extension's requests to the tick's effects. This cannot wait for the end of the
  /// tick, because the room's machine needs to know which requests came before a player left.
  void forward_requests() {
    if (!extension_) return;
    for (room::Request& request : std::exchange(extension_->effects.requests, {})) {
      if (const auto* save = std::get_if<room::SaveData>(&request)) {
        replace_data(room::ReplaceData{save->player, save->data});
      }
      effects_->requests.push_back(std::move(request));
    }
  }

  void replace_data(const room::InboxItem& replacement) {
    BuiltIn::handle_inbox(replacement, *effects_);
    if (script_) script_->handle_inbox(this->state(), replacement);
  }

  /// Adds what the extension and the script have to say. Returns false if they have nothing.
  bool add_to_frame(ObjectId player, capnp::AnyPointer::Builder pointer, bool is_initialized) {
    const bool from_extension = extension_ && extension_->has_news_for(player);
    const bool from_script = script_ && script_->has_update_for(player);
    if (!from_extension && !from_script) return false;
    if (!is_initialized) BuiltIn::write_blank_frame(pointer);
    auto frame = pointer.getAs<typename BuiltIn::Frame>();
    if (from_extension) extension_->write_frame(player, frame.getExtension());
    if (from_script) script_->host().write_frame(player, frame.initScript());
    return true;
  }

  std::unique_ptr<Hooks> extension_;
  std::unique_ptr<Script> script_;
  room::Effects* effects_ = nullptr;  ///< Those of the tick that is running.
  std::string refusal_;               ///< Why the last entrant was refused, if it was.
};

}  // namespace troupe::extension
