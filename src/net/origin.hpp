#pragma once

#include <span>
#include <string>
#include <string_view>

namespace troupe::net {

/// Whether a page from `origin` may open a WebSocket to `host`; both are the request's headers.
/// It may if it is listed, if `*` is, or if it comes from the same host name. Programs that are
/// not browsers send no origin.
bool is_allowed_origin(std::string_view origin, std::string_view host,
                       std::span<const std::string> listed);

}  // namespace troupe::net
