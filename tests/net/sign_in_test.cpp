#include <gmock/gmock.h>
#include <unistd.h>

#include <atomic>

#include "core/files.hpp"
#include "net/sign_in/claims.hpp"
#include "net/sign_in/key_cache.hpp"

// client/tests/sign-in.test.ts logs in to real nodes, with another library's keys and signatures.
namespace troupe::net {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;
using testing::HasSubstr;

std::string cause_of(const std::function<void()>& check) {
  try {
    check();
    return "";
  } catch (const BadToken& error) {
    return error.what();
  }
}

TEST(Claims, TimesHoldToTheSecondWithAMinuteOfSkew) {
  const auto cause = [](const json& claims) {
    return cause_of([&] { check_times(claims, std::chrono::system_clock::from_time_t(1000)); });
  };
  EXPECT_EQ(cause({{"exp", 940}, {"nbf", 1060}}), "");
  EXPECT_EQ(cause({{"exp", 1000.5}}), "");
  EXPECT_EQ(cause({{"exp", 253'402'300'799}}), "");
  EXPECT_EQ(cause({{"exp", 939}}), "the token expired 61 s ago");
  EXPECT_EQ(cause({{"exp", 2000}, {"nbf", 1061}}), "the token is not valid for another 61 s");
  EXPECT_THAT(cause({{"exp", 1'800'000'000'000}}), HasSubstr("exp must be in seconds"));
  EXPECT_THAT(cause({{"exp", "2000"}}), HasSubstr("exp is not a time"));
  EXPECT_THAT(cause(json::object()), HasSubstr("no exp"));
}

TEST(Claims, OnlyAnAccessTokenWithoutAnAudienceIsJudgedByItsClient) {
  const auto passes = [](const json& claims) {
    return cause_of([&] { check_audience(claims, {.audiences = {"web", "game"}}); }).empty();
  };
  EXPECT_TRUE(passes({{"aud", "game"}}));
  EXPECT_TRUE(passes({{"aud", {7, "other", "web"}}}));
  EXPECT_TRUE(passes({{"token_use", "access"}, {"client_id", "game"}}));
  EXPECT_FALSE(passes({{"client_id", "game"}}));
  EXPECT_FALSE(passes({{"token_use", "access"}, {"client_id", "game"}, {"aud", "other"}}));
  EXPECT_FALSE(passes({{"aud", json::array()}}));
  EXPECT_FALSE(passes({{"aud", "games"}}));
}

TEST(Claims, NoTwoSubjectsShareAnAccount) {
  const std::string longest(62, 's');
  EXPECT_EQ(account_of_subject("a", longest), "a:" + longest);
  const std::string hashed = account_of_subject("a", longest + '1');
  EXPECT_THAT(hashed, testing::MatchesRegex("a:~[0-9a-f]{40}"));
  EXPECT_NE(account_of_subject("a", longest + '2'), hashed);
  EXPECT_NE(account_of_subject("a", hashed.substr(2)), hashed);
  EXPECT_THAT(account_of_subject("a", "two\nlines"), testing::StartsWith("a:~"));
}

TEST(Claims, ADisplayNameIsOneVisibleLine) {
  const auto shown = [](const json& name) { return display_name_of({{"name", name}}, "name"); };
  EXPECT_EQ(shown("<b>Zoë</b> & 李"), "<b>Zoë</b> & 李");
  EXPECT_EQ(shown(" Ann\n\t\u2028Lee\u00a0"), "Ann Lee");
  EXPECT_EQ(shown(json::parse(R"("A\u202en\u200bn")")), "Ann");
  EXPECT_EQ(shown("\u200d\u3164 \ufe0f"), "");
  EXPECT_EQ(shown("\u180b\u17b5\U0001d159\U0001d173"), "");
  EXPECT_EQ(shown("👩\u200d🚀"), "👩\u200d🚀");
  EXPECT_EQ(shown(std::string(63, 'a') + "é"), std::string(63, 'a'));
  EXPECT_EQ(shown(7), "");
}

TEST(Claims, ADisplayNameCanBeNestedOrUnderAUrl) {
  const json claims{{"user", {{"name", "Ann"}}}, {"https://game.example/name", "Bob"}, {"", "Eve"}};
  EXPECT_EQ(display_name_of(claims, "user.name"), "Ann");
  EXPECT_EQ(display_name_of(claims, "https://game.example/name"), "Bob");
  for (const char* path : {"", "user", "user.", "user.name.first", "other.name"}) {
    EXPECT_EQ(display_name_of(claims, path), "") << path;
  }
}

json p256_jwk(const std::string& id) {
  return {{"kid", id},
          {"kty", "EC"},
          {"crv", "P-256"},
          {"x", "oEw_nV_0MOAEayOHd2j63HkznWqA5Y1LaS4yZoP7Wtk"},
          {"y", "KD4b4BHgIYtARuvjY7h_-zoVMBvE5P2frSHGje-knPo"}};
}

std::string key_set_of(const std::vector<json>& keys) {
  return json{{"keys", keys}}.dump();
}

Jwt token_of_key(const std::string& id) {
  Jwt token("e30.e30.");
  token.algorithm = "ES256";
  token.key_id = id;
  return token;
}

TEST(KeySet, LeavesOutKeysThatAreWeakOrForAnotherUse) {
  const json rsa{{"kty", "RSA"}, {"e", "AQAB"}, {"n", std::string(341, 'z') + "w=="}};
  const auto takes = [](json key, const json& change) {
    key.update(change);
    return !KeySet(key_set_of({key})).empty();
  };
  EXPECT_TRUE(takes(rsa, {{"alg", "RS256"}, {"use", "sig"}}));
  EXPECT_FALSE(takes(rsa, {{"n", std::string(172, 'z')}}));
  EXPECT_FALSE(takes(rsa, {{"e", "AQ"}}));
  EXPECT_FALSE(takes(rsa, {{"use", "enc"}}));
  EXPECT_FALSE(takes(rsa, {{"alg", "PS256"}}));
  EXPECT_FALSE(takes(rsa, {{"kty", "oct"}}));
  EXPECT_TRUE(takes(p256_jwk("a"), {{"alg", "ES256"}}));
  EXPECT_FALSE(takes(p256_jwk("a"), {{"y", "AQAB"}}));
}

TEST(KeySet, GivesATokenWithoutAnIdItsOnlyKey) {
  EXPECT_NE(KeySet(key_set_of({p256_jwk("a")})).find(token_of_key("")), nullptr);
  EXPECT_EQ(KeySet(key_set_of({p256_jwk("a"), p256_jwk("b")})).find(token_of_key("")), nullptr);
  EXPECT_EQ(KeySet(key_set_of({p256_jwk("a")})).find(token_of_key("b")), nullptr);
}

class KeyCacheTest : public testing::Test {
 protected:
  KeyCacheTest() { write_file(issuer.keys, key_set_of({p256_jwk("a")})); }
  ~KeyCacheTest() override { std::filesystem::remove(issuer.keys); }

  /// Asks as a login does, and so waits for any fetch.
  static KeyCache::Lookup look_up(KeyCache& cache, const std::string& id) {
    for (;; std::this_thread::sleep_for(1ms)) {
      if (auto found = cache.find(token_of_key(id)); !found.is_fetching) return found;
    }
  }

  const Issuer issuer{.keys = testing::TempDir() + "key-set-" + std::to_string(getpid()),
                      .refresh = 1h};
  std::atomic<int> failures = 0;
};

TEST_F(KeyCacheTest, UnknownIdsStartOneFetchBetweenThem) {
  KeyCache cache(issuer, [this] { ++failures; }, {.min_fetch_interval = 1h});
  EXPECT_TRUE(look_up(cache, "a").key);
  write_file(issuer.keys, key_set_of({p256_jwk("b")}));
  EXPECT_TRUE(look_up(cache, "b").key);
  for (int count = 0; count < 100; ++count) EXPECT_FALSE(look_up(cache, std::to_string(count)).key);
  EXPECT_FALSE(look_up(cache, "a").key);
  EXPECT_EQ(cache.finished_fetches(), 2);
  EXPECT_EQ(failures, 0);
}

TEST_F(KeyCacheTest, AnEmptyKeySetIsAFailureAndRevokesTheOldKeys) {
  KeyCache cache(issuer, [this] { ++failures; }, {.min_fetch_interval = 1h});
  EXPECT_TRUE(look_up(cache, "a").key);
  write_file(issuer.keys, R"({"keys":[]})");
  EXPECT_TRUE(look_up(cache, "b").has_failed);
  EXPECT_GE(failures, 1);
  EXPECT_FALSE(look_up(cache, "a").key);

  // It tries again after a second, and does not wait for the refresh.
  write_file(issuer.keys, key_set_of({p256_jwk("a")}));
  const auto deadline = std::chrono::steady_clock::now() + 30s;
  while (!look_up(cache, "a").key) {
    ASSERT_LT(std::chrono::steady_clock::now(), deadline);
    std::this_thread::sleep_for(10ms);
  }
}

TEST_F(KeyCacheTest, KeysLapseInALongOutage) {
  KeyCache cache(issuer, [this] { ++failures; }, {.min_fetch_interval = 1h, .max_outage = 50ms});
  while (cache.finished_fetches() == 0) std::this_thread::sleep_for(1ms);
  write_file(issuer.keys, "<html>");
  std::this_thread::sleep_for(50ms);
  const KeyCache::Lookup found = look_up(cache, "a");
  EXPECT_FALSE(found.key);
  EXPECT_TRUE(found.has_failed);
  EXPECT_GE(failures, 1);
}

}  // namespace
}  // namespace troupe::net
