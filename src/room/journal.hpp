#pragma once

#include <map>
#include <span>
#include <vector>

#include "room/input.hpp"
#include "schema/stored.capnp.h"
#include "troupe/core.hpp"

namespace troupe::room {

void write_input(const Input& input, stored::Input::Builder out);
Input read_input(stored::Input::Reader in);

void write_entry_context(const EntryContext& entry, stored::Way::Builder out);
EntryContext read_entry_context(stored::Way::Reader in);

void write_remove(const Remove& remove, stored::Remove::Builder out);
Remove read_remove(stored::Remove::Reader in);

/// One tick's part of a journal. Parts are joined by appending them.
Bytes encode_tick(Tick tick, std::span<const Input> inputs);

using Journal = std::map<Tick, std::vector<Input>>;
Journal decode_journal(ByteSpan bytes);

}  // namespace troupe::room
