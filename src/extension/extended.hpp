#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "extension/scripted.hpp"
#include "room/encoding.hpp"

namespace troupe::extension {

/// A built-in simulation with the messages and effects of a game's extension and of its script
/// added. It may have both, either or neither. The rules call their hooks within a tick.
template <class Plain>
class Extended : public Plain {
 public:
  using State = typename Plain::State;
  using Hooks = typename Plain::Hooks;
  using Script = typename Plain::Script;
  using Saved = typename Plain::Saved;

  /// With `saved`, the extension and the script continue from it.
  Extended(State state, const room::Origin& origin, std::unique_ptr<Hooks> extension,
           std::optional<typename Saved::Reader> saved = std::nullopt)
      : Plain(std::move(state)), extension_(std::move(extension)) {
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
    Plain::begin_tick(tick, effects);
    pass_on_requests();
  }

  void end_tick(room::Effects& effects) override {
    Plain::end_tick(effects);
    pass_on_requests();
    if (extension_) effects.append(std::exchange(extension_->effects, {}));
    if (script_) script_->host().end_tick();
  }

  bool enter(const room::Entrant& entrant) override {
    refusal_.clear();
    if (extension_ && extension_->effects.locked.value_or(false) && !entrant.is_return) {
      return false;
    }
    tell_all(&Hooks::before_enter, entrant);
    if (Plain::enter(entrant) && is_welcome(entrant.player)) {
      tell_all(&Hooks::on_enter, entrant.player);
      return true;
    }
    for (Hooks* hooks : this->state().extensions) hooks->cancel_enter(entrant.player);
    return false;
  }

  std::string entry_refusal() const override { return refusal_; }

  void before_leave(ObjectId player, std::string_view reason) override {
    tell_all(&Hooks::before_leave, player, reason);
  }

  bool leave(ObjectId player, wire::Avatar::Builder avatar) override {
    tell_all(&Hooks::on_leave, player);
    return Plain::leave(player, avatar);
  }

  void play(ObjectId player, room::InputNumber number, capnp::AnyPointer::Reader pointer,
            room::Effects& effects) override {
    if (!extension_) return Plain::play(player, number, pointer, effects);
    const auto input = pointer.getAs<typename Plain::Input>();
    if (!input.isExtension()) return Plain::play(player, number, pointer, effects);
    if (const char* reason = extension_->play(this->state(), player, input.getExtension())) {
      effects.refusals.push_back({player, number, reason});
    }
    pass_on_requests();
  }

  bool handle_message(ObjectId player, room::InputNumber number, const room::Message& message,
                      room::Effects& /*effects*/) override {
    return offer(&Hooks::handle_message, player, number, message);
  }

  bool handle_inbox(const room::InboxItem& item, room::Effects& /*effects*/) override {
    if (!std::holds_alternative<room::ReplaceData>(item)) return offer(&Hooks::handle_inbox, item);
    replace_data(item);
    if (extension_) extension_->handle_inbox(this->state(), item);
    pass_on_requests();
    return true;
  }

  void set_connected(ObjectId player, bool is_connected) override {
    Plain::set_connected(player, is_connected);
    tell_all(&Hooks::set_connected, player, is_connected);
  }

  void set_balances(ObjectId player, const Amounts& balances) override {
    Plain::set_balances(player, balances);
    tell_all(&Hooks::set_balances, player, balances);
  }

  Value inspect() override {
    for (Hooks* hooks : this->state().extensions) {
      if (Value value = hooks->inspect(this->state()); !value.is_nil()) return value;
    }
    return {};
  }

  void save(capnp::AnyPointer::Builder state) const override {
    Plain::save(state);
    if (extension_) extension_->save(state.getAs<Saved>().getExtension());
    if (script_) script_->host().save(state.getAs<Saved>().initScript());
  }

  void write_scene(capnp::AnyPointer::Builder scene) const override {
    Plain::write_scene(scene);
    if (!extension_) return;
    extension_->write_scene(this->state(), scene.getAs<typename Plain::Scene>().getExtension());
  }

  bool has_fixed_scene() const override { return !extension_; }

  void write_snapshot(ObjectId player, capnp::AnyPointer::Builder pointer) override {
    Plain::write_snapshot(player, pointer);
    auto snapshot = pointer.getAs<typename Plain::Snapshot>();
    if (extension_) extension_->write_snapshot(this->state(), player, snapshot.getExtension());
    if (script_) script_->host().write_snapshot(player, snapshot.initScript());
  }

  room::Sight sight_of(ObjectId player) const override {
    room::Sight sight = Plain::sight_of(player);
    sight.has_own_frame = sight.has_own_frame || (extension_ && extension_->has_news_for(player)) ||
                          (script_ && script_->has_update_for(player));
    return sight;
  }

  bool write_frame(std::uint32_t view, capnp::AnyPointer::Builder frame) override {
    const bool has_news = Plain::write_frame(view, frame);
    return add_news(ObjectId::none, frame, has_news) || has_news;
  }

  void write_own_frame(ObjectId player, capnp::AnyPointer::Builder frame) override {
    Plain::write_own_frame(player, frame);
    add_news(player, frame, true);
  }

  void report_events(nlohmann::ordered_json& events) const override {
    Plain::report_events(events);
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
  void tell_all(auto hook, const auto&... arguments) {
    for (Hooks* hooks : this->state().extensions) {
      (hooks->*hook)(this->state(), arguments...);
      pass_on_requests();
    }
  }

  /// Asks one after the other, until one takes it.
  bool offer(auto hook, const auto&... arguments) {
    return std::ranges::any_of(this->state().extensions, [&](Hooks* hooks) {
      const bool is_taken = (hooks->*hook)(this->state(), arguments...);
      pass_on_requests();
      return is_taken;
    });
  }

  /// Takes the player out again if it is refused.
  bool is_welcome(ObjectId player) {
    for (Hooks* hooks : this->state().extensions) {
      if (refusal_.empty()) refusal_ = hooks->entry_refusal(this->state(), player);
    }
    if (refusal_.empty()) return true;
    room::StackBuilder<64> unused;
    Plain::leave(player, unused.init<wire::Avatar>());
    return false;
  }

  /// The machine needs requests as they are made, because they decide what a leaving player gets.
  void pass_on_requests() {
    if (!extension_) return;
    for (room::Request& request : std::exchange(extension_->effects.requests, {})) {
      if (const auto* save = std::get_if<room::SaveData>(&request)) {
        replace_data(room::ReplaceData{save->player, save->data});
      }
      effects_->requests.push_back(std::move(request));
    }
  }

  void replace_data(const room::InboxItem& replacement) {
    Plain::handle_inbox(replacement, *effects_);
    if (script_) script_->handle_inbox(this->state(), replacement);
  }

  bool add_news(ObjectId player, capnp::AnyPointer::Builder pointer, bool is_begun) {
    const bool from_extension = extension_ && extension_->has_news_for(player);
    const bool from_script = script_ && script_->has_update_for(player);
    if (!from_extension && !from_script) return false;
    if (!is_begun) Plain::write_blank_frame(pointer);
    auto frame = pointer.getAs<typename Plain::Frame>();
    if (from_extension) extension_->write_frame(player, frame.getExtension());
    if (from_script) script_->host().write_frame(player, frame.initScript());
    return true;
  }

  std::unique_ptr<Hooks> extension_;
  std::unique_ptr<Script> script_;
  room::Effects* effects_ = nullptr;  ///< Of the tick that is under way.
  std::string refusal_;               ///< Of the last entrant.
};

}  // namespace troupe::extension
