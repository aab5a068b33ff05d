#pragma once

namespace troupe {

[[noreturn]] void throw_broken_invariant(const char* statement);

/// Checks something that the code relies on and that no input can make false. `statement` says what
/// should be true. Throws std::logic_error if it is not, in every kind of build, so that a bug ends
/// one session or room and not the node.
inline void check_invariant(bool holds, const char* statement) {
  if (!holds) [[unlikely]]
    throw_broken_invariant(statement);
}

}  // namespace troupe
