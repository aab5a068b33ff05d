#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

/// The secrets in a node's data folder. Each is made on first use, readable by its owner only.
namespace troupe::net {

/// Creates the folder if it is missing. Only its owner can open it.
void prepare_data_folder(const std::filesystem::path& data);

/// Writes the result of `make` to the file, unless the file exists. If several processes do this at
/// once, the file has the complete text of one of them.
void ensure_secret_file(const std::filesystem::path& file,
                        const std::function<std::string()>& make);

/// Reads a secret, without the white space around it. Throws if it is too short to be safe.
std::string read_secret(const std::filesystem::path& file);

/// The same, but a missing file is first created with 32 random bytes in hexadecimal.
std::string ensure_secret(const std::filesystem::path& file);

/// Compares in constant time, so that the timing does not reveal the secret.
bool is_same_secret(std::string_view offered, std::string_view secret);

inline constexpr const char* admin_token_file = "admin.token";
inline constexpr const char* backend_token_file = "backend.token";
inline constexpr const char* login_key_file = "login.key";

}  // namespace troupe::net
