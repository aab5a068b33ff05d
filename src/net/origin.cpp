#include "net/origin.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <boost/url/parse.hpp>

namespace troupe::net {
namespace {

std::string canonical_host(const std::string& name) {
  return name == "127.0.0.1" || name == "::1" ? "localhost" : boost::to_lower_copy(name);
}

}  // namespace

bool is_allowed_origin(std::string_view origin, std::string_view host,
                       std::span<const std::string> listed) {
  const auto admits = [&](const std::string& entry) {
    return entry == "*" ||
           boost::iequals(boost::trim_right_copy_if(entry, boost::is_any_of("/")), origin);
  };
  if (origin.empty() || std::ranges::any_of(listed, admits)) return true;
  const auto page = boost::urls::parse_uri(origin);
  const auto server = boost::urls::parse_authority(host);
  return page && server &&
         canonical_host(page->host_address()) == canonical_host(server->host_address());
}

}  // namespace troupe::net
