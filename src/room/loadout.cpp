#include "troupe/simulation.hpp"

namespace troupe::room {
namespace {

Loadout::Ids read_ids(capnp::List<std::uint32_t>::Reader list) {
  std::vector<std::uint32_t> ids;
  for (const std::uint32_t id : list) ids.push_back(id);
  return ids;
}

}  // namespace

void write_loadout(const Loadout& loadout, wire::Loadout::Builder out) {
  if (const auto& ids = loadout.skills) out.setSkills(kj::arrayPtr(ids->data(), ids->size()));
  if (const auto& ids = loadout.operators) out.setOperators(kj::arrayPtr(ids->data(), ids->size()));
}

Loadout read_loadout(wire::Loadout::Reader in) {
  return {in.hasSkills() ? read_ids(in.getSkills()) : std::nullopt,
          in.hasOperators() ? read_ids(in.getOperators()) : std::nullopt};
}

}  // namespace troupe::room
