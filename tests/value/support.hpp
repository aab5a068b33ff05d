#pragma once

#include <gmock/gmock.h>

#include <string>

#include "troupe/value.hpp"

namespace troupe::value::test {

/// Spaces may separate the bytes.
inline Bytes from_hex(std::string digits) {
  std::erase(digits, ' ');
  Bytes bytes;
  for (std::size_t i = 0; i < digits.size(); i += 2) {
    bytes.push_back(static_cast<std::uint8_t>(std::stoi(digits.substr(i, 2), nullptr, 16)));
  }
  return bytes;
}

inline std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

/// The message of the BadValue that `work` throws, or "no error".
template <class Work>
std::string problem_of(const Work& work) {
  try {
    work();
  } catch (const BadValue& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace troupe::value::test
