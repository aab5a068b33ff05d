#include "lua/sandbox_fixture.hpp"

namespace troupe::lua::test {
namespace {

using testing::HasSubstr;

// Each state seeds its string hashes from its address, so states that live at once differ in them.
TEST(Determinism, KeysComeInOneOrderWhateverTheHistory) {
  const std::string file = handler(R"(
    local keys = {'b', 10, true, 'a', -1, 'longer than 8 b', 1.5, 'B', 2, false, '', 'longer than 8 a', -0.5, '\200', 1}
    local t, by_pairs, by_next, by_loop = {}, {}, {}, {}
    for i = 1, 100 * ... do t[i + 20] = 1 end
    for i = 1, #keys do t[keys[(i + ...) % #keys + 1]] = 1 end
    for i = 1, 100 * ... do t[i + 20] = nil end
    for k in pairs(t) do by_pairs[#by_pairs + 1] = tostring(k) end
    for k in next, t do by_loop[#by_loop + 1] = tostring(k) end
    local k = next(t)
    while k ~= nil do by_next[#by_next + 1] = tostring(k) k = next(t, k) end
    assert(table.concat(by_next) == table.concat(by_pairs) and table.concat(by_loop) == table.concat(by_pairs))
    return table.concat(by_pairs, '|'))");
  std::vector<std::unique_ptr<Game>> games;
  for (int history = 0; history < 8; ++history) {
    Game& game = *games.emplace_back(std::make_unique<Game>(file));
    lua_pushinteger(game.state(), history);
    EXPECT_EQ(game.call(),
              "-1|1|2|10||B|a|b|longer than 8 a|longer than 8 b|\xC8|-0.5|1.5|false|true");
  }
}

TEST(Determinism, ASequenceThatWasBuiltBackwardsComesInOrder) {
  EXPECT_EQ(run("local t, s = {}, '' for i = 5, 1, -1 do t[i] = i end "
                "for k in pairs(t) do s = s .. k end return s"),
            "12345");
}

TEST(Determinism, KeysMayBeRemovedDuringALoop) {
  EXPECT_EQ(run("local s = '' for _, t in ipairs{{1, 2, 3}, {a = 1, b = 2, c = 3}} do "
                "for k, v in pairs(t) do s = s .. v t[k], t[2], t.b = nil end s = s .. "
                "tostring(next(t)) end "
                "return s"),
            "13nil13nil");
}

TEST(Determinism, ATableAsAKeyHasNoOrder) {
  EXPECT_THAT(error_of("for _ in pairs{[{}] = 1} do end"), HasSubstr("no order"));
  EXPECT_THAT(error_of("return next{[print] = 1}"), HasSubstr("no order"));
}

TEST(Determinism, LengthDependsOnlyOnTheKeys) {
  EXPECT_EQ(run(R"(
    local function describe(t)
      local text = #t .. rawlen(t) .. select('#', table.unpack(t)) .. table.concat(t)
      table.sort(t) table.insert(t, 'x')
      return text .. t[2] .. table.remove(t)
    end
    return describe{1, nil, nil, nil, nil, nil, nil, 8}, describe{[1] = 1, [8] = 8})"),
            "1111xx 1111xx");
  EXPECT_EQ(run("local t = {[math.maxinteger] = 1} for i = 0, 62 do t[1 << i] = 1 end "
                "return #t == math.maxinteger"),
            "true");
}

TEST(Determinism, SortIsStableAndSurvivesABadComparison) {
  EXPECT_EQ(run(R"(
    local t = {}
    for i = 1, 1000 do t[i] = {rank = i * 7 % 5, id = i} end
    table.sort(t, function(a, b) return a.rank < b.rank end)
    for i = 2, #t do
      assert(t[i - 1].rank < t[i].rank or t[i - 1].rank == t[i].rank and t[i - 1].id < t[i].id)
    end
    table.sort(t, function() t[#t] = nil return math.random(2) == 1 end)
    local sum = 0
    for _, v in ipairs(t) do sum = sum + v.id end
    return sum)"),
            "500500");
}

TEST(Determinism, NoTextShowsAnAddress) {
  EXPECT_EQ(run("return tostring({}), tostring(print), ('%s|%9s'):format({}, pairs), "
                "tostring(setmetatable({}, {__name = 'Card'}))"),
            "table function table| function Card");
  EXPECT_THAT(error_of("return ('%5p'):format({})"), HasSubstr("address"));
  EXPECT_EQ(error_of("error({})"), "main.lua:1: an error whose value is a table");
}

TEST(Determinism, NanHasNoSign) {
  EXPECT_EQ(
      run("local function show(n) return tostring(n) .. n .. ('%f%s'):format(n, n) .. "
          "table.concat{n} .. string.pack('>d', n):byte() end return show(0/0), show(-(0/0))"),
      "nannannannannan127 nannannannannan127");
}

TEST(Determinism, TheCollectorCannotBeSeen) {
  EXPECT_THAT(error_of("setmetatable({}, {__gc = print})"), HasSubstr("__gc"));
  EXPECT_THAT(error_of("setmetatable({}, {__mode = 'v'})"), HasSubstr("__mode"));
  EXPECT_THAT(thrown_by_file<Error>("local m = {} t = setmetatable({}, m) m.__mode = 'v'"),
              HasSubstr("__mode"));
  EXPECT_EQ(run("local m = {} local t = setmetatable({{}}, m) m.__mode = 'v' "
                "for i = 1, 50000 do local garbage = {i} end return #t"),
            "1");
}

TEST(Determinism, NothingReachesTheHost) {
  EXPECT_EQ(run("local names = {} for name in pairs(_G) do names[#names + 1] = name end "
                "return table.concat(names, ' '), string.dump"),
            "_G _VERSION assert error getmetatable ipairs math next pairs pcall print rawequal "
            "rawget rawlen rawset require select setmetatable string table tonumber tostring type "
            "utf8 xpcall nil");
}

// The sum was recorded once. It must be the same on every processor and with every C library.
TEST(Determinism, MathGivesTheRecordedBits) {
  EXPECT_EQ(run(R"(
    local sum = 0
    for i = 1, 2000 do
      local x = i / 2001
      for _, y in ipairs{math.sin(i * x), math.cos(i), math.tan(i), math.asin(x), math.acos(x),
                         math.atan(i, 7), math.exp(9 * x), math.log(i), math.log(i, 3), i ^ x} do
        sum = sum * 31 + string.unpack('i8', string.pack('d', y))
      end
    end
    return sum)"),
            "7311722449000529695");
}

TEST(Determinism, RandomNumbersComeFromTheOwner) {
  Game game(handler(R"(
    local seen = {}
    for i = 1, 300 do
      local x = math.random()
      assert(x >= 0 and x < 1)
      seen[math.random(3)], seen[math.random(-2, -1)] = true, true
    end
    local keys = ''
    for k in pairs(seen) do keys = keys .. k end
    return keys, math.random(0), math.random(math.mininteger, math.maxinteger))"));
  const std::string first = game.call();
  EXPECT_THAT(first, testing::StartsWith("-2-1123 "));
  EXPECT_NE(game.call(), first);
  game.seed = 1;
  EXPECT_EQ(game.call(), first);
  EXPECT_THAT(error_of("math.random(2, 1)"), HasSubstr("interval is empty"));
  EXPECT_THAT(error_of("math.randomseed(1)"), HasSubstr("randomseed"));
  EXPECT_THAT(thrown_by_file<Error>("math.random()"), HasSubstr("only in a handler"));
}

}  // namespace
}  // namespace troupe::lua::test
