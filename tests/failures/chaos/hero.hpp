#pragma once

#include <set>

#include "failures/chaos/script_bot.hpp"
#include "troupe/grid.hpp"

namespace troupe::harness {

/// Plays the sample game at random. Some time after its quest it begins again with a new account,
/// so that quests are paid throughout a run.
class Hero final : public ScriptBot {
 public:
  explicit Hero(Setup setup) : ScriptBot(std::move(setup)), first_name_(name()) {}

  /// Has it leave its room for good.
  void stop() { is_stopped_ = true; }
  bool has_stopped() const { return has_stopped_; }

 private:
  // hero.cpp: where it goes, and how it fights.
  void act() override;
  void see(Message::Reader message) override;
  void begin_visit(wire::Joined::Reader joined);
  void act_in_lobby();
  void act_in_town();
  void wait_in_queue();
  void act_in_field();
  void act_in_dungeon();
  void fight(std::uint32_t row);
  void step_toward(grid::Cell goal);
  bool has_stayed(TimeSpan span) const { return Clock::now() - entered_at_ >= span; }

  // hero_requests.cpp: its messages and calls.
  void make_town_request();
  void make_request();
  void shop();
  void offer_trade();
  void answer_offers();
  void use_item();
  void mind_party();
  void chat();
  void hear(const std::string& name, const Json& value);
  void see_profile(wire::Profile::Reader profile);
  std::string any_item();
  std::string any_neighbour();
  Json quest() const;

  std::string first_name_;
  int lives_ = 1;
  bool is_stopped_ = false;
  bool has_stopped_ = false;
  bool is_retiring_ = false;

  std::pair<std::uint64_t, std::uint64_t> visit_;
  bots::Time entered_at_ = Clock::now();
  TimeSpan planned_visit_{};
  std::string last_blueprint_;
  std::string visit_blueprint_;
  std::string last_refusal_;  ///< Of a request or a portal, in this visit.
  bool wants_match_ = false;
  bool has_seen_result_ = false;
  bots::Time queued_at_;

  world::Mirror world_;
  std::optional<grid::Map> map_;
  grid::PathFinder finder_;
  grid::Cell portal_;

  std::vector<std::string> items_;
  int lines_ = 0;
  std::set<std::string> heard_;
};

}  // namespace troupe::harness
