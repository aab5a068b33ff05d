// A hero's messages and calls. Many are refused, as when it claims a quest that has paid.
#include <fmt/format.h>

#include <array>

#include "failures/chaos/hero.hpp"

namespace troupe::harness {

void Hero::make_town_request() {
  answer_offers();
  send("claim_quest", "slimes", [this](const Result& result) {
    if (result.refusal == "questDone") note("quests claimed again");
  });
  one_in(2) ? shop() : offer_trade();
}

void Hero::make_request() {
  constexpr std::array choices{&Hero::use_item, &Hero::mind_party, &Hero::chat};
  (this->*any_of(choices))();
}

void Hero::shop() {
  constexpr std::array wares{"potion", "sword", "vest"};
  one_in(4) ? send("sell", any_item()) : send("buy", any_of(wares));
}

void Hero::offer_trade() {
  if (items_.empty()) return;
  Json offer{{"to", any_neighbour()}};
  offer["give"][any_item()] = 1;
  offer["take"]["gold"] = 1 + random().below(12);
  send("offer", offer);
}

void Hero::answer_offers() {
  const Json offers = view().value("offers", Json::array());
  for (const auto& [from, offer] : offers.items()) {
    send("answer_offer", {{"from", from}, {"id", offer.at("id")}, {"accept", !one_in(4)}});
  }
}

void Hero::use_item() {
  const std::string item = any_item();
  if (item == "potion") {
    send("drink", item);
  } else if (one_in(4)) {
    send("unequip", one_in(2) ? "weapon" : "armor");
  } else {
    send("equip", item, noting("gear worn"));
  }
}

void Hero::mind_party() {
  if (!view().contains("party")) return void(call("party", "invite", any_neighbour()));
  note("parties known to rooms");
  if (one_in(10)) call("party", "leave", {}, noting("parties left"));
}

void Hero::chat() {
  const std::string text = fmt::format("line {} of {}", ++lines_, name());
  if (one_in(10)) {
    call("chat", "world", text);
  } else if (one_in(2)) {
    call("chat", "whisper", {{"to", any_neighbour()}, {"text", text}});
  } else {
    call("leaderboard/rating", "top", {}, [this](const Result& result) {
      if (!result.value.empty()) note("leaderboards read");
    });
  }
}

void Hero::hear(const std::string& name, const Json& value) {
  if (name == "invited") {
    call("party", "accept", value.at("from"), noting("parties joined"));
  } else if (name == "party") {
    send("sync_party");
  } else if (name == "deal") {
    note(value.at("ok") ? "deals: " + value.at("what").get<std::string>() : "deals refused");
  } else if (name == "whisper" || name == "world") {
    note("lines heard: " + name);
    if (!heard_.insert(this->name() + value.dump()).second) fault("heard twice " + value.dump());
  }
}

void Hero::see_profile(wire::Profile::Reader profile) {
  items_.clear();
  for (const auto balance : profile.getBalances()) {
    const std::string item = balance.getName();
    if (balance.getAmount() > 0 && item != "gold" && item != "exp" && item != "badge") {
      items_.push_back(item);
    }
  }
}

std::string Hero::any_item() {
  return items_.empty() ? "potion" : any_of(items_);
}

// Its own name, if it is alone.
std::string Hero::any_neighbour() {
  std::vector<std::string> names;
  for (const auto& [handle, creature] : world_.creatures()) {
    if (creature.name.starts_with("hero") && creature.name != name())
      names.push_back(creature.name);
  }
  return names.empty() ? name() : any_of(names);
}

// Null unless it has taken the quest.
Json Hero::quest() const {
  const Json quests = view().value("quests", Json());
  return quests.contains("slimes") ? quests.at("slimes") : Json();
}

}  // namespace troupe::harness
