#pragma once

#include <atomic>

#include "room/encoding.hpp"
#include "schema/protocol.capnp.h"
#include "troupe/kind.hpp"

namespace troupe::test {

/// What a test can see of its room from another thread.
struct TimerProbe {
  std::atomic<int> ticks = 0;
  std::atomic<int> releases = 0;
};

/// A room that works only for messages and for one timer. Each message's name is a command:
/// `wait N` sets the timer N ticks ahead, `flood`, `kick` and `finish` do as they say, and any is
/// answered. The timer broadcasts `rang T`, with the tick. The mail `poison` fails the room,
/// and `slow` postpones the rest of its tick's mail.
class TimerRoom final : public room::Simulation {
 public:
  TimerRoom(TimerProbe& probe, Tick due) : probe_(probe), due_(due) {}

  void begin_tick(Tick tick, room::Effects& effects) override {
    ++probe_.ticks;
    tick_ = tick;
    effects_ = &effects;
    if (tick < due_) return;
    due_ = never;
    effects.sends.push_back({ObjectId::none, {"rang " + std::to_string(tick)}});
  }

  bool handle_message(ObjectId player, room::InputNumber number, const room::Message& message,
                      room::Effects& effects) override {
    const std::string& name = message.name;
    if (name.starts_with("wait ")) due_ = tick_ + std::stoi(name.substr(5));
    if (name == "kick") effects.kicks.push_back({player, "rude"});
    if (name == "finish") effects.settlement = room::Effects::Settlement{};
    if (name == "flood") {
      effects.sends.assign(10'000, {player, {std::string(room::limit::name_bytes, 'x')}});
    }
    effects.answers.push_back({player, number, {.refusal = "tick " + std::to_string(tick_)}});
    return true;
  }

  bool handle_inbox(const room::InboxItem& item, room::Effects& effects) override {
    const auto* mail = std::get_if<room::ReceivedMail>(&item);
    if (mail == nullptr) return false;
    const std::string& name = mail->message.name;
    if (name == "poison") throw BadValue("poisoned");
    if (slow_tick_ == tick_) {
      ++effects.postponed_items;
    } else if (name == "slow") {
      slow_tick_ = tick_;
    }
    return true;
  }

  void before_leave(ObjectId player, std::string_view reason) override {
    effects_->sends.push_back({player, {"bye " + std::string(reason)}});
  }

  Tick next_due() const override { return due_; }
  void release_memory() override { ++probe_.releases; }
  void save(capnp::AnyPointer::Builder state) const override {
    state.initAs<capnp::List<std::int64_t>>(1).set(0, due_);
  }

  bool switch_content(const content::SharedBundle& content, const content::Blueprint&) override {
    return content->hash != "bad";
  }
  std::string content_refusal() const override { return "line 3:\nno such field"; }

  void end_tick(room::Effects&) override {}
  bool enter(const room::Entrant&) override { return true; }
  bool leave(ObjectId, wire::Avatar::Builder) override { return false; }
  void play(ObjectId, room::InputNumber, capnp::AnyPointer::Reader, room::Effects&) override {}
  void write_scene(capnp::AnyPointer::Builder) const override {}
  void write_snapshot(ObjectId, capnp::AnyPointer::Builder) override {}
  room::Sight sight_of(ObjectId) const override { return {}; }
  bool write_frame(std::uint32_t, capnp::AnyPointer::Builder) override { return false; }
  void write_own_frame(ObjectId, capnp::AnyPointer::Builder) override {}
  void report_events(nlohmann::ordered_json&) const override {}

 private:
  TimerProbe& probe_;
  Tick due_;
  Tick tick_ = 0;
  Tick slow_tick_ = 0;
  room::Effects* effects_ = nullptr;
};

inline room::Kind timer_kind(TimerProbe& probe) {
  return {.name = "timer",
          .create = [&](const room::Origin&) { return std::make_unique<TimerRoom>(probe, never); },
          .restore =
              [&](const room::Origin&, Tick, capnp::AnyPointer::Reader state) {
                const Tick due = state.getAs<capnp::List<std::int64_t>>()[0];
                return std::make_unique<TimerRoom>(probe, due);
              }};
}

inline content::SharedBundle timer_content(const std::string& hash) {
  content::Bundle content{.hash = hash};
  content.blueprints["timer"] = {"timer", "timer", 10, 4};
  return std::make_shared<const content::Bundle>(std::move(content));
}

inline room::Input message_of(ObjectId player, room::InputNumber number, const std::string& name) {
  capnp::MallocMessageBuilder message;
  message.initRoot<wire::Message>().setName(name);
  const auto segment = message.getSegmentsForOutput()[0];
  const auto* words = reinterpret_cast<const std::uint64_t*>(segment.begin());
  return {player, room::GameInput{1, number, {words, words + segment.size()}, false, true}};
}

}  // namespace troupe::test
