#include "troupe/world.hpp"

#include <gmock/gmock.h>

#include <functional>
#include <nlohmann/json.hpp>

#include "troupe/rehearsal.hpp"
#include "world/world_stage.hpp"

namespace troupe::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using world::Creature;
using world::World;

constexpr std::uint32_t shard = 2;

/// Doubles damage and pays for kills. Dummies flee to the right, and break into a shard.
class HouseRules : public world::Extension {
 public:
  void begin_tick(World& /*world*/) override { greeted_ = {}; }

  void on_enter(World& world, ObjectId player) override { hurt(world, *world.find(player), 5, {}); }

  std::int64_t on_damage(const World& /*world*/, Random& /*random*/, const Creature& /*victim*/,
                         ObjectId /*by*/, std::int64_t damage) override {
    return 2 * damage;
  }

  void on_effect(World& world, const combat::Skill& /*skill*/, ObjectId by,
                 Creature& /*victim*/) override {
    if (Creature* caster = world.find(by)) heal(world, *caster, 3);
  }

  void on_death(World& world, Creature& dead, ObjectId killer) override {
    effects.rewards.push_back({killer, {{"kills", ++deaths_}}});
    if (dead.is_player()) return;
    if (dead.row->id == shard) return remove(world, dead);
    const auto cell = world.occupancy.nearest_free(dead.cell);
    if (cell) add_monster(world, world.content->monsters.at(shard), *cell);
  }

  bool behave(World& world, std::string_view /*behaviour*/, Creature& monster) override {
    if (world.occupancy.is_free(grid::neighbour(monster.cell, grid::Direction::right))) {
      step(world, monster, grid::Direction::right);
    }
    return true;
  }

  const char* play(World& /*world*/, ObjectId player, capnp::AnyPointer::Reader input) override {
    if (input.getAs<capnp::Text>() != "hello") return "rude";
    greeted_ = player;
    return nullptr;
  }

  bool has_news_for(ObjectId player) const override {
    return player == greeted_ && player != ObjectId::none;
  }

  void write_frame(ObjectId /*player*/, capnp::AnyPointer::Builder frame) const override {
    frame.setAs<capnp::Text>("welcome");
  }

  void save(capnp::AnyPointer::Builder state) const override {
    state.initAs<wire::Amount>().setAmount(deaths_);
  }

  void restore(const World& /*world*/, capnp::AnyPointer::Reader state) override {
    deaths_ = state.getAs<wire::Amount>().getAmount();
  }

 private:
  std::int64_t deaths_ = 0;
  ObjectId greeted_{};
};

template <class Rules = HouseRules>
room::Kind world_with() {
  return world::kind({.make = [](const auto&) { return std::make_unique<Rules>(); }},
                     {.effects = {"leech"}, .behaviours = {"flee"}});
}

content::Bundle house_arena() {
  content::Bundle content = arena();
  content.skills[jab].effect = "leech";
  content.monsters[dummy].behaviour = "flee";
  content.monsters[dummy].respawn = Duration::of_ms(1000);
  content.monsters[shard] = {.id = shard, .name = "shard", .hp = 20, .search = 0};
  layout_of(content).monsters = {{.monster = dummy, .spawn = {.cell = {10, 0}}}};
  return content;
}

void say(WorldStage& stage, ObjectId player, const char* text) {
  stage.play(player, [&](wire::world::Input::Builder input) {
    input.initExtension().setAs<capnp::Text>(text);
  });
}

rehearsal::Review rehearse_a_fight(const room::Kind& kind) {
  const auto play = [](rehearsal::Turn turn) {
    const auto seen = turn.snapshot.getAs<wire::world::Snapshot>().getCreatures();
    auto cast = turn.input.initAs<wire::world::Input>().initCast();
    cast.setSkill(1 + turn.random.below(4));
    cast.setTarget(seen[turn.random.below(seen.size())].getId());
  };
  return rehearsal::rehearse(
      {kind, std::make_shared<content::Bundle>(house_arena()), "arena", play});
}

TEST(WorldExtension, HooksChangeWhatPlayersSee) {
  WorldStage stage(house_arena(), "arena", 1, world_with());
  stage.place(ann, 0);
  const world::Mirror& mirror = stage.mirrors.at(ann);
  EXPECT_EQ(stage.self(ann).hp, 90);
  EXPECT_EQ(mirror.find(monster_id(1))->cell.x, 11);

  stage.step([&] { stage.cast(ann, jab, monster_id(1)); });
  EXPECT_EQ(stage.self(ann).hp, 93);
  EXPECT_EQ(mirror.find(monster_id(1))->hp, 0);
  ASSERT_NE(mirror.find(monster_id(2)), nullptr);
  EXPECT_TRUE(stage.mirror_is_true(ann));

  stage.save_and_restore();
  stage.wait(1);
  stage.step([&] { stage.cast(ann, jab, monster_id(2)); });
  EXPECT_EQ(stage.effects.rewards.at(0).items, (Amounts{{"kills", 2}}));
  EXPECT_EQ(mirror.find(monster_id(2)), nullptr);
  EXPECT_TRUE(stage.mirror_is_true(ann));
}

TEST(WorldExtension, ItsMonstersLastThroughAReloadWhileTheirRowDoes) {
  content::Bundle content = house_arena();
  WorldStage stage(content, "arena", 1, world_with());
  stage.place(ann, 0);
  stage.step([&] { stage.cast(ann, jab, monster_id(1)); });
  for (const bool has_row : {true, false}) {
    if (!has_row) content.monsters.erase(shard);
    ASSERT_TRUE(stage.switch_to(content));
    stage.wait(1);
    EXPECT_EQ(stage.mirrors.at(ann).find(monster_id(2)) != nullptr, has_row);
  }
}

TEST(WorldExtension, TakesInputsAndAnswersOnePlayer) {
  WorldStage stage(house_arena(), "arena", 1, world_with());
  stage.place(ann, 0);
  stage.place(bob, 1);
  stage.step([&] {
    say(stage, ann, "hello");
    say(stage, bob, "move");
  });
  EXPECT_STREQ(stage.effects.refusals.at(0).reason, "rude");
  EXPECT_FALSE(stage.room->sight_of(bob).has_own_frame);
  ASSERT_TRUE(stage.room->sight_of(ann).has_own_frame);
  capnp::MallocMessageBuilder frame;
  stage.room->write_own_frame(ann, frame.getRoot<capnp::AnyPointer>());
  const auto extra = frame.getRoot<wire::world::Frame>().asReader().getExtension();
  EXPECT_STREQ(extra.getAs<capnp::Text>().cStr(), "welcome");
  EXPECT_TRUE(stage.mirror_is_true(ann));
}

TEST(WorldExtension, APlainWorldRefusesItsInputsAndItsContent) {
  WorldStage stage(house_arena());
  stage.place(ann, 0);
  stage.step([&] { say(stage, ann, "hello"); });
  EXPECT_STREQ(stage.effects.refusals.at(0).reason, reason::malformed);
  EXPECT_GT(world_with().state_version, world::kind().state_version);

  room::Registry kinds;
  kinds.add(world::kind());
  EXPECT_THAT([&] { kinds.check(house_arena()); }, ThrowsMessage<content::InvalidContent>(AllOf(
                                                       HasSubstr("'leech'"), HasSubstr("'flee'"))));
  kinds.add(world_with());
  EXPECT_NO_THROW(kinds.check(house_arena()));
}

/// Runs `check` at the end of each tick in which both players are in the room.
room::Kind world_that_runs(const std::function<void(World&)>& check) {
  struct Runner : world::Extension {
    explicit Runner(std::function<void(World&)> function) : run(std::move(function)) {}
    void end_tick(World& world) override {
      if (world.players.size() == 2) run(world);
    }
    std::function<void(World&)> run;
  };
  return world::kind({.make = [check](const auto&) { return std::make_unique<Runner>(check); }});
}

TEST(WorldExtension, CannotPutTwoCreaturesOnOneCellOrRemoveAPlayer) {
  int calls = 0;
  const auto misuse = [&](World& world) {
    Creature& player = *world.find(ann);
    const grid::Cell taken = world.find(bob)->cell;
    step(world, player, grid::Direction::right);
    step(world, player, grid::Direction::up);
    place(world, player, taken);
    EXPECT_EQ(add_monster(world, world.content->monsters.at(dummy), taken), nullptr);
    remove(world, player);
    provoke(world, player, bob);
    reset(world, player);
    ++calls;
  };
  WorldStage stage(arena(), "arena", 1, world_that_runs(misuse));
  stage.place(ann, 0);
  stage.place(bob, 1);
  stage.save_and_restore();
  stage.step();
  EXPECT_EQ(calls, 2);
  EXPECT_EQ(stage.self(ann).cell, (grid::Cell{0, 0}));
  EXPECT_TRUE(stage.mirror_is_true(ann));
}

TEST(WorldExtension, CallsDoNothingToAMonsterThatWasRemoved) {
  int calls = 0;
  const auto misuse = [&](World& world) {
    Creature& monster = *add_monster(world, world.content->monsters.at(dummy), {5, 0});
    EXPECT_EQ(world.at(monster.handle), &monster);
    EXPECT_TRUE(values_of(world, monster).is_nil()) << "its handle is used again";
    remove(world, monster);
    remove(world, monster);
    EXPECT_EQ(world.at(monster.handle), nullptr);
    set_values(world, monster, value::from_json({{"phase", 2}}));
    ++calls;
  };
  WorldStage stage(arena(), "arena", 1, world_that_runs(misuse));
  stage.place(ann, 0);
  stage.place(bob, 1);
  stage.step();
  EXPECT_EQ(calls, 2);
}

TEST(Rehearsal, PassesCorrectRules) {
  EXPECT_GT(rehearse_a_fight(world::kind()).inputs, 1000);
  EXPECT_GT(rehearse_a_fight(world_with()).effects.rewards.size(), 20);
}

TEST(Rehearsal, FindsStateThatIsNotSaved) {
  struct NeverSaves : HouseRules {
    void save(capnp::AnyPointer::Builder /*state*/) const override {}
  };
  EXPECT_THAT([] { rehearse_a_fight(world_with<NeverSaves>()); },
              ThrowsMessage<std::runtime_error>(HasSubstr("a restored room gave")));
}

TEST(Rehearsal, FindsStateThatIsNotRestored) {
  struct NeverRestores : HouseRules {
    void restore(const World& /*world*/, capnp::AnyPointer::Reader /*state*/) override {}
  };
  EXPECT_THAT([] { rehearse_a_fight(world_with<NeverRestores>()); },
              ThrowsMessage<std::runtime_error>(HasSubstr("a restored room saves")));
}

TEST(Rehearsal, FindsAGlobal) {
  struct UsesAGlobal : HouseRules {
    void end_tick(World& world) override {
      static std::uint64_t calls = 0;
      world.random.state += ++calls;
    }
  };
  EXPECT_THAT([] { rehearse_a_fight(world_with<UsesAGlobal>()); },
              ThrowsMessage<std::runtime_error>(HasSubstr("tick 1: the same inputs gave")));
}

}  // namespace
}  // namespace troupe::test
