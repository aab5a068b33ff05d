#pragma once

#include <capnp/any.h>

#include "room/history.hpp"

/// Rooms of the sample content, in the middle of play.
namespace troupe::fuzz {

inline constexpr ObjectId first_player = make_id(ObjectType::player, 1);

const room::Registry& room_kinds();

/// Returns the sample content for any hash.
content::SharedBundle sample_content(const std::string& hash = {});

/// A world and a battle: a checkpoint every few ticks, and the journal between them.
const std::vector<room::History>& sample_histories();

room::Machine open_room(const content::SharedBundle& content, const content::Blueprint& blueprint);
room::Machine restore_room(ByteSpan checkpoint);

/// Writes the n-th of a varied run of inputs for a kind of room.
void write_play(const std::string& kind, std::uint32_t n, capnp::AnyPointer::Builder out);

/// What three players do in the room's next tick. They enter in the first.
std::vector<room::Input> next_inputs(const room::Machine& machine);

/// Runs a tick, and encodes what each player sees of it.
void step_and_show(room::Machine& machine, std::span<const room::Input> inputs);

/// Plays on for a few ticks, saves the room and sends its players away.
void play_out(room::Machine& machine);

}  // namespace troupe::fuzz
