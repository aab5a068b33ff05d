#include <random>

#include "lua/sandbox_fixture.hpp"

// The sandbox rewrites source and replaces much of the library, so these tests compare it with
// stock Lua.
namespace troupe::lua::test {
namespace {

std::string run_in_stock_lua(const std::string& body) {
  const std::unique_ptr<lua_State, decltype(&lua_close)> state(luaL_newstate(), lua_close);
  luaL_openlibs(state.get());
  if (luaL_dostring(state.get(), body.c_str()))
    return std::string("failed: ") + lua_tostring(state.get(), -1);
  return texts_from(state.get(), 1);
}

void expect_as_in_stock_lua(std::initializer_list<std::string> bodies) {
  for (const std::string& body : bodies) {
    const std::string expected = run_in_stock_lua(body);
    ASSERT_THAT(expected, testing::Not(testing::StartsWith("failed: "))) << body;
    EXPECT_EQ(run(body), expected) << body;
    // Comparisons and keys take another path once there is a long string.
    EXPECT_EQ(run("local long = ('x'):rep(500) " + body), expected) << body;
  }
}

TEST(Language, OperatorsKeepTheirPrecedence) {
  expect_as_in_stock_lua({
      "local t = {1, 2, 3} return #t + 1, -#t, 2 ^ #t, #t * #t, not #t, #'abc' .. 'd', #{1, 2}",
      "local a = 2 return -a ^ 2, a ^ -1, a ^ 3 ^ 2, (a ^ 3) ^ 2, 3 * a ^ 2 + 1, '2' ^ '3'",
      "local a, b = 1, 2 return a .. b + 1 .. 'c', a .. b == '12', a < b == true, a+b<b*b, a- -b<b",
      "local a, b = 6, 3 return a & b | 1 ~ 2, a << 1 >> 2, ~a < b, a // b % 2 == b - 3",
      "local a, b = nil, false return a == b, a ~= b, b == b, a == a, a or b, a and b",
      "return 1 .. 2, 1.5 .. '', 1e15 .. '', 1e14 .. '', -0.0 .. '', 1/0 .. '', 0x1p-4, 3e+2, .5",
      "return '10' + 1, '3' * '4', -'2', '7' // 2, '7' % 4, '1' / 2, '5' - 1",
  });
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): a script may take several lines.
TEST(Language, StatementsAndTokensSurviveRewriting) {
  expect_as_in_stock_lua({
      "local s = 0 for i = 1, 9 do if i % 2 == 0 then goto continue end local x = i s = s + x "
      "::continue:: end return s",
      "local n = 0 ::top:: n = n + 1 if n < 5 then goto top end repeat local m = n n = n - 1 until "
      "m < 2 while true do break end return n;",
      "local n local x = 2 ^ 2\n(function() n = 1 end)() return n, x",
      "return [==[a]]#b]==] .. '\\'#' .. \"\\\"^\\\n\" --[[ # ]] .. [[\nx]] -- ^ #",
      "local a <const>, t = 3, {[1] = 'a'; b = {c = 'd'}, 'e',} return t[a - 2], t['b'].c, #t",
      "local o = {p = {}} function o.p:m(a, ...) return select('#', ...), a, ... end "
      "return o.p:m(1, 2, nil), o.p:m'x', (o.p:m(1, 2, 3)), o.p:m(4, 5, 6)",
      "local function none() end local function two() return 'a', 'b' end "
      "return two() .. two(), #two(), none() == none(), ({a = 1})[two()], 1, none()",
      "local log = '' do local x <close> = setmetatable({}, {__close = function() log = 'closed' "
      "end}) end return log",
      "local _ENV = {t = {1, 2}} return #t .. ''",
      "local function count(n) if n == 0 then return 'done' end return count(n - 1) end "
      "return count(100000)",
      "local t, e = {a = 1}, {} return next(t) == nil, not next(e), next(t) and 1, next(e) and 1, "
      "next(t) or 2, (e and next(t)), next(t, 'a') == nil, next(t)",
      "local function next(x) return x end local s = 0 if next(false) then s = 1 end "
      "for k in next, false do s = 2 break end return s",
  });
}

TEST(Language, MetamethodsOfOperatorsRun) {
  expect_as_in_stock_lua({
      "local function name(x) return type(x) == 'table' and 'T' or x end "
      "local t = setmetatable({}, {__len = function() return 7 end, "
      "__pow = function(a, b) return name(a) .. '^' .. name(b) end, "
      "__concat = function(a, b) return '(' .. name(a) .. '|' .. name(b) .. ')' end}) "
      "return #t, t ^ 2, 2 ^ t, 'a' .. 'b' .. t .. 'c' .. 'd', t .. t .. 1, rawlen(t)",
      "local t = setmetatable({}, {__pairs = function() return ipairs{'a'} end, __metatable = 1}) "
      "for k, v in pairs(t) do return k, v, getmetatable(t), (pcall(setmetatable, t, {})) end",
  });
}

TEST(Language, TheLibraryGivesWhatLuaGives) {
  expect_as_in_stock_lua({
      "local t = {1, 2, 3} table.insert(t, 4) table.insert(t, 1, 0) return table.remove(t, 2), "
      "table.remove(t), table.remove({}), table.concat(t, ', '), table.concat(t, 1, 2, 3), "
      "(pcall(table.insert, t, 9, 1)), (pcall(table.remove, t, 9)), table.unpack(t, 2, 5)",
      "local t = {5, 3, 9, 1, 7} table.sort(t) local u = table.move(t, 1, 5, 1, {}) "
      "table.sort(u, function(a, b) return a > b end) return table.concat(t), table.concat(u), "
      "table.pack(nil, nil).n",
      "return ('%5d|%-5s|%.2f|%q|%x|%%|%s|%g'):format(1, 'a', 2.5, 'b\\n', 255, nil, 1e20), "
      "('ab'):rep(3, '-'), ('x'):rep(-1), ('Ab'):upper(), ('Ab'):lower(), ('abc'):reverse(), "
      "('abc'):sub(-2), string.len(12), string.char(65), ('abc'):byte(1, -1)",
      "return string.packsize('i4d'), string.unpack('<i2zs1', string.pack('<i2zs1', 7, 'a', 'b'))",
      "local s, n = 'añ€' .. utf8.char(0x1F600), 0 for p, c in utf8.codes(s) do n = n + p * c end "
      "return n, utf8.len(s), utf8.offset(s, -1), s:match(utf8.charpattern, 2), "
      "utf8.codepoint(s, 1, -1)",
      "return math.floor(-1.5), math.ceil(1.2), math.max(1, 2.5), math.min(3, 2), math.fmod(7, 3), "
      "math.tointeger(3.0), math.log(8, 2), math.log(1000, 10), math.exp(0), math.sin(0), "
      "math.atan(1, 1), math.cos(math.pi), math.maxinteger, tonumber('ff', 16), tonumber('1e2')",
      "return select(2, xpcall(error, function(e) return e.code end, {code = 4})), "
      "select(2, pcall(error, 'x', 0)), xpcall(math.max, error, 1, 2)",
  });
}
// NOLINTEND(bugprone-suspicious-missing-comma)

TEST(Language, PowersThatHaveAnExactAnswerGiveIt) {
  EXPECT_EQ(run("for base = -12, 12 do local exact = 1 for e = 1, 53 do exact = exact * base "
                "if math.abs(exact) > 1 << 53 then break end "
                "if base ^ e ~= exact then return base, e end end end "
                "for e = 0, 15 do if math.log(10 ^ e, 10) ~= e then return 'log10', e end end "
                "for e = -60, 60 do if math.log(2 ^ e, 2) ~= e then return 'log2', e end end "
                "return 'exact'"),
            "exact");
}

TEST(Language, FloatsAreWrittenAsLuaWritesThem) {
  expect_as_in_stock_lua(
      {"local t, x = {}, 1e-320 while x < 1e308 do t[#t + 1] = tostring(-x) "
       "t[#t + 1] = x // 1 .. '' x = x * 3.7 end return table.concat(t, ' ')"});
}

TEST(Language, RandomPatternsMatchAsInLua) {
  const std::vector<std::string> items = {
      "a", "b",   ".",    "%a", "%D", "[ab]", "[^a]", "[a-c1]", "[]]",   "[%d-]",  "(",
      ")", "(a)", "(.-)", "()", "%1", "%2",   "%b()", "%bab",   "%f[a]", "%f[%W]", "*",
      "+", "-",   "?",    "^",  "$",  "%(",   "%",    "[",      "1"};
  const std::string letters = "aaabbc1() ]-";
  std::mt19937 random(7);
  for (int batch = 0; batch < 10; ++batch) {
    std::string body = R"(
      local out = {}
      local function note(ok, ...)
        out[#out + 1] = ok and table.concat({select('#', ...), ...}, ',', 1, ... and select('#', ...) + 1 or 1) or 'error'
      end
      local function all(s, p) local t = {} for a in s:gmatch(p) do t[#t + 1] = a end return table.unpack(t) end
      local function try(s, p, i)
        out[#out + 1] = '\n' .. s .. ' ~ ' .. p
        note(pcall(string.find, s, p, i)) note(pcall(string.match, s, p)) note(pcall(all, s, p))
        note(pcall(string.gsub, s, p, '<%1%0%%>')) note(pcall(string.gsub, s, p, {a = 1}, 2))
        note(pcall(string.gsub, s, p, function(_, second) return second end))
      end )";
    for (int i = 0; i < 300; ++i) {
      body += "try('";
      for (auto n = random() % 9; n > 0; --n) body += letters[random() % letters.size()];
      body += "', '";
      for (auto n = random() % 6; n > 0; --n) body += items[random() % items.size()];
      body += "', " + std::to_string(static_cast<int>(random() % 14) - 4) + ") ";
    }
    body += "return table.concat(out, ' ')";
    ASSERT_EQ(run(body), run_in_stock_lua(body));
  }
}

}  // namespace
}  // namespace troupe::lua::test
