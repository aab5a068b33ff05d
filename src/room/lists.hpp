#pragma once

namespace troupe::room {

/// Calls `write(item, element)` for each item, with the elements of a Cap'n Proto list as long.
template <class ListBuilder, class Items, class Write>
void write_each(ListBuilder list, const Items& items, Write write) {
  unsigned index = 0;
  for (const auto& item : items) write(item, list[index++]);
}

}  // namespace troupe::room
