#include "room/messages.hpp"

#include <algorithm>

namespace troupe::room {

int Profile::level(const content::Bundle& content) const {
  const content::Level* reached = content.level_for(amount_of(balances, exp_balance_name));
  return reached == nullptr ? 1 : reached->level;
}

void append_refusal(Bytes& out, std::uint32_t request, std::string_view reason,
                    std::uint32_t input) {
  append_message(out, request, [&](wire::ServerMessage::Builder message) {
    auto refusal = message.initRefusal();
    std::ranges::copy(reason, refusal.initReason(reason.size()).begin());
    refusal.setInput(input);
  });
}

void append_room_message(Bytes& out, RoomId room, const Message& message) {
  append_message(out, 0, [&](wire::ServerMessage::Builder envelope) {
    auto sent = envelope.initMessage();
    sent.setRoom(room);
    sent.setName(message.name);
    if (!message.value.is_nil()) sent.setValue(as_data(message.value.bytes));
  });
}

void append_answer(Bytes& out, std::uint32_t request, std::uint32_t input, const Result& result) {
  append_message(out, request, [&](wire::ServerMessage::Builder message) {
    auto answer = message.initAnswer();
    answer.setInput(input);
    if (!result.value.is_nil()) answer.setValue(as_data(result.value.bytes));
    if (!result.refusal.empty()) answer.setRefusal(result.refusal);
  });
}

void append_reward(Bytes& out, const Amounts& items, const Profile& profile,
                   const content::Bundle& content) {
  append_message(out, 0, [&](wire::ServerMessage::Builder message) {
    auto reward = message.initReward();
    write_amounts(items, reward.initItems(items.size()));
    write_profile(profile, content, reward.initProfile());
  });
}

void write_settlement(const Effects::Settlement& settlement, wire::Settlement::Builder out) {
  out.setResult(settlement.result);
  out.setScore(settlement.score);
  out.setSeconds(settlement.seconds);
  write_amounts(settlement.rewards, out.initRewards(settlement.rewards.size()));
}

void write_profile(const Profile& profile, const content::Bundle& content,
                   wire::Profile::Builder out) {
  out.setLevel(profile.level(content));
  write_amounts(profile.balances, out.initBalances(profile.balances.size()));
  out.setLastRoom(profile.last_room);
  if (profile.loadout.empty()) {
    out.initLoadout();
  } else {
    out.setLoadout(PackedReader(profile.loadout).root<wire::Loadout>());
  }
}

}  // namespace troupe::room
