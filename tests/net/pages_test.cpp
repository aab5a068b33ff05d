#include "net/pages.hpp"

#include <gtest/gtest.h>

#include "content/folder.hpp"

namespace troupe::net {
namespace {

TEST(Pages, HaveAGamesFilesAndTheSdkButNothingHidden) {
  const content::Folder folder({{"page/index.html", "home"},
                                {"page/art/big cat.JPG", "cat"},
                                {"page/.env", "secret"},
                                {"page/.git/config", "secret"},
                                {"sdk/troupe.js", "sdk"}});
  Pages pages(folder / "page", folder / "sdk");
  EXPECT_EQ(pages.find("/?room=1")->body, "home");
  EXPECT_EQ(pages.find("/sdk/troupe.js")->body, "sdk");
  EXPECT_EQ(pages.find("/art/big%20cat.JPG")->content_type, "image/jpeg");
  for (const char* target : {"/.env", "/%2eenv", "/.git/config", "/../sdk/troupe.js", "/%", ""}) {
    EXPECT_EQ(pages.find(target), nullptr) << target;
  }

  const auto old = pages.find("/");
  folder.write({{"page/index.html", "new"}});
  pages.reload();
  EXPECT_EQ(pages.find("/")->body, "new");
  EXPECT_EQ(old->body, "home");
}

}  // namespace
}  // namespace troupe::net
