#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <span>

#include "core/invariant.hpp"
#include "lua/compiler/hidden.hpp"
#include "lua/compiler/rewriter.hpp"

namespace troupe::lua {
namespace {

/// A branch with less work than this is charged together with the code around it, whether it runs
/// or not.
constexpr std::int64_t min_charged_branch = 32;

/// So is a loop with fixed bounds, such as `for i = 1, 4`, if all of its rounds need at most this
/// work.
constexpr std::int64_t max_uncharged_loop = 512;

std::optional<std::int64_t> small_numeral(const SourceToken& token) {
  std::uint8_t number = 0;
  const char* const end = token.text.end();
  const auto [last, error] = std::from_chars(token.text.begin(), end, number);
  return error == std::errc() && last == end ? std::optional<std::int64_t>(number) : std::nullopt;
}

/// The number of rounds of a numeric loop, if the tokens after its `=` are two small numerals.
std::optional<std::int64_t> known_rounds(std::span<const SourceToken> range) {
  if (range.size() != 3) return std::nullopt;
  const auto first = small_numeral(range[0]);
  const auto last = small_numeral(range[2]);
  if (!first || !last || *last < *first) return std::nullopt;
  return *last - *first + 1;
}

std::string charge_statement(std::int64_t work) {
  return fmt::format(" do local {3}={0}-{2} {0}={3} if {3}<0 then {1}({3}) end end ", hidden::fuel,
                     hidden::refuel, work + work_of::step, hidden::fuel_copy);
}

}  // namespace

std::string Rewriter::rewrite_file() && {
  // A variable may be assigned after it is used, so a first pass only collects facts about
  // variables.
  Rewriter first_pass(file_, tokens_);
  first_pass.block();
  variables_ = std::move(first_pass.variables_);
  block();
  check_invariant(peek().kind == SourceToken::Kind::end, "the rewriter parses all that Lua does");
  std::string start = charge_statement(work_);
  for (const std::string_view name : variables_.only_indexed()) {
    start += fmt::format("{}'{}';", hidden::only_indexed, name);
  }
  return start + join_tokens(tokens_);
}

void Rewriter::charge_after(std::size_t opening, std::int64_t start) {
  tokens_[opening].after += charge_statement(work_ - start);
  work_ = start;
}

void Rewriter::block() {
  const std::size_t variables = variables_.count();
  statements();
  variables_.end_scope(variables);
}

void Rewriter::statements() {
  const std::size_t labels = labels_.size();
  while (peek().kind != SourceToken::Kind::end && !sees("end") && !sees("else") &&
         !sees("elseif") && !sees("until")) {
    // The previous statement may now end in a call. Without `;`, Lua would read this parenthesis as
    // a further call.
    if (sees("(") && at_ > 0) tokens_[at_ - 1].after += ';';
    statement();
  }
  labels_.resize(labels);
}

void Rewriter::statement() {
  const std::size_t first = at_;
  const std::int64_t start = work_;
  const std::size_t outer_breaks = breaks_.size();
  const bool is_loop = sees("for") || sees("while") || sees("repeat");
  if (accept(";")) return;
  if (accept("break")) {
    breaks_.push_back(first);
  } else if (accept("if")) {
    if_statement();
  } else if (accept("for")) {
    for_statement();
  } else if (accept("while")) {
    condition();
    const std::size_t opening = at_++;
    const std::int64_t test = work_ - start;
    block();
    charge_after(opening, start);
    work_ += test;
    ++at_;
  } else if (accept("repeat")) {
    const std::size_t variables = variables_.count();
    statements();
    ++at_;
    condition();
    variables_.end_scope(variables);
    charge_after(first, start);
  } else if (accept("do")) {
    block();
    ++at_;
  } else if (accept("function")) {
    function_statement();
  } else if (accept("local")) {
    local_statement();
  } else if (accept("return")) {
    return_statement();
  } else if (accept("::")) {
    labels_.emplace_back(peek().text, work_);
    at_ += 2;
  } else if (sees("goto")) {
    goto_statement();
  } else {
    assignment_or_call();
  }
  if (is_loop) breaks_.resize(outer_breaks);
}

void Rewriter::assignment_or_call() {
  const std::vector<Expression> targets = expression_list();
  if (!accept("=")) return;
  const std::vector<Expression> values = expression_list();
  work_ += work_of::step * std::ssize(values);
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const SourceToken& first = tokens_[targets[i].first];
    if (first.kind != SourceToken::Kind::name) continue;
    if (targets[i].suffixes == 1) variables_.note_use(first.text, false);
    if (targets[i].suffixes == 0) variables_.note_assignment(first.text, is_small_at(values, i));
  }
}

void Rewriter::function_statement() {
  variables_.note_use(peek().text, false);
  if (peek(1).text == "(") variables_.note_assignment(peek().text, false);
  for (; !sees("("); ++at_) work_ += work_of::step;
  function_body();
}

void Rewriter::if_statement() {
  do {
    condition();
    ++at_;
    branch();
  } while (accept("elseif"));
  if (accept("else")) branch();
  ++at_;
}

void Rewriter::branch() {
  const std::size_t opening = at_ - 1;
  const std::int64_t start = work_;
  block();
  if (work_ - start >= min_charged_branch) charge_after(opening, start);
}

void Rewriter::declare_names(std::size_t first, std::size_t end, bool are_small) {
  for (std::size_t token_index = first; token_index < end; ++token_index) {
    const SourceToken& token = tokens_[token_index];
    if (token.kind == SourceToken::Kind::name)
      variables_.declare(token.text, token_index, are_small);
  }
}

void Rewriter::for_statement() {
  const std::size_t first = at_;
  std::int64_t work_of_round = 0;
  for (; !sees("=") && !sees("in"); ++at_) work_of_round += work_of::step;
  const bool is_numeric = sees("=");
  const std::size_t names_end = at_++;
  const std::vector<Expression> values = expression_list();
  if (is_numeric) {
    for (const Expression& value : values) charge_if_long(value);
  } else {
    work_of_round += work_of::call;
    if (values.size() == 2 && name_of(values[0]) == "next") {
      wrap(values[0].first, values[1].last, hidden::each_key);
    }
  }
  const std::size_t opening = at_++;
  const std::int64_t start = work_ += work_of::step;
  work_ += work_of_round;
  const std::size_t variables = variables_.count();
  declare_names(first, names_end, is_numeric);
  const std::size_t first_break = breaks_.size();
  block();
  variables_.end_scope(variables);
  if (!is_numeric) replace_breaks_with_goto(first_break, at_);
  ++at_;
  const auto range = std::span(tokens_).first(opening).subspan(names_end + 1);
  const auto rounds = is_numeric ? known_rounds(range) : std::nullopt;
  const std::int64_t work = rounds.value_or(0) * (work_ - start);
  if (!rounds || work > max_uncharged_loop) return charge_after(opening, start);
  // A `goto` back to an earlier label is charged for only one round of this loop, so a loop that
  // may contain one needs its own charge.
  const auto body = std::span(tokens_).first(at_).subspan(opening);
  const auto is_jump = [](const SourceToken& token) { return token.text == "goto"; };
  if (!labels_.empty() && std::ranges::any_of(body, is_jump)) return charge_after(opening, start);
  work_ = start + work;
}

// If a `for ... in` loop has both a `break` and a closure, Lua 5.4.4 fails to close the loop's
// to-be-closed value. With `goto`, it does close it.
void Rewriter::replace_breaks_with_goto(std::size_t first_break, std::size_t loop_end) {
  if (first_break == breaks_.size()) return;
  const std::string label = fmt::format("{}after_{}", hidden::prefix, loop_end);
  for (const std::size_t token : std::span(breaks_).subspan(first_break)) {
    tokens_[token].text = "";
    tokens_[token].before += fmt::format(" goto {} ", label);
  }
  tokens_[loop_end].after += fmt::format(" ::{}:: ", label);
}

void Rewriter::local_statement() {
  if (accept("function")) {
    declare_names(at_, at_ + 1, false);
    ++at_;
    return function_body();
  }
  std::vector<std::size_t> names;
  do {
    names.push_back(at_++);
    work_ += work_of::step;
    if (accept("<")) {
      if (sees("close")) work_ += work_of::closing;
      at_ += 2;
    }
  } while (accept(","));
  const std::vector<Expression> values =
      accept("=") ? expression_list() : std::vector<Expression>();
  for (std::size_t i = 0; i < names.size(); ++i) {
    declare_names(names[i], names[i] + 1, is_small_at(values, i));
  }
}

void Rewriter::return_statement() {
  if (peek().kind == SourceToken::Kind::end || sees("end") || sees("else") || sees("elseif") ||
      sees("until") || sees(";")) {
    return;
  }
  const std::vector<Expression> values = expression_list();
  work_ += work_of::step * std::ssize(values);
  // Unless this is a tail call, Lua copies all the results of the last call, so they are charged.
  if (values.size() > 1 && values.back().kind == Expression::Kind::call) {
    wrap(values.back().first, values.back().last, hidden::values);
  }
}

void Rewriter::goto_statement() {
  work_ += work_of::step;
  // Only a jump back can make a loop.
  for (const auto& [label, work] : labels_) {
    if (label == peek(1).text) tokens_[at_].before += charge_statement(work_ - work);
  }
  at_ += 2;
}

void Rewriter::function_body() {
  const std::size_t first = at_;
  const std::int64_t start = work_;
  auto outer_labels = std::exchange(labels_, {});
  while (!accept(")")) ++at_;
  const std::size_t opening = at_ - 1;
  work_ += work_of::step * static_cast<std::int64_t>(opening - first) / 2;
  const std::size_t variables = variables_.count();
  variables_.begin_function();
  const bool is_method = first >= 2 && tokens_[first - 2].text == ":";
  if (is_method) variables_.declare("self", first, false);
  declare_names(first, opening, false);
  block();
  variables_.end_function();
  variables_.end_scope(variables);
  charge_after(opening, start);
  labels_ = std::move(outer_labels);
  // Making a closure copies its upvalues. The size of its body gives an estimate of their number.
  constexpr std::size_t max_upvalues = 255;
  work_ +=
      work_of::allocation + static_cast<std::int64_t>(std::min((at_ - opening) / 4, max_upvalues));
  ++at_;
}

}  // namespace troupe::lua
