// Every help text has the same form, and names all that its command accepts.
#include <gmock/gmock.h>

#include <map>
#include <regex>
#include <set>
#include <sstream>

#include "cli/in_process.hpp"
#include "cli/option_values.hpp"

namespace troupe::cli {
namespace {

using testing::HasSubstr;
using testing::MatchesRegex;
using testing::Not;
using testing::StartsWith;

constexpr const char* sentences = "[A-Z`].*\\.";

/// A help text, with its wrapped lines joined again.
struct ParsedHelp {
  explicit ParsedHelp(std::vector<std::string> words) {
    words.emplace_back("--help");
    const Printed printed = run_in_process(words);
    EXPECT_EQ(printed.exit_code, 0) << printed.err;
    std::istringstream lines(printed.out);
    std::getline(lines, usage);
    std::string* unfinished = nullptr;
    for (std::string line; std::getline(lines, line);) {
      EXPECT_LE(line.size(), 100U) << line;
      const std::size_t indent = line.find_first_not_of(' ');
      const bool is_heading = unfinished == nullptr && indent == 0 && line.ends_with(':');
      if (line.empty() || is_heading) {
        unfinished = nullptr;
      } else if (indent == 2) {
        const std::size_t gap = line.find("  ", indent);
        unfinished = &rows[line.substr(indent, gap - indent)];
        *unfinished = line.substr(line.find_first_not_of(' ', gap));
      } else if (unfinished != nullptr) {
        *unfinished += ' ' + line.substr(indent);
      } else {
        unfinished = &paragraphs.emplace_back(line);
      }
    }
  }

  std::string usage;
  std::vector<std::string> paragraphs;
  std::map<std::string, std::string> rows;  ///< The text beside each option, command or action.
};

/// The words that name the program, each command and each action.
std::vector<std::vector<std::string>> all_help_topics() {
  std::vector<std::vector<std::string>> topics(1);
  for (const Command& command : all_commands()) {
    topics.push_back({command.name});
    for (const Command& action : command.actions) topics.push_back({command.name, action.name});
  }
  return topics;
}

void expect_form_of_option(const std::string& term, const std::string& text) {
  SCOPED_TRACE(term);
  std::smatch parts;
  ASSERT_TRUE(std::regex_match(term, parts, std::regex(R"(--([a-z0-9-]+)( [A-Z]+(\[:PORT\])?)?)")));
  const std::string name = parts[1];
  const std::string value = parts[2];
  EXPECT_EQ(std::regex_search(text, std::regex(R"(\. Default: \S.*\.$)")), !value.empty()) << text;
  const std::map<std::string, std::string> units{
      {"seconds", " SECONDS"}, {"minutes", " MINUTES"}, {"-ms", " MILLISECONDS"},
      {"-bytes", " BYTES"},    {"-kib", " KIB"},        {"-percent", " PERCENT"}};
  for (const auto& [suffix, unit] : units) {
    if (name.ends_with(suffix)) {
      EXPECT_EQ(value, unit);
    }
  }
}

TEST(Help, HasOneFormForEveryCommandAndAction) {
  const auto topics = all_help_topics();
  ASSERT_GT(topics.size(), all_commands().size() + 1);
  for (const auto& topic : topics) {
    std::string name = "troupe";
    for (const std::string& word : topic) name += ' ' + word;
    SCOPED_TRACE(name);
    const ParsedHelp help(topic);
    EXPECT_THAT(help.usage, MatchesRegex("usage: " + name + R"(( \[?[A-Z]+(\.\.\.)?\]?)+)"));
    ASSERT_FALSE(help.paragraphs.empty());
    EXPECT_LE(help.paragraphs.front().size(), 70U);
    EXPECT_THAT(help.paragraphs, testing::Each(MatchesRegex(sentences)));
    EXPECT_TRUE(help.rows.contains("--help"));
    for (const auto& [term, text] : help.rows) {
      EXPECT_THAT(text, MatchesRegex(sentences)) << term;
      if (term.starts_with("--")) expect_form_of_option(term, text);
    }
  }
}

TEST(Help, NamesEveryCommandActionAndOption) {
  const ParsedHelp program(std::vector<std::string>{});
  for (const Command& command : all_commands()) {
    EXPECT_TRUE(program.rows.contains(command.name)) << command.name;
    std::set<std::string> named;
    const auto add_rows_of = [&](const std::vector<std::string>& topic) {
      const ParsedHelp help(topic);
      for (const auto& [term, text] : help.rows) named.insert(term.substr(0, term.find(' ')));
    };
    add_rows_of({command.name});
    for (const Command& action : command.actions) {
      EXPECT_TRUE(named.contains(action.name)) << action.name;
      add_rows_of({command.name, action.name});
    }
    const po::options_description accepted = accepted_options(command);
    for (const auto& each : accepted.options()) {
      EXPECT_TRUE(named.contains("--" + each->long_name())) << each->long_name();
    }
  }
}

TEST(Help, OfAnActionHasItsOwnOptionsAndNotThoseOfOthers) {
  const std::string help = run_in_process({"admin", "ban", "--help"}).out;
  EXPECT_THAT(help, StartsWith("usage: troupe admin ban [OPTION...] NAME\n"));
  EXPECT_THAT(help, testing::AllOf(HasSubstr("--minutes MINUTES"), HasSubstr("--url URL"),
                                   Not(HasSubstr("--limit"))));
  EXPECT_EQ(run_in_process({"help", "admin", "ban"}).out, help);
}

TEST(Help, AWrongNumberOfOperandsGetsTheUsageLine) {
  const std::vector<std::vector<std::string>> wrong{{"admin"},
                                                    {"admin", "move", "town"},
                                                    {"admin", "status", "now"},
                                                    {"check", "one", "two"},
                                                    {"simulate"}};
  for (const auto& words : wrong) {
    const Printed printed = run_in_process(words);
    EXPECT_EQ(printed.exit_code, 2);
    EXPECT_THAT(printed.err, HasSubstr("usage: troupe " + words.front()));
  }
}

}  // namespace
}  // namespace troupe::cli
