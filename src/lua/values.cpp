#include "lua/values.hpp"

#include <algorithm>

#include "lua/tape_writer.hpp"

namespace troupe::lua {
namespace {

/// The worst case is an empty table in a long list: one byte in a value, and this many on a tape.
constexpr std::size_t max_tape_per_byte = table_overhead + 5;

enum class WholeFloats : std::uint8_t { stay, become_integers };

void push_next_value(lua_State* state, value::Unpacker& in, int depth, WholeFloats floats) {
  using Type = value::Token::Type;
  const value::Token token = in.next_at(depth);
  if (token.type == Type::real && floats == WholeFloats::become_integers) {
    if (const auto whole = value::whole_number(token.real)) return lua_pushinteger(state, *whole);
  }
  if (!token.is_table()) return push_scalar(state, token);

  const bool is_list = token.type == Type::list;
  const auto expected = static_cast<int>(std::min<std::int64_t>(token.integer, 1024));
  reserve_stack(state, 3);
  lua_createtable(state, is_list ? expected : 0, is_list ? 0 : expected);
  for (std::int64_t i = 1; i <= token.integer; ++i) {
    push_key(state, is_list ? Key{i} : in.next_key());
    push_next_value(state, in, depth + 1, floats);
    lua_rawset(state, -3);
  }
}

void push_whole_value(lua_State* state, ByteSpan bytes, WholeFloats floats) {
  reserve_stack(state, 1);
  if (bytes.empty()) return lua_pushnil(state);
  restoring_stack(state, [&] {
    value::Unpacker in(bytes);
    push_next_value(state, in, 0, floats);
    in.expect_end();
  });
}

}  // namespace

Value to_value(lua_State* state, int index, std::string_view name, std::size_t max_bytes,
               Recipient recipient) {
  if (lua_isnoneornil(state, index)) return {};
  const LazyPath naming = [name] { return std::string(name); };
  auto& work = tape::Workspace::of_this_thread();
  const std::size_t max_tape = std::min<std::size_t>(max_bytes, INT32_MAX) * max_tape_per_byte;
  if (tape::record(state, index, naming, tape::Frozen::copy, max_tape, work.tape)) {
    const ByteSpan bytes = work.writer.write_value(tape::Item(work.tape.data()),
                                                   {.recipient = recipient, .name = &naming});
    if (bytes.size() <= max_bytes) return {copy_of(bytes)};
  }
  throw_too_large(naming(), max_bytes);
}

void push_value(lua_State* state, ByteSpan value) {
  push_whole_value(state, value, WholeFloats::stay);
}

void push_client_value(lua_State* state, ByteSpan value) {
  push_whole_value(state, value, WholeFloats::become_integers);
}

}  // namespace troupe::lua
