#pragma once

#include <memory>

#include "troupe/extension.hpp"

/// How the built-in kinds use a game's Factory, which is empty if the game has no extension.
namespace troupe::extension {

template <class Made>
std::unique_ptr<Made> make_extension(const Factory<Made>& factory,
                                     const content::Blueprint& blueprint) {
  return factory.make ? factory.make(blueprint) : nullptr;
}

/// Adds the extension's versions to those of the built-in kind.
template <class Made>
room::Kind with_versions(const Factory<Made>& factory, room::Kind kind) {
  if (!factory.make) return kind;
  kind.rules_version += factory.rules_version;
  kind.state_version += factory.state_version;
  return kind;
}

}  // namespace troupe::extension
