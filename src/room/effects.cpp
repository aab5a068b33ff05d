#include "troupe/effects.hpp"

namespace troupe::room {
namespace {

/// Calls `use` with a pointer to each member of Effects that is a list.
template <class Use>
void for_each_list(Use use) {
  use(&Effects::refusals);
  use(&Effects::rewards);
  use(&Effects::portals);
  use(&Effects::requests);
  use(&Effects::sends);
  use(&Effects::answers);
  use(&Effects::kicks);
  use(&Effects::log);
  use(&Effects::refused_mail);
}

}  // namespace

void Effects::append(Effects other) {
  for_each_list([&](auto list) {
    for (auto& item : other.*list) (this->*list).push_back(std::move(item));
  });
  if (other.settlement) settlement = std::move(other.settlement);
  if (other.locked) locked = other.locked;
  postponed_items += other.postponed_items;
}

void Effects::clear() {
  for_each_list([&](auto list) { (this->*list).clear(); });
  settlement.reset();
  locked.reset();
  postponed_items = 0;
}

}  // namespace troupe::room
