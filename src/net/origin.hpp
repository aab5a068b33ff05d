#pragma once

#include <span>
#include <string>
#include <string_view>

namespace troupe::net {

/// Whether a web page may open a WebSocket. `origin` and `host` are the request's headers. It may
/// if `listed` has its origin or `*`, or if the page comes from the same host name. An empty origin
/// is allowed, because programs other than browsers send none.
bool is_allowed_origin(std::string_view origin, std::string_view host,
                       std::span<const std::string> listed);

}  // namespace troupe::net
