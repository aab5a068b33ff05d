#include "lua/image.hpp"

#include "lua/plain_state.hpp"

namespace troupe::lua {
namespace {

class Images : public testing::Test {
 protected:
  /// Saves the globals `t` and `u`.
  Bytes save(std::size_t max_bytes = 1 << 20) {
    lua.run("return t, u or {}");
    const std::vector<ImageRoot> roots{{-2, "room.state"}, {2, "room.secret"}};
    Bytes image = save_image(lua.get(), roots, max_bytes);
    EXPECT_EQ(lua_gettop(lua.get()), 2);
    return image;
  }

  /// Restores the image in a new state, which the test uses from then on.
  void restore(const Bytes& image) {
    lua = {};
    ASSERT_EQ(restore_image(lua.get(), image), 2);
    ASSERT_EQ(lua_gettop(lua.get()), 2);
    lua_setglobal(lua.get(), "u");
    lua_setglobal(lua.get(), "t");
  }

  std::size_t check(const std::string& name, std::size_t max_bytes = 1 << 20) {
    lua.run("return " + name);
    return check_saveable(lua.get(), -1, [] { return "room.state"; }, max_bytes);
  }

  /// The error's message, on which save_image() and check_saveable() must agree.
  std::string problem(const std::string& code, std::size_t max_bytes = 1 << 20) {
    lua.run(code);
    std::string found = test::problem_of([&] { save(max_bytes); });
    EXPECT_EQ(test::problem_of([&] { check("t", max_bytes); }), found);
    EXPECT_EQ(lua_gettop(lua.get()), 1);
    return found;
  }

  test::PlainState lua;
};

TEST_F(Images, HaveTheStoredFormat) {
  lua.run("t = {b = {1.5, true}, a = 'x'} u = {t.b, t}");
  EXPECT_EQ(save(), test::from_hex("01 92c0c0 82a161a178a162c0 9291029100 92ca3fc00000c3"));
}

TEST_F(Images, KeepSharingAndCyclesAcrossRoots) {
  lua.run("local s = {} t = {a = s, b = s, c = {}} t.me = t u = {s, t}");
  restore(save());
  EXPECT_TRUE(lua.holds("t.a == t.b and t.a ~= t.c and t.me == t and u[1] == t.a and u[2] == t"));
  lua.run("u = t");
  restore(save());
  EXPECT_TRUE(lua.holds("u == t"));
}

TEST_F(Images, KeepEveryScalar) {
  lua.run(R"(t = {1, 1.0, 0/0, -0.0, -math.huge, math.maxinteger, "\0\xff", false, 0.1,
    [math.mininteger] = 1, ["1"] = 2, ["\xfe"] = 3})");
  const Bytes image = save();
  restore(image);
  EXPECT_TRUE(lua.holds(R"(math.type(t[1]) == "integer" and math.type(t[2]) == "float" and
    t[3] ~= t[3] and 1 / t[4] < 0 and t[5] == -math.huge and t[6] == math.maxinteger and
    t[7] == "\0\xff" and t[8] == false and t[9] == 0.1 and t[math.mininteger] == 1 and
    t["1"] == 2 and t["\xfe"] == 3)"));
  EXPECT_EQ(save(), image);
}

TEST_F(Images, OfRandomGraphsComeBackAlikeAndWithinTheirCheckedSize) {
  for (int seed = 1; seed <= 100; ++seed) {
    lua.run("math.randomseed(" + std::to_string(seed) + R"()
      local all, random = {}, math.random
      for i = 1, random(60) do all[i] = {} end
      for _ = 1, random(400) do
        local key = random(2) == 1 and random(-1, 6) or "k" .. random(300)
        local values = {all[random(#all)], random(0) >> random(63), random(), ("x"):rep(random(300))}
        all[random(#all)][key] = values[random(#values)]
      end
      t, u = all[1], all[#all])");
    const Bytes image = save();
    const std::size_t size = check("t");
    EXPECT_GE(size + check("u"), image.size()) << seed;
    restore(image);
    EXPECT_EQ(save(), image) << seed;
    EXPECT_EQ(check("t"), size) << seed;
  }
}

TEST_F(Images, AMuchSharedTableIsSmall) {
  lua.run(test::much_shared);
  EXPECT_LT(check("t"), 1000);
  restore(save(200));
  EXPECT_TRUE(lua.holds("t[1] == t[2] and t[1][1] == t[2][2]"));
}

TEST_F(Images, DepthIsByTheShortestPath) {
  EXPECT_EQ(problem("t = {} for i = 2, 200 do t = {t} end"), "no error");
  EXPECT_THAT(problem("t = {t}"), testing::EndsWith("[1] is more than 200 tables deep"));
  EXPECT_EQ(problem("t = {} for i = 1, 20000 do t[i] = {t[i - 1]} end t.last = t[#t]"), "no error");
  restore(save());
  EXPECT_TRUE(lua.holds("#t == 20000 and t.last[1] == t[19999]"));
}

TEST_F(Images, AnErrorNamesItsPath) {
  EXPECT_EQ(problem("t = {players = {ann = {hand = {1, 2, print}}, bob = {hand = {print}}}}"),
            "room.state.players.ann.hand[3] is a function");
  EXPECT_EQ(problem("t = {{setmetatable({}, {})}}"), "room.state[1][1] has a metatable");
  EXPECT_EQ(problem("t = setmetatable({}, {})"), "room.state has a metatable");
  EXPECT_EQ(problem("t = 5"), "room.state is not a table");
  EXPECT_THAT(problem("t = {a = {[true] = 1}}"),
              testing::StartsWith("room.state.a has a boolean as a key"));
  EXPECT_EQ(problem("t = {('x'):rep(100)}", 100),
            "room.state is too large: the limit is 100 bytes");
}

TEST_F(Images, DamageIsAnErrorThatPushesNothing) {
  lua.run("t = {b = {1.5, true}, a = 'x'} u = {t.b, t}");
  const Bytes image = save();
  std::vector<Bytes> damaged;
  damaged.reserve(image.size());
  for (std::size_t size = 0; size < image.size(); ++size) {
    damaged.push_back(copy_of(ByteSpan(image).first(size)));
  }
  for (const char* hex :
       {"02 91c0 90", "01 91c0 919101", "01 9101", "01 91c0 01", "01 91c0 90 90"}) {
    damaged.push_back(test::from_hex(hex));
  }
  for (const Bytes& bytes : damaged) {
    EXPECT_THAT(test::problem_of([&] { restore_image(lua.get(), bytes); }),
                testing::StartsWith("the saved state is damaged: "));
    EXPECT_EQ(lua_gettop(lua.get()), 2);
  }
}

}  // namespace
}  // namespace troupe::lua
