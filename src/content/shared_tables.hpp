#pragma once

#include "content/draft.hpp"

/// The tables that all rooms share. Each refers only to tables that are listed above it.
namespace troupe::content {

void read_buffs(Draft& draft);
void read_skills(Draft& draft);
void read_monsters(Draft& draft);
void read_monster_skills(Draft& draft);
void read_levels(Draft& draft);
void read_operators(Draft& draft);
void read_enemies(Draft& draft);

}  // namespace troupe::content
