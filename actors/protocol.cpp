#include "actors/protocol.hpp"

#include <caf/send.hpp>

namespace troupe::actors {

std::vector<store::Address> ClusterView::gateways(NodeId first) const {
  std::vector<store::Address> addresses;
  for (const store::Node& node : nodes) {
    if (!node.takes_clients()) continue;
    addresses.insert(node.id == first ? addresses.begin() : addresses.end(), node.address);
  }
  return addresses;
}

void RouteToRoom::reject() const {
  std::visit(
      [&](const auto& handle) {
        caf::anon_send(handle, Detached{attach_id, Detached::Cause::no_route});
      },
      sender);
}

}  // namespace troupe::actors
