#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "lua/compiler/hidden.hpp"
#include "lua/compiler/rewriter.hpp"
#include "lua/library.hpp"

namespace troupe::lua {
namespace {

constexpr int or_priority = 1;
constexpr int and_priority = 2;
constexpr int comparison_priority = 3;
constexpr int concat_priority = 8;
constexpr int unary_priority = 11;
constexpr int power_priority = 12;

/// To name a value in an error, Lua 5.4.4 recurses once for each key that led to the value. A very
/// long chain of keys would overflow the thread's stack.
constexpr int max_keys_in_a_row = 200;

/// Returns 0 if the token is not a binary operator.
int priority_of(std::string_view symbol) {
  static const std::map<std::string_view, int> priorities = {
      {"or", 1}, {"and", 2}, {"<", 3},  {">", 3},  {"<=", 3},  {">=", 3}, {"~=", 3},
      {"==", 3}, {"|", 4},   {"~", 5},  {"&", 6},  {"<<", 7},  {">>", 7}, {"..", 8},
      {"+", 9},  {"-", 9},   {"*", 10}, {"/", 10}, {"//", 10}, {"%", 10}, {"^", 12}};
  const auto found = priorities.find(symbol);
  return found == priorities.end() ? 0 : found->second;
}

}  // namespace

Rewriter::Expression Rewriter::expression(int min_priority) {
  Expression left = unary();
  for (int priority = 0; (priority = priority_of(peek().text)) > min_priority;) {
    left = priority == concat_priority ? concatenation(left) : binary(std::move(left), priority);
  }
  return left;
}

std::vector<Rewriter::Expression> Rewriter::expression_list() {
  std::vector<Expression> list;
  do {
    list.push_back(expression());
  } while (accept(","));
  return list;
}

void Rewriter::condition() {
  use_as_test(expression());
  work_ += work_of::step;
}

Rewriter::Expression Rewriter::unary() {
  if (!sees("not") && !sees("#") && !sees("-") && !sees("~")) return operand();
  const std::size_t first = at_++;
  const Expression value = expression(unary_priority);
  work_ += work_of::step;
  Expression result{first, value.last, Expression::Kind::small};
  if (tokens_[first].text == "not") {
    use_as_test(value);
    result.has_jumps = value.has_jumps;
  } else if (tokens_[first].text == "#") {
    tokens_[first].text = "";
    wrap(first, value.last, hidden::length, fmt::format(",'{}'", name_of(value)));
  }
  return result;
}

Rewriter::Expression Rewriter::binary(Expression left, int priority) {
  using Kind = Expression::Kind;
  const std::size_t sign = at_++;
  const std::string_view symbol = tokens_[sign].text;
  const Expression right = expression(priority == power_priority ? priority - 1 : priority);
  Expression result{left.first, right.last, Kind::small};
  work_ += symbol == "%" || symbol == "//" ? work_of::division : work_of::step;
  if (priority == or_priority || priority == and_priority) {
    result.kind = Kind::other;
    result.has_jumps = true;
    result.keys_in_a_row = std::max(left.keys_in_a_row, right.keys_in_a_row);
    if (priority == and_priority) use_as_test(left);
    if (priority == or_priority) result.next_calls = std::move(left.next_calls);
    result.next_calls.insert(result.next_calls.end(), right.next_calls.begin(),
                             right.next_calls.end());
  } else if (priority == comparison_priority) {
    if ((symbol == "==" || symbol == "~=") && tokens_[right.first].text == "nil") use_as_test(left);
    charge_comparison(left, right);
    result.has_jumps = true;
  } else if ((symbol == "&" || symbol == "|" || symbol == "~") && right.has_jumps) {
    compute_separately(right);
  } else if (priority == power_priority) {
    tokens_[sign].text = ",";
    wrap(left.first, right.last, hidden::power,
         fmt::format(",'{},{}'", name_of(left), name_of(right)));
  }
  return result;
}

Rewriter::Expression Rewriter::concatenation(const Expression& left) {
  std::string names = name_of(left);
  while (sees("..")) {
    tokens_[at_++].text = ",";
    names += "," + name_of(expression(concat_priority));
    work_ += work_of::step;
  }
  wrap(left.first, at_ - 1, hidden::concat, fmt::format(",'{}'", names));
  return {left.first, at_ - 1, Expression::Kind::other};
}

Rewriter::Expression Rewriter::operand() {
  const std::size_t first = at_;
  Expression::Kind kind = Expression::Kind::small;
  if (peek().kind == SourceToken::Kind::name || sees("(")) return suffixed();
  if (sees("{")) {
    table_constructor();
  } else if (accept("function")) {
    function_body();
  } else if (accept("...")) {
    wrap(first, first, hidden::values);
    kind = Expression::Kind::other;
  } else if (peek().kind == SourceToken::Kind::number) {
    ++at_;
  } else if (tokens_[at_++].text.size() > hidden::long_string_bytes) {
    kind = Expression::Kind::other;
  }
  return {first, at_ - 1, kind};
}

Rewriter::Expression Rewriter::variable() {
  using Kind = Expression::Kind;
  const std::string_view name = peek().text;
  variables_.note_use(name, peek(1).text == "." || peek(1).text == "[");
  return {at_, at_, variables_.is_small(name) ? Kind::small_variable : Kind::variable};
}

Rewriter::Expression Rewriter::suffixed() {
  using Kind = Expression::Kind;
  Expression result = sees("(") ? Expression{at_, at_} : variable();
  if (accept("(")) {
    Expression inner = expression();
    result.kind = inner.kind == Kind::call ? Kind::other : inner.kind;
    result.next_calls = std::move(inner.next_calls);
    result.keys_in_a_row = inner.keys_in_a_row;
    result.has_jumps = inner.has_jumps;
  }
  ++at_;
  for (;; ++result.suffixes) {
    const bool is_next_call = at_ == result.first + 1 && tokens_[result.first].text == "next" &&
                              sees("(") && peek(1).text != ")";
    if (accept(".") || accept(":")) {
      ++at_;
      work_ += work_of::step;
      result.kind = Kind::other;
    } else if (sees("[")) {
      bracketed_key();
      result.kind = Kind::other;
    } else if (sees("(") || sees("{") || peek().kind == SourceToken::Kind::string) {
      call_arguments();
      result.kind = Kind::call;
    } else {
      result.last = at_ - 1;
      return result;
    }
    result.next_calls.assign(is_next_call ? 1 : 0, result.first);
    result.has_jumps = false;
    result.keys_in_a_row = result.kind == Kind::call ? 0 : result.keys_in_a_row + 1;
    if (result.keys_in_a_row > max_keys_in_a_row) {
      throw Error(fmt::format("{}:{}: more than {} keys in a row", file_, tokens_[at_ - 1].line,
                              max_keys_in_a_row));
    }
  }
}

void Rewriter::call_arguments() {
  work_ += work_of::call;
  if (sees("{")) return table_constructor();
  if (accept("(") && !sees(")")) work_ += work_of::step * std::ssize(expression_list());
  ++at_;
}

void Rewriter::table_constructor() {
  work_ += work_of::allocation;
  for (++at_; !accept("}");) {
    if (accept(",") || accept(";")) continue;
    if (sees("[")) {
      bracketed_key();
      ++at_;
    } else if (peek().kind == SourceToken::Kind::name && peek(1).text == "=") {
      at_ += 2;
    }
    expression();
    work_ += work_of::field;
  }
}

void Rewriter::bracketed_key() {
  ++at_;
  const Expression key = expression();
  if (key.has_jumps) {
    compute_separately(key);
  } else {
    charge_if_long(key);
  }
  ++at_;
  work_ += work_of::step;
}

void Rewriter::wrap(std::size_t first, std::size_t last, std::string_view function,
                    std::string_view more) {
  tokens_[first].before.insert(0, fmt::format(" {}(", function));
  tokens_[last].after.append(more).append(")");
  work_ += work_of::call;
}

// Lua has two bugs in which it puts an instruction among a value's jumps, so that it may be
// skipped. One affects `upvalue[a < b]` up to Lua 5.4.7. The other affects `1 | (a or b)` in a
// function with over 255 constants, up to 5.4.4. Passing the value through a call keeps its jumps
// apart.
void Rewriter::compute_separately(const Expression& value) {
  wrap(value.first, value.last, hidden::charge_if_long);
}

void Rewriter::charge_if_long(const Expression& value) {
  if (value.kind <= Expression::Kind::small_variable) return;
  if (value.kind != Expression::Kind::variable) {
    return wrap(value.first, value.last, hidden::charge_if_long);
  }
  std::string copy;
  for (std::size_t i = value.first; i <= value.last; ++i) copy.append(tokens_[i].text) += ' ';
  tokens_[value.first].before.insert(0, fmt::format(" ({} and {}({}) or ", hidden::has_long_strings,
                                                    hidden::charge_if_long, copy));
  tokens_[value.last].after += ')';
  work_ += work_of::step;
}

// A comparison reads no more bytes than its shorter string has, so it is enough to charge for one
// side. This picks the side that is cheaper to check.
void Rewriter::charge_comparison(const Expression& left, const Expression& right) {
  charge_if_long(left.kind < right.kind ? left : right);
}

void Rewriter::use_as_test(const Expression& value) {
  for (const std::size_t call : value.next_calls) {
    tokens_[call].before += fmt::format(" {}(", hidden::any_key);
    tokens_[call + 1].text = ",";
  }
}

/// Returns a name for error messages, such as "player.name". It is empty if the expression has
/// anything but names and dots.
std::string Rewriter::name_of(const Expression& value) const {
  std::string name;
  for (std::size_t i = value.first; i <= value.last; ++i) {
    if (tokens_[i].kind != SourceToken::Kind::name && tokens_[i].text != ".") return {};
    name += tokens_[i].text;
  }
  return name;
}

}  // namespace troupe::lua
