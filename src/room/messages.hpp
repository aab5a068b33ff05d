#pragma once

#include <string_view>

#include "room/encoding.hpp"
#include "room/input.hpp"
#include "troupe/content.hpp"
#include "troupe/effects.hpp"

/// Writing the messages to a client that both rooms and sessions send. Each `append_` function
/// appends one framed message.
namespace troupe::room {

/// What the protocol tells a client about its own account.
struct Profile {
  Amounts balances;
  std::string last_room;  ///< The blueprint of the room that last stored the avatar.
  Bytes loadout;          ///< A packed wire::Loadout, or empty.

  AccountState account_state() const { return {loadout, balances}; }

  /// The level that the content gives for the balance "exp".
  int level(const content::Bundle& content) const;
};

/// Appends the framed message that `fill` writes into a wire::ServerMessage::Builder.
template <class Fill>
void append_message(Bytes& out, std::uint32_t request, Fill fill) {
  StackBuilder<32> builder;
  auto message = builder.init<wire::ServerMessage>();
  message.setRequest(request);
  fill(message);
  append_framed(out, builder.message());
}

void append_refusal(Bytes& out, std::uint32_t request, std::string_view reason,
                    std::uint32_t input = 0);

/// `room` is 0 for a message that does not come from the player's room.
void append_room_message(Bytes& out, RoomId room, const Message& message);

/// Answers either the call `request` or the message `input`. The other one is 0.
void append_answer(Bytes& out, std::uint32_t request, std::uint32_t input, const Result& result);

void append_reward(Bytes& out, const Amounts& items, const Profile& profile,
                   const content::Bundle& content);

void write_settlement(const Effects::Settlement& settlement, wire::Settlement::Builder out);

void write_profile(const Profile& profile, const content::Bundle& content,
                   wire::Profile::Builder out);

}  // namespace troupe::room
