#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

/// The secrets in a node's data folder. Each is made on first use, readable by its owner only.
namespace troupe::net {

/// Creates the folder if need be.
void prepare_data_folder(const std::filesystem::path& data);

/// Writes what `make` gives unless the file exists. If processes race, one of them wins whole.
void ensure_secret_file(const std::filesystem::path& file,
                        const std::function<std::string()>& make);

/// The text of a secret's file, without the white space around it.
std::string read_secret(const std::filesystem::path& file);

/// The same, but first makes the file of 32 random bytes in hexadecimal if it is missing.
std::string ensure_secret(const std::filesystem::path& file);

/// Takes the same time wherever the two differ.
bool is_same_secret(std::string_view offered, std::string_view secret);

inline constexpr const char* admin_token_file = "admin.token";
inline constexpr const char* backend_token_file = "backend.token";
inline constexpr const char* login_key_file = "login.key";

}  // namespace troupe::net
