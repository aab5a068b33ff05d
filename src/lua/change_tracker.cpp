#include "lua/change_tracker.hpp"

#include "lua/tape_writer.hpp"

namespace troupe::lua {

std::size_t ChangeTracker::update(lua_State* state, int index, ShortNames& names,
                                  const std::function<std::string()>& name, std::size_t max_bytes) {
  if (!lua_istable(state, index)) throw BadValue(name() + " is not a table");
  auto& work = tape::Workspace::of_this_thread();
  if (!tape::record(state, index, name, tape::Frozen::refuse, max_bytes, work.tape)) {
    throw_too_large(name(), max_bytes);
  }
  const ByteSpan now = work.tape.bytes();
  patch_.clear();
  if (tape::are_same_bytes(now, {tape_.data(), tape_.size()})) return now.size();

  // Even the first copy is written out, because only the writer finds values that a client cannot
  // take.
  const tape::Item table(now.data());
  tape::Writer::Style style{.name = &name, .names = &names};
  if (tape_.empty()) {
    work.writer.write_value(table, style);
  } else {
    if (audience_ == Audience::everyone) style.growing_names = &names;
    const auto changes = work.differ.compare(tape::Item(tape_.data()), table);
    append(patch_, work.writer.write_patch(changes, style));
  }
  tape_.assign(now.data(), now.data() + now.size());  // With pointers, this is one memmove().
  return now.size();
}

void ChangeTracker::write_snapshot(const ShortNames& names, Bytes& out) const {
  if (tape_.empty()) return;
  const LazyPath name = [] { return "the table"; };
  tape::Writer& writer = tape::Workspace::of_this_thread().writer;
  append(out, writer.write_value(tape::Item(tape_.data()), {.name = &name, .names = &names}));
}

}  // namespace troupe::lua
