#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lua/compiler/tokens.hpp"
#include "lua/compiler/variables.hpp"

namespace troupe::lua {

/// Rewrites the source of one file so that it counts its own work. It also turns the operators
/// whose cost is unbounded, or whose result could differ between nodes, into calls to the sandbox.
/// hidden.hpp lists what the new source calls.
///
/// Each function, loop and large branch begins by subtracting its work from a variable. That is
/// quicker than Lua's count hook, and it does not depend on the instructions that a release of Lua
/// generates.
///
/// This is a recursive descent parser that does not check the syntax, so Lua must have compiled the
/// source first.
class Rewriter {
 public:
  Rewriter(std::string_view file, std::vector<SourceToken> tokens)
      : file_(file), tokens_(std::move(tokens)) {}

  /// Returns the new source. Throws Error.
  std::string rewrite_file() &&;

 private:
  /// An expression that has been parsed. `first` and `last` are the indices of its tokens.
  struct Expression {
    /// Whether the value could be a long string. The kinds are ordered by what it costs to check
    /// that.
    enum class Kind : std::uint8_t {
      small,  ///< A short literal, a test or arithmetic. It is assumed not to be a long string.
      small_variable,  ///< A local variable that is only ever given small values.
      variable,        ///< Any other name. It has no side effects, so it can be evaluated twice.
      call,
      other,
    };

    std::size_t first = 0;
    std::size_t last = 0;
    Kind kind = Kind::other;
    std::vector<std::size_t> next_calls;  ///< The calls of `next` whose result may be the value.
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
  /// Declares each name among the tokens from `first` up to, but not including, `end`.
  void declare_names(std::size_t first, std::size_t end, bool are_small);
  void branch();
  /// Inserts a charge after the token `opening`, for the work that was counted since `work_` was
  /// `start`. The surrounding code is then not charged for that work.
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
  /// Puts a call of `function` around the tokens from `first` to `last`, with `more` after them.
  void wrap(std::size_t first, std::size_t last, std::string_view function,
            std::string_view more = {});
  void compute_separately(const Expression& value);
  void charge_if_long(const Expression& value);
  void charge_comparison(const Expression& left, const Expression& right);
  /// Only the truth of the value matters, so a call of `next` in it need not find the first key.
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
  std::int64_t work_ = 0;  ///< The work of the code read so far that no charge covers yet.

  /// The labels in scope, each with the value that `work_` had there.
  std::vector<std::pair<std::string_view, std::int64_t>> labels_;

  /// The `break` tokens of the loops that are being read.
  std::vector<std::size_t> breaks_;
};

/// The work of each construct, apart from that of its parts, in the units of max_work.
namespace work_of {
inline constexpr std::int64_t step = 1;
inline constexpr std::int64_t division = 2;
inline constexpr std::int64_t call = 6;
inline constexpr std::int64_t field = 4;
inline constexpr std::int64_t allocation = 20;
inline constexpr std::int64_t closing = 100;
}  // namespace work_of

}  // namespace troupe::lua
