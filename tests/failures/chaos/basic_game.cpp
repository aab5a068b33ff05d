#include <fmt/format.h>

#include "failures/chaos/game.hpp"

namespace troupe::harness {
namespace {

class BasicGame final : public Game {
 public:
  BasicGame(Testbed& bed, int bots) : bed_(bed), bots_(bots), crowd_(bed, "mixed", bots) {}

  Faults stop() override {
    Faults faults;
    const auto expect = [&](const char* fault, const std::function<bool()>& has_recovered) {
      if (!eventually(has_recovered, 60s)) faults.emplace_back(fault);
    };
    const auto rooms_before = bed_.number("SELECT coalesce(max(room), 0) FROM ledger");
    expect("some bots did not come back", [&] {
      return bed_.count("accounts WHERE name LIKE 'bot-%' AND gateway <> 0") == bots_;
    });
    expect("no new battle was settled", [&] {
      return bed_.count(fmt::format("ledger WHERE item = 'medal' AND room > {}", rooms_before)) > 0;
    });
    return faults + crowd_.stop(Loss::last_inputs);
  }

  std::string summary() override {
    return fmt::format(
        "{} resumes, {} battles; crashes undid {} inputs", crowd_.report().at("resumes").dump(),
        bed_.count("ledger WHERE item = 'medal'"), crowd_.report().at("lost_inputs").dump());
  }

 private:
  Testbed& bed_;
  int bots_;
  Crowd crowd_;
};

}  // namespace

std::unique_ptr<Game> play_basic_game(Testbed& bed, int bots) {
  return std::make_unique<BasicGame>(bed, bots);
}

}  // namespace troupe::harness
