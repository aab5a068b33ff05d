#include <memory>

#include "fuzz/targets.hpp"
#include "lua/change_tracker.hpp"
#include "lua/image.hpp"
#include "lua/values.hpp"
#include "value/mirror.hpp"
#include "value/untrusted.hpp"

namespace troupe::fuzz {
namespace {

constexpr std::size_t max_fuzzed_bytes = 1 << 20;

auto new_lua_state() {
  return std::unique_ptr<lua_State, decltype(&lua_close)>(luaL_newstate(), lua_close);
}

void require(bool condition, const char* otherwise) {
  if (!condition) throw std::logic_error(otherwise);
}

template <class Work>
bool is_accepted(const Work& work) {
  try {
    work();
    return true;
  } catch (const BadValue&) {
    return false;
  }
}

Bytes packed_json(const char* text) {
  return value::from_json(nlohmann::json::parse(text)).bytes;
}

std::vector<Bytes> value_seeds() {
  return {
      packed_json(R"({"a": [1, -200, 70000, 0.5, 0.1, null, true], "é": {"1": {}, "b": "x"}})"),
      packed_json(
          R"([[{"x": 1, "y": 2}, {"x": 5000000000}], "a string of more than 31 bytes, long"])")};
}

/// The state becomes each of the table's first few tables in turn, and a client must follow.
void track_parts(lua_State* state) {
  lua::ShortNames names;
  lua::ChangeTracker tracker(lua::ChangeTracker::Audience::everyone);
  value::Mirror mirror;
  const auto name = [] { return "state"; };
  lua_newtable(state);
  tracker.update(state, -1, names, name, max_fuzzed_bytes);
  for (int i = 1; i <= 8; ++i) {
    if (lua_rawgeti(state, 1, i) != LUA_TTABLE) lua_pushvalue(state, 1);
    const auto known = std::ssize(names.all());
    tracker.update(state, -1, names, name, max_fuzzed_bytes);
    mirror.apply_frame(
        {.state = tracker.patch(), .names = {names.all().begin() + known, names.all().end()}});
    const Value whole = lua::to_value(state, -1, "state", max_fuzzed_bytes, lua::Recipient::client);
    require(mirror.state() == value::to_client_json(whole.bytes), "a mirror differs");
    lua_settop(state, 1);
  }
}

// A script must be able to take, send back and store any value that passes the check.
void run_value(ByteSpan input) {
  const auto state = new_lua_state();
  is_accepted([&] { lua::push_value(state.get(), input); });
  is_accepted([&] { value::from_json(value::to_json({copy_of(input)})); });
  if (!is_accepted([&] { value::check_untrusted(input); })) return;
  lua_settop(state.get(), 0);
  lua::push_client_value(state.get(), input);
  lua::to_value(state.get(), 1, "message", max_fuzzed_bytes, lua::Recipient::client);
  if (lua_istable(state.get(), 1)) track_parts(state.get());
}

Bytes image_of_stack(lua_State* state) {
  std::vector<lua::ImageRoot> roots;
  for (int index = 1; index <= lua_gettop(state); ++index) roots.push_back({index, "root"});
  return lua::save_image(state, roots, max_fuzzed_bytes);
}

std::vector<Bytes> image_seeds() {
  const auto state = new_lua_state();
  const char* code =
      "local t = {1, 0.5, 'x', {}, k = {[-300] = true}} t.t = t return t, {t.k, 0/0}";
  require(luaL_dostring(state.get(), code) == LUA_OK, "the seed does not run");
  return {image_of_stack(state.get())};
}

void run_image(ByteSpan input) {
  const auto first = new_lua_state();
  if (!is_accepted([&] { lua::restore_image(first.get(), input); })) return;
  bool is_saveable = true;
  for (int index = 1; index <= lua_gettop(first.get()); ++index) {
    is_saveable &= is_accepted(
        [&] { lua::check_saveable(first.get(), index, [] { return "root"; }, max_fuzzed_bytes); });
  }
  if (!is_saveable) return;
  const Bytes image = image_of_stack(first.get());
  const auto second = new_lua_state();
  lua::restore_image(second.get(), image);
  require(image_of_stack(second.get()) == image, "an image does not come back alike");
}

std::vector<Bytes> mirror_seeds() {
  const Bytes snapshot = packed_json(R"({"[-1]": {"ann": {"x": 1}, "bob": 2}, "l": [1, [2], 3]})");
  Bytes both = snapshot;
  append(both, packed_json(R"({"[-1]": {"ann": {"[-2]": 7}, "bob": null, "cy": [{"[-2]": 0}]},
                               "l": {"[2]": {"[2]": 5}, "[3]": null}})"));
  return {seed_of(snapshot.size(), both)};
}

// The first byte is the snapshot's size, and a patch follows the snapshot.
void run_mirror(ByteSpan input) {
  if (input.empty() || input[0] >= input.size()) return;
  is_accepted([&] {
    value::Mirror mirror;
    mirror.apply_snapshot({.state = input.subspan(1, input[0]), .names = {"players"}});
    mirror.apply_frame({.state = input.subspan(1 + input[0]), .names = {"x"}});
    mirror.apply_frame({.state = input.subspan(1 + input[0])});
  });
}

}  // namespace

Target value_target() {
  return {"value", value_seeds, run_value};
}

Target image_target() {
  return {"image", image_seeds, run_image};
}

Target mirror_target() {
  return {"mirror", mirror_seeds, run_mirror};
}

}  // namespace troupe::fuzz
