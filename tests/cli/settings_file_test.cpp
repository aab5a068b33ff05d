#include <gmock/gmock.h>

#include <cstdlib>
#include <map>
#include <string>

#include "cli/option_values.hpp"
#include "content/folder.hpp"

namespace troupe::cli {
namespace {

using testing::FieldsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

struct NameAndGuests {
  std::string name;
  bool guests = false;
};

NameAndGuests read_name_and_guests(const std::string& text) {
  const content::Folder folder(content::FileTexts{{"a.ini", text}});
  NameAndGuests read;
  po::options_description options;
  options.add_options()("config", po::value<std::string>())("name", po::value(&read.name))(
      "guests", po::bool_switch(&read.guests));
  po::variables_map values;
  po::store(po::command_line_parser({"--config=" + (folder / "a.ini")}).options(options).run(),
            values);
  add_environment_and_settings(options, values);
  po::notify(values);
  return read;
}

TEST(SettingsFile, ReadsAlikeHoweverItWasSavedOrTyped) {
  for (const char* text : {"name = a b\nguests = true\nport = 1\n", "\ufeffname=a b\r\nguests=true",
                           "# A comment\rname = a b\rguests = true\r",
                           "; A comment\nname\u00a0=\u00a0a b\nguests = true # for now",
                           "name = \"a b\" # A comment\nguests = 'true'"}) {
    EXPECT_THAT(read_name_and_guests(text), FieldsAre("a b", true)) << text;
  }
}

TEST(SettingsFile, AHashSignWithinAWordOrInQuotesIsPartOfTheValue) {
  EXPECT_EQ(read_name_and_guests("name = pass#word # A comment").name, "pass#word");
  EXPECT_EQ(read_name_and_guests("name = 'a #b'").name, "a #b");
}

TEST(SettingsFile, AnEmptyValueLeavesTheDefault) {
  EXPECT_FALSE(read_name_and_guests("guests =").guests);
  EXPECT_FALSE(read_name_and_guests("guests = # true").guests);
}

TEST(SettingsFile, AnEmptyVariableLeavesASwitchToTheFile) {
  setenv("TROUPE_GUESTS", "", 1);
  EXPECT_FALSE(read_name_and_guests("").guests);
  EXPECT_TRUE(read_name_and_guests("guests = true").guests);
  setenv("TROUPE_GUESTS", "true", 1);
  EXPECT_TRUE(read_name_and_guests("guests = false").guests);
  unsetenv("TROUPE_GUESTS");
}

TEST(SettingsFile, AnErrorNamesItsLineAndCause) {
  using namespace std::string_literals;
  const std::map<std::string, std::string> causes{
      {"\nNAME = a", "a.ini:2: unknown setting 'NAME'"},
      {"name: a", "a.ini:1: expected a line like"},
      {"name = \"a", "a.ini:1: a value that begins with a quote"},
      {"\xff\xfe=\0"s, "save it as UTF-8"}};
  for (const auto& entry : causes) {
    EXPECT_THAT([&] { read_name_and_guests(entry.first); },
                ThrowsMessage<UsageError>(HasSubstr(entry.second)));
  }
}

}  // namespace
}  // namespace troupe::cli
