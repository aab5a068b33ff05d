#pragma once

#include "script/host.hpp"

namespace troupe::script {

/// The simulation of the kind `script`, which passes each call to its host. A service derives from
/// it.
class ScriptSimulation : public room::Simulation {
 public:
  explicit ScriptSimulation(std::unique_ptr<Host> host) : host_(std::move(host)) {}

  void begin_tick(Tick tick, room::Effects& effects) override { host_->begin_tick(tick, effects); }
  void end_tick(room::Effects& effects) override;

  bool enter(const room::Entrant& entrant) override;
  std::string entry_refusal() const override { return refusal_; }
  void before_leave(ObjectId player, std::string_view reason) override {
    host_->leave(player, reason);
  }
  bool leave(ObjectId /*player*/, wire::Avatar::Builder /*avatar*/) override { return false; }

  void play(ObjectId player, room::InputNumber number, capnp::AnyPointer::Reader input,
            room::Effects& effects) override;
  bool handle_message(ObjectId player, room::InputNumber number, const room::Message& message,
                      room::Effects& /*effects*/) override {
    return host_->handle_message(player, number, message);
  }
  bool handle_inbox(const room::InboxItem& item, room::Effects& /*effects*/) override {
    return host_->handle_inbox(item);
  }
  void set_connected(ObjectId player, bool is_connected) override {
    host_->set_connected(player, is_connected);
  }
  void set_balances(ObjectId player, const Amounts& balances) override {
    host_->set_balances(player, balances);
  }

  bool switch_content(const content::SharedBundle& content,
                      const content::Blueprint& blueprint) override;
  std::string content_refusal() const override { return refusal_; }

  Tick next_due() const override { return host_->next_due(); }
  void release_memory() override { host_->release_memory(); }
  Value inspect() override { return host_->inspect(); }

  void save(capnp::AnyPointer::Builder state) const override;
  void write_scene(capnp::AnyPointer::Builder scene) const override;
  bool has_fixed_scene() const override { return true; }
  void write_snapshot(ObjectId player, capnp::AnyPointer::Builder snapshot) override;
  room::Sight sight_of(ObjectId player) const override { return {0, host_->has_news_for(player)}; }
  bool write_frame(std::uint32_t view, capnp::AnyPointer::Builder frame) override;
  void write_own_frame(ObjectId player, capnp::AnyPointer::Builder frame) override;
  void report_events(nlohmann::ordered_json& /*events*/) const override {}

 protected:
  std::unique_ptr<Host>& host() { return host_; }

 private:
  std::unique_ptr<Host> host_;
  std::string refusal_;  ///< The reason for refusing the last player or the last content.
};

/// Makes a kind whose rooms are of SimulationType, which must be constructible from a host.
template <class SimulationType>
room::Kind make_script_kind(std::string_view name) {
  return {.name = std::string(name),
          .create =
              [](const room::Origin& origin) {
                return std::make_unique<SimulationType>(std::make_unique<Host>(origin, nullptr));
              },
          .restore =
              [](const room::Origin& origin, Tick tick, capnp::AnyPointer::Reader saved) {
                return std::make_unique<SimulationType>(std::make_unique<Host>(
                    origin, nullptr, tick, saved.getAs<stored::script::State>()));
              },
          .check = [name](const content::Bundle& content) { return check_scripts(content, name); },
          .takes_any_tick_rate = true};
}

}  // namespace troupe::script
