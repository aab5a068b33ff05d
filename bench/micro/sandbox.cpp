// Small Lua loops in the sandbox and in stock Lua, and how long endless loops take to be stopped.

#include "lua/sandbox.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <memory>

namespace troupe::bench {
namespace {

struct LuaCase {
  const char* name;
  const char* setup;  ///< Runs once, in a handler, so its tables can change.
  const char* body;
};

constexpr auto hundred_entities =
    "local list, map = {}, {} for i = 1, 100 do "
    "list[i] = {x = i, y = i, dx = 1.5, dy = -1} map['player' .. i] = list[i] end";

// Each body takes 100 steps.
constexpr LuaCase lua_loops[] = {
    {"move", hundred_entities,
     "for _, e in ipairs(list) do e.x, e.y = e.x + e.dx, e.y + e.dy "
     "if e.x < 0 or e.x > rules.size then e.dx = -e.dx end end"},
    {"pairs_of_list", hundred_entities, "for _, e in pairs(list) do e.x = 1 end"},
    {"pairs_of_map", hundred_entities, "for _, e in pairs(map) do e.x = 1 end"},
    {"length", hundred_entities, "for i = 1, 100 do local n = #list end"},
    {"compare_fields", hundred_entities, "for i = 1, 100 do local e = list[i] e = e.x < e.y end"},
    {"insert", "", "local t = {} for i = 1, 100 do table.insert(t, i) end"},
    {"floor", "", "for i = 1, 100 do local n = math.floor(i / 3) end"},
    {"random", "", "for i = 1, 100 do local n = math.random(6) end"},
    {"sin", "", "for i = 1, 100 do local n = math.sin(i) end"},
    {"concat", "", "for i = 1, 100 do local s = 'id' .. i end"},
};

constexpr auto long_strings = "local a, b = ('a'):rep(1e6), ('a'):rep(1e6)";
constexpr auto long_list = "local t = {} for i = 1, 50000 do t[i] = i * 7919 % 50021 end";

constexpr LuaCase endless_lua_loops[] = {
    {"empty", "", ""},
    lua_loops[0],
    lua_loops[2],
    {"tables", "", "local t = {x = 1, {}}"},
    {"errors", "", "pcall(error)"},
    {"backtrack", long_strings, "a:find('.-.-b')"},
    {"gsub", long_strings, "a:gsub('.', '%0')"},
    {"compare_strings", long_strings, "local x = a < b"},
    {"format", "", "local s = ('%.99f'):format(1e308)"},
    {"sort", long_list, "table.sort(table.move(t, 1, #t, 1, {}))"},
    {"copy", long_list, "table.copy(t)"},
};

std::string lua_file_of(const LuaCase& test, bool is_endless) {
  return fmt::format(
      "local rules = {{size = 500}} return function() {} return function() {} do {} end end end",
      test.setup, is_endless ? "while true" : "", test.body);
}

lua::Library library_of(const std::string& source) {
  lua::Library library;
  library.emplace("main", lua::compile("main.lua", source));
  return library;
}

lua::Sandbox::Options sandbox_options(const lua::Library& library) {
  lua::Sandbox::Options options;
  options.library = &library;
  options.random = [seed = std::uint64_t{1}]() mutable { return seed *= 0xD1342543DE82EF95; };
  return options;
}

/// Leaves the case's body on the stack.
void set_up_lua_case(lua::Sandbox& sandbox) {
  sandbox.load("main");
  sandbox.seal();
  sandbox.call(0, 1);
}

void lua_in_sandbox(benchmark::State& state, const LuaCase& test) {
  const lua::Library library = library_of(lua_file_of(test, false));
  lua::Sandbox sandbox(sandbox_options(library));
  set_up_lua_case(sandbox);
  for ([[maybe_unused]] auto _ : state) {
    sandbox.reset_work_budget();
    lua_pushvalue(sandbox.state(), -1);
    sandbox.call(0, 0);
  }
}

void lua_in_stock(benchmark::State& state, const LuaCase& test) {
  const std::unique_ptr<lua_State, decltype(&lua_close)> stock(luaL_newstate(), lua_close);
  luaL_openlibs(stock.get());
  luaL_loadstring(stock.get(), lua_file_of(test, false).c_str());
  lua_call(stock.get(), 0, 1);
  lua_call(stock.get(), 0, 1);
  for ([[maybe_unused]] auto _ : state) {
    lua_pushvalue(stock.get(), -1);
    lua_call(stock.get(), 0, 0);
  }
}

void lua_to_the_limit(benchmark::State& state, const LuaCase& test) {
  const lua::Library library = library_of(lua_file_of(test, true));
  for ([[maybe_unused]] auto _ : state) {
    lua::Sandbox sandbox(sandbox_options(library));
    set_up_lua_case(sandbox);
    sandbox.reset_work_budget();
    try {
      sandbox.call(0, 0);
    } catch (const lua::Fault& fault) {
      benchmark::DoNotOptimize(fault.what());
    }
  }
}

/// Makes a sandbox, loads 150 lines, seals it and destroys it.
void lua_start(benchmark::State& state) {
  std::string source = "local game, rules = {on = {}}, {size = 500, costs = {1, 2, 3}}\n";
  for (int i = 0; i < 25; ++i) {
    source += fmt::format(
        "function game.on.move{0}(room, player, message)\n"
        "  local ship = room.state.ships[player.name]\n"
        "  if not ship then return false, 'no ship {0}' end\n"
        "  ship.x = math.min(ship.x + message.dx, rules.size)\n"
        "  room:broadcast('moved', {{name = player.name}})\n"
        "end\n",
        i);
  }
  const lua::Library library = library_of(source + "return game");
  std::size_t bytes = 0;
  for ([[maybe_unused]] auto _ : state) {
    lua::Sandbox sandbox(sandbox_options(library));
    sandbox.load("main");
    sandbox.seal();
    bytes = sandbox.bytes_in_use();
  }
  state.counters["bytes"] = static_cast<double>(bytes);
}
BENCHMARK(lua_start);

[[maybe_unused]] const bool are_lua_cases_registered = [] {
  const auto add = [](const char* group, auto function, const LuaCase& test) {
    benchmark::RegisterBenchmark(fmt::format("{}/{}", group, test.name).c_str(), function, test);
  };
  for (const LuaCase& test : lua_loops) {
    add("lua_in_sandbox", lua_in_sandbox, test);
    add("lua_in_stock", lua_in_stock, test);
  }
  for (const LuaCase& test : endless_lua_loops) add("lua_to_the_limit", lua_to_the_limit, test);
  return true;
}();

}  // namespace
}  // namespace troupe::bench
