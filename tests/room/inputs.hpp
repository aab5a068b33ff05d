#pragma once

#include "room/input.hpp"
#include "schema/world.capnp.h"
#include "stage.hpp"

/// A world's inputs as a session makes them, all in the player's first login and first visit.
namespace troupe::test {

inline room::Input attach(ObjectId player, std::int64_t connection) {
  return {player, room::Attach{"player" + std::to_string(serial_of(player)), 1, 1, connection}};
}

template <class Write>
room::Input play(ObjectId player, room::InputNumber number, Write write) {
  capnp::MallocMessageBuilder message;
  write(message.initRoot<wire::world::Input>());
  const auto segment = message.getSegmentsForOutput()[0];
  const auto* words = reinterpret_cast<const std::uint64_t*>(segment.begin());
  return {player, room::GameInput{1, number, {words, words + segment.size()}}};
}

inline room::Input move(ObjectId player, room::InputNumber number,
                        wire::Direction direction = wire::Direction::RIGHT) {
  return play(player, number, [&](auto input) { input.setMove(direction); });
}

inline room::Input cast(ObjectId player, room::InputNumber number, std::uint32_t skill) {
  return play(player, number, [&](auto input) { input.initCast().setSkill(skill); });
}

}  // namespace troupe::test
