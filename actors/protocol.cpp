#include "actors/protocol.hpp"

namespace troupe::actors {

std::vector<store::Address> ClusterView::gateways(NodeId first) const {
  std::vector<store::Address> addresses;
  for (const store::Node& node : nodes) {
    if (!node.takes_clients()) continue;
    addresses.insert(node.id == first ? addresses.begin() : addresses.end(), node.address);
  }
  return addresses;
}

}  // namespace troupe::actors
