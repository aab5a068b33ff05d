#pragma once

#include <string>
#include <vector>

#include "store/model.hpp"
#include "store/sql/deaths.hpp"

/// Describes a cluster's health in sentences, which both the console and `troupe admin` show.
namespace troupe::admin {

/// A node reports ten times a second. After two seconds without a report, its stats are old.
bool is_silent(const store::Node& node, std::int64_t now);

/// One sentence for each thing that is wrong with the live nodes. `own_name` is the node that has
/// just read `nodes` from the database.
std::vector<std::string> warnings_about(const std::vector<store::Node>& nodes,
                                        const std::string& own_name, std::int64_t now);

/// Says why the node died, where its rooms went, and whether it is back.
std::string describe_death(const store::NodeDeath& death, bool is_back);

}  // namespace troupe::admin
