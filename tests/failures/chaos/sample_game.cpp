// The sample game under chaos. The scripts in tests/fixtures/chaos add probes and checks to it.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <regex>

#include "core/files.hpp"
#include "failures/chaos/game.hpp"
#include "failures/chaos/hero.hpp"
#include "failures/chaos/item_audit.hpp"
#include "failures/chaos/prober.hpp"

namespace troupe::harness {
namespace {

constexpr std::array parts_of_the_game{"classes chosen",
                                       "loot found",
                                       "gear worn",
                                       "deals: drink",
                                       "deals: buy",
                                       "deals: sell",
                                       "deals: trade",
                                       "quests paid",
                                       "quests claimed again",
                                       "parties joined",
                                       "parties known to rooms",
                                       "parties left",
                                       "lines heard: whisper",
                                       "lines heard: world",
                                       "leaderboards read",
                                       "queued",
                                       "queued again at once",
                                       "unqueued",
                                       "left while queued",
                                       "matches entered",
                                       "matches deserted",
                                       "crowns won",
                                       "counted calls",
                                       "services slept again"};

constexpr std::array ways_of_mail{"mail from a room to a room", "mail from a room to a service",
                                  "mail from a service to a room",
                                  "mail from a service to a service"};

class SampleGame final : public Game {
 public:
  SampleGame(Testbed& bed, int bots, std::uint64_t seed) : bed_(bed) {
    Random seeds{seed};
    for (const std::string room : {"town", "field", "post-1", "post-2"}) {
      probers_.emplace_back(ScriptBot::Setup{bed, findings_, "prober-" + room, seeds.next()}, room);
    }
    wait_for("the probers to enter",
             [&] { return std::ranges::all_of(probers_, &Prober::is_seated); });
    for (int number = 1; number <= bots; ++number) {
      heroes_.emplace_back(
          ScriptBot::Setup{bed, findings_, fmt::format("hero{}", number), seeds.next()});
    }
  }

  bool needs_more_time() override {
    watch_sleepers();
    return !never_played(parts_of_the_game).empty();
  }

  Faults stop() override {
    for (Hero& hero : heroes_) hero.stop();
    for (Prober& prober : probers_) prober.stop();
    const auto all_have_stopped = [&] {
      return std::ranges::all_of(heroes_, &Hero::has_stopped) &&
             std::ranges::all_of(probers_, &Prober::has_stopped);
    };
    if (!eventually(all_have_stopped, 60s)) findings_.faults.emplace_back("some bots cannot leave");
    audit_mail();
    return findings_.faults + never_played(parts_of_the_game) + never_played(ways_of_mail) +
           audit_items(bed_, probers_.front().ask(relay_address(1), "tables"), findings_);
  }

  std::string summary() override {
    std::string text = "the bots played:";
    for (const auto& [part, count] : findings_.played)
      text += fmt::format("\n{:8} {}", count, part);
    return text;
  }

 private:
  Faults never_played(std::span<const char* const> parts) const {
    Faults faults;
    for (const char* part : parts) {
      if (!findings_.played.contains(part))
        faults.push_back(fmt::format("the run had no {}", part));
    }
    return faults;
  }

  // A service's epoch rises each time that it wakes.
  void watch_sleepers() {
    for (store::Row& row : bed_.query(
             "SELECT address, epoch FROM services WHERE is_awake = 0 AND blueprint = 'relay'")) {
      std::int64_t& last = epochs_asleep_[row.text()];
      const std::int64_t epoch = row.number();
      if (last != 0 && last != epoch) ++findings_.played["services slept again"];
      last = epoch;
    }
  }

  /// By the name of the room or service. Faults go to the first relay, so that is asked last.
  std::map<std::string, Json> ask_for_tallies() {
    std::map<std::string, Json> tallies;
    for (Prober& prober : probers_)
      tallies["the room of " + prober.name()] = prober.ask("", "tally");
    const auto ask = [&](const std::string& address) {
      tallies[address] = probers_.front().ask(address, "tally");
    };
    ask("matchmaker/dungeon");
    for (int number = relay_services; number > 0; --number) ask(relay_address(number));
    return tallies;
  }

  // A match releases a player who never came only after 30 s.
  void audit_mail() {
    std::map<std::string, Json> tallies;
    const auto has_pending = [](const auto& tally) { return !tally.second.at("pending").empty(); };
    std::ignore = eventually(
        [&] { return std::ranges::none_of(tallies = ask_for_tallies(), has_pending); }, 40s);
    for (auto& [name, tally] : tallies) {
      if (!tally["pending"].empty()) {
        findings_.faults.push_back(name + " still waits for " + tally["pending"].dump());
      }
      for (const Json& fault : tally["faults"]) findings_.faults.push_back(fault);
      for (const auto& [activity, count] : tally["counts"].items()) {
        findings_.played[activity] += count.get<std::int64_t>();
      }
      const Json calls = tally["calls"].empty() ? Json::object() : tally["calls"];
      for (Prober& prober : probers_) prober.check_calls(name, calls.value(prober.name(), 0));
    }
  }

  Testbed& bed_;
  Findings findings_;
  std::deque<Prober> probers_;
  std::deque<Hero> heroes_;
  std::map<std::string, std::int64_t> epochs_asleep_;
};

}  // namespace

void add_probes(const ContentCopy& content) {
  std::filesystem::copy(TROUPE_SOURCE_DIR "/tests/fixtures/chaos", content / "scripts/chaos");
  const std::regex watched(R"(,(?:services/)?(town|field|dungeon|matchmaker)\.lua)");
  write_file(content / "rooms.csv",
             std::regex_replace(read_file(content / "rooms.csv"), watched, ",chaos/$1.lua"));
  for (const char* row :
       {"relay,service,,,,,,,,,,,,,,chaos/relay.lua", "post-1,script,,,1,,,,,,,,,,,chaos/post.lua",
        "post-2,script,,,1,,,,,,,,,,,chaos/post.lua",
        // For the login storms.
        "hall,world,maps/bench-rooms.txt,50,200,no,anywhere,0,no,,,,,,,"}) {
    content.add_row("rooms.csv", row);
  }
}

std::unique_ptr<Game> play_sample_game(Testbed& bed, int bots, std::uint64_t seed) {
  return std::make_unique<SampleGame>(bed, bots, seed);
}

}  // namespace troupe::harness
