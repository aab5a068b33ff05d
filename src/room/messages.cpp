#include "room/messages.hpp"

#include <algorithm>

namespace troupe::room {

std::int64_t Profile::exp() const {
  const auto found = std::ranges::find(balances, experience, &Amount::name);
  return found == balances.end() ? 0 : found->amount;
}

int Profile::level(const content::Bundle& content) const {
  const content::Level* reached = content.level_for(exp());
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

void append_reward(Bytes& out, const Amounts& items, const Profile& profile,
                   const content::Bundle& content) {
  append_message(out, 0, [&](wire::ServerMessage::Builder message) {
    auto reward = message.initReward();
    write_amounts(items, reward.initItems(items.size()));
    write_profile(profile, content, reward.initProfile());
  });
}

void write_profile(const Profile& profile, const content::Bundle& content,
                   wire::Profile::Builder out) {
  out.setLevel(profile.level(content));
  write_amounts(profile.balances, out.initBalances(profile.balances.size()));
  out.setLastRoom(profile.last_room);
  write_loadout(profile.loadout, out.initLoadout());
}

}  // namespace troupe::room
