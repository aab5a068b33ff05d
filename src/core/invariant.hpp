#pragma once

namespace troupe {

[[noreturn]] void throw_broken_invariant(const char* statement);

/// Checks something that the code relies on and that no input can make false. `statement` says what
/// should be true. Throws std::logic_error if it is not, in every kind of build. In a room's rules
/// that fails the room. Anywhere else it ends the node, whose rooms are then taken over.
inline void check_invariant(bool holds, const char* statement) {
  if (!holds) [[unlikely]]
    throw_broken_invariant(statement);
}

}  // namespace troupe
