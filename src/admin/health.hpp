#pragma once

#include <string>
#include <vector>

#include "store/model.hpp"
#include "store/sql/deaths.hpp"

/// Judging a cluster's health for its operators. The console and `troupe admin` show the same
/// words.
namespace troupe::admin {

/// A node reports ten times a second. After two seconds without a report, its stats are old.
bool is_silent(const store::Node& node, std::int64_t now);

/// A sentence for each thing that is wrong with the live nodes. `own_name` is that of the node
/// which has just read them from the database.
std::vector<std::string> warnings_about(const std::vector<store::Node>& nodes,
                                        const std::string& own_name, std::int64_t now);

/// Sentences on why the node died, where its rooms went, and whether it is back.
std::string describe_death(const store::NodeDeath& death, bool is_back);

}  // namespace troupe::admin
