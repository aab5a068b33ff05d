#include "cli/terminal_text.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

namespace troupe::cli {
namespace {

TEST(TerminalText, EscapesEveryDirectionMarkAndControlAndKeepsTheJsonsMeaning) {
  for (const std::string escape :
       {"\\u061c", "\\u200e", "\\u200f", "\\u202a", "\\u202b", "\\u202c", "\\u202d", "\\u202e",
        "\\u2066", "\\u2067", "\\u2068", "\\u2069", "\\u2028", "\\u001b", "\\u007f", "\\u009b"}) {
    const std::string quoted = "\"a" + escape + "b\"";
    const auto json = nlohmann::ordered_json::parse(quoted);
    EXPECT_EQ(escape_for_terminal(json.get<std::string>()), 'a' + escape + 'b');
    EXPECT_EQ(json_for_terminal(json), quoted);
  }
}

TEST(TerminalText, LeavesOrdinaryTextAlone) {
  const std::string text = "Zoë 李 שלום 👩\u200d🚀\tsecond\n";
  EXPECT_EQ(escape_for_terminal(text), text);
  EXPECT_EQ(escape_as_one_line("a\nb"), "a\\u000ab");
}

TEST(TerminalText, EscapesBytesThatAreNotUtf8) {
  EXPECT_EQ(escape_for_terminal("\x9b-\xe2\x1b-\xe2\x80"), R"(\x9b-\xe2\u001b-\xe2\x80)");
}

}  // namespace
}  // namespace troupe::cli
