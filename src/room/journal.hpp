#pragma once

#include <map>
#include <span>
#include <vector>

#include "room/input.hpp"
#include "schema/stored.capnp.h"
#include "troupe/core.hpp"

/// The stored form of a room's inputs. A journal holds the inputs of a series of ticks. Links use
/// the same form to carry inputs between nodes.
namespace troupe::room {

void write_input(const Input& input, stored::Input::Builder out);
Input read_input(stored::Input::Reader in);

void write_entry_context(const EntryContext& entry, stored::EntryContext::Builder out);
EntryContext read_entry_context(stored::EntryContext::Reader in);

void write_remove(const Remove& remove, stored::Remove::Builder out);
Remove read_remove(stored::Remove::Reader in);

/// Encodes one tick's part of a journal. Parts are joined by appending their bytes.
Bytes encode_tick(Tick tick, std::span<const Input> inputs);

/// Ticks without inputs are left out.
using Journal = std::map<Tick, std::vector<Input>>;
Journal decode_journal(ByteSpan bytes);

}  // namespace troupe::room
