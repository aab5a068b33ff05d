#pragma once

#include <string>
#include <string_view>

/// How operators' searches ignore case. The two databases do not fold the same letters, and mostly
/// fold only ASCII. So names are stored already folded.
namespace troupe::store {

/// Applies Unicode's NFKC_Casefold, so that "STRASSE" equals "Straße" and a full-width letter
/// equals its plain form. Text that is not UTF-8 stays as it is.
std::string fold_case(std::string_view text);

}  // namespace troupe::store
