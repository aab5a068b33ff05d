#pragma once

#include <cstdint>

#include "schema/world.capnp.h"
#include "troupe/combat.hpp"
#include "troupe/grid.hpp"

namespace troupe::world {

/// Reads a world's frames on the client's side, and calls a hook of `Derived` for each change.
/// A derived class defines only the hooks that it needs. The calls are resolved at compile time, so
/// the others cost nothing. `who` is a handle. schema/world.capnp says what each change means.
template <class Derived>
class FrameDecoder {
 public:
  using Creatures = capnp::List<wire::world::Creature>::Reader;
  using Projectiles = capnp::List<wire::world::Projectile>::Reader;

  /// `origin` is the lowest corner of the map, and `own` is the handle of the client's player.
  void decode(wire::world::Frame::Reader frame, grid::Cell origin, std::uint16_t own) {
    for (const auto group : frame.getDrains()) {
      for (const std::uint16_t who : group.getWho()) hooks().on_damage(who, group.getAmount());
    }
    combat::SkillId last_cast = 0;
    for (const auto event : frame.getEvents()) decode_event(event, origin, own, last_cast);
    if (frame.hasCreatures()) hooks().on_creatures(frame.getCreatures());
    if (frame.hasProjectiles()) hooks().on_projectiles(frame.getProjectiles());
    if (frame.hasOwn()) hooks().on_own(frame.getOwn());
    if (!frame.hasValues()) return;
    for (const auto entry : frame.getValues()) hooks().on_values(entry.getWho(), entry.getValues());
  }

 private:
  friend Derived;
  FrameDecoder() = default;

  Derived& hooks() { return static_cast<Derived&>(*this); }

  // Changes to a creature.
  void on_step(std::uint16_t /*who*/, grid::Direction /*direction*/) {}
  void on_turn(std::uint16_t /*who*/, grid::Direction /*facing*/) {}
  void on_state(std::uint16_t /*who*/, wire::world::State /*state*/) {}
  void on_damage(std::uint16_t /*who*/, std::uint32_t /*amount*/) {}
  void on_heal(std::uint16_t /*who*/, std::uint32_t /*amount*/) {}
  void on_cast(std::uint16_t /*who*/, combat::SkillId /*skill*/) {}
  void on_aim_cell(std::uint16_t /*who*/, combat::SkillId /*skill*/, grid::Cell /*cell*/) {}
  void on_protection(std::uint16_t /*who*/, bool /*is_protected*/) {}
  void on_buff(std::uint16_t /*who*/, combat::BuffId /*buff*/) {}
  void on_buff_end(std::uint16_t /*who*/, combat::BuffId /*buff*/) {}
  void on_die(std::uint16_t /*who*/) {}
  void on_respawn(std::uint16_t /*who*/, grid::Cell /*cell*/) {}
  void on_leave(std::uint16_t /*who*/) {}
  void on_values(std::uint16_t /*who*/, capnp::Data::Reader /*values*/) {}
  /// An event that changes nothing that a client keeps, such as a miss.
  void on_other_event(std::uint16_t /*who*/) {}

  // Changes to a projectile.
  void on_launch(std::uint16_t /*owner*/, std::uint16_t /*projectile*/) {}
  void on_carry(std::uint16_t /*projectile*/, combat::SkillId /*skill*/) {}
  void on_fly(std::uint16_t /*projectile*/) {}
  void on_vanish(std::uint16_t /*projectile*/) {}

  // Objects that are sent whole.
  void on_creatures(Creatures /*creatures*/) {}
  void on_projectiles(Projectiles /*projectiles*/) {}
  void on_own(wire::world::Own::Reader /*own*/) {}

  void decode_event(wire::world::Event::Reader event, grid::Cell origin, std::uint16_t own,
                    combat::SkillId& last_cast) {
    using WireEvent = wire::world::Event;
    const std::uint16_t who = event.getWho();
    const auto cell_at = [&](auto offset) {
      return grid::Cell{origin.x + offset.getColumn(), origin.y + offset.getRow()};
    };
    switch (event.which()) {
      case WireEvent::STEP_UP:
      case WireEvent::STEP_DOWN:
      case WireEvent::STEP_LEFT:
      case WireEvent::STEP_RIGHT:
        return hooks().on_step(who,
                               static_cast<grid::Direction>(event.which() - WireEvent::STEP_UP));
      case WireEvent::TURN:
        return hooks().on_turn(who, static_cast<grid::Direction>(event.getTurn()));
      case WireEvent::STATE:
        return hooks().on_state(who, event.getState());
      case WireEvent::DAMAGE:
        return hooks().on_damage(who, event.getDamage());
      case WireEvent::HIT:
        return hooks().on_damage(who, event.getHit().getAmount());
      case WireEvent::HEAL:
        return hooks().on_heal(who, event.getHeal());
      case WireEvent::CAST:
        last_cast = event.getCast();
        return hooks().on_cast(who, last_cast);
      case WireEvent::AIM_CELL:
        return hooks().on_aim_cell(who, last_cast, cell_at(event.getAimCell()));
      case WireEvent::PROTECT:
      case WireEvent::UNPROTECT:
        return hooks().on_protection(who, event.isProtect());
      case WireEvent::BUFF:
        return hooks().on_buff(who, event.getBuff());
      case WireEvent::BUFF_END:
        return hooks().on_buff_end(who, event.getBuffEnd());
      case WireEvent::DIE:
        return hooks().on_die(who);
      case WireEvent::RESPAWN:
        return hooks().on_respawn(who, cell_at(event.getRespawn()));
      case WireEvent::LEAVE:
        // A player who walks into another view also gets the frame of the view that it has left.
        return who == own ? hooks().on_other_event(who) : hooks().on_leave(who);
      case WireEvent::LAUNCH:
        return hooks().on_launch(who, event.getLaunch());
      case WireEvent::CARRY:
        return hooks().on_carry(who, event.getCarry());
      case WireEvent::FLY:
        return hooks().on_fly(who);
      case WireEvent::VANISH:
        return hooks().on_vanish(who);
      default:
        return hooks().on_other_event(who);
    }
  }
};

}  // namespace troupe::world
