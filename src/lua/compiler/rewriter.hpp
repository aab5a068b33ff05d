#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lua/compiler/tokens.hpp"
#include "lua/compiler/variables.hpp"

namespace troupe::lua {

/// Rewrites a file so that it counts its own work, and so that the operators which Lua leaves
/// unbounded or to chance call the sandbox. See hidden.hpp for what the result refers to.
///
/// Each function, loop and large branch begins by subtracting its work from a variable. That is
/// quicker than Lua's count hook, and does not depend on the instructions that a version of Lua
/// makes. The parser checks nothing, so Lua must have compiled the source first.
class Rewriter {
 public:
  Rewriter(std::string_view file, std::vector<SourceToken> tokens)
      : file_(file), tokens_(std::move(tokens)) {}

  /// Returns the new source. Throws Error.
  std::string rewrite_file() &&;

 private:
  struct Expression {
    /// In the order of what it costs to weigh one.
    enum class Kind : std::uint8_t {
      small,           ///< A literal, a test or arithmetic, which is taken not to be a long string.
      small_variable,  ///< A local variable that only ever holds those.
      variable,        ///< Any other name, which may be written twice.
      call,
      other,
    };

    std::size_t first = 0;
    std::size_t last = 0;
    Kind kind = Kind::other;
    std::vector<std::size_t> next_calls;  ///< Where a `next(...)` may give the value.
    int suffixes = 0;        ///< How many keys and calls follow its first name or parenthesis.
    int keys_in_a_row = 0;   ///< How many keys it ends in, such as 2 for `f().a[1]`.
    bool has_jumps = false;  ///< Lua computes it with jumps: it is a comparison, `and` or `or`.
  };

  // statements.cpp
  void block();
  void statements();
  void statement();
  void if_statement();
  void for_statement();
  void function_statement();
  void local_statement();
  void assignment_or_call();
  void return_statement();
  void goto_statement();
  void replace_breaks_with_goto(std::size_t first_break, std::size_t loop_end);
  void function_body();
  /// Declares the names among the tokens from `first` to before `end`.
  void declare_names(std::size_t first, std::size_t end, bool are_small);
  void branch();
  /// Charges the work since `work_` was `start` after the token `opening`, and not to the caller.
  void charge_after(std::size_t opening, std::int64_t start);

  // expressions.cpp
  Expression expression(int min_priority = 0);
  std::vector<Expression> expression_list();
  void condition();
  Expression unary();
  Expression binary(Expression left, int priority);
  Expression concatenation(const Expression& left);
  Expression operand();
  Expression suffixed();
  void call_arguments();
  void table_constructor();
  void bracketed_key();
  void wrap(std::size_t first, std::size_t last, std::string_view function,
            std::string_view more = {});
  void compute_separately(const Expression& value);
  void weigh(const Expression& value);
  void weigh_comparison(const Expression& left, const Expression& right);
  void use_as_test(const Expression& value);
  Expression variable();
  static bool is_small_at(const std::vector<Expression>& values, std::size_t index) {
    return index < values.size() && values[index].kind == Expression::Kind::small;
  }
  std::string name_of(const Expression& value) const;

  const SourceToken& peek(std::size_t ahead = 0) const { return tokens_.at(at_ + ahead); }
  bool sees(std::string_view symbol) const { return peek().text == symbol; }
  bool accept(std::string_view symbol) {
    if (!sees(symbol)) return false;
    ++at_;
    return true;
  }

  std::string_view file_;
  std::vector<SourceToken> tokens_;
  Variables variables_;
  std::size_t at_ = 0;
  std::int64_t work_ = 0;  ///< Of the code so far, less what has a charge of its own.

  /// The visible labels, with `work_` at each.
  std::vector<std::pair<std::string_view, std::int64_t>> labels_;

  /// The `break` tokens of the loops that are being read.
  std::vector<std::size_t> breaks_;
};

/// What constructs cost besides their parts, in the units of max_work.
namespace work_of {
inline constexpr std::int64_t step = 1;
inline constexpr std::int64_t division = 2;
inline constexpr std::int64_t call = 6;
inline constexpr std::int64_t field = 4;
inline constexpr std::int64_t allocation = 20;
inline constexpr std::int64_t closing = 100;
}  // namespace work_of

}  // namespace troupe::lua
