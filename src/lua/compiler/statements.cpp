#include <fmt/format.h>

#include <algorithm>

#include "lua/compiler/hidden.hpp"
#include "lua/compiler/rewriter.hpp"

namespace troupe::lua {
namespace {

/// A smaller branch is charged with the code around it, whether it runs or not.
constexpr std::int64_t min_charged_branch = 16;

std::string charge_statement(std::int64_t work) {
  return fmt::format(" {0}={0}-{2} if {0}<0 then {1}({0}) end ", hidden::fuel, hidden::refuel,
                     work + work_of::step);
}

}  // namespace

std::string Rewriter::rewrite_file() && {
  block();
  return charge_statement(work_) + join_tokens(tokens_);
}

void Rewriter::charge_after(std::size_t opening, std::int64_t start) {
  tokens_[opening].after += charge_statement(work_ - start);
  work_ = start;
}

void Rewriter::block() {
  const std::size_t labels = labels_.size();
  while (peek().kind != SourceToken::Kind::end && !sees("end") && !sees("else") &&
         !sees("elseif") && !sees("until")) {
    // The statement before may now end in a call, which a parenthesis would continue.
    if (sees("(") && at_ > 0) tokens_[at_ - 1].after += ';';
    statement();
  }
  labels_.resize(labels);
}

void Rewriter::statement() {
  const std::size_t first = at_;
  const std::int64_t start = work_;
  if (accept(";") || accept("break")) return;
  if (accept("if")) {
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
    block();
    ++at_;
    condition();
    charge_after(first, start);
  } else if (accept("do")) {
    block();
    ++at_;
  } else if (accept("function")) {
    for (; !sees("("); ++at_) work_ += work_of::step;
    function_body();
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
    expression_list();
    if (accept("=")) work_ += work_of::step * std::ssize(expression_list());
  }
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

void Rewriter::for_statement() {
  std::int64_t work_of_round = 0;
  for (; !sees("=") && !sees("in"); ++at_) work_of_round += work_of::step;
  const bool is_numeric = sees("=");
  ++at_;
  const std::vector<Expression> values = expression_list();
  if (is_numeric) {
    for (const Expression& value : values) weigh(value);
  } else {
    work_of_round += work_of::call;
    if (values.size() == 2 && name_of(values[0]) == "next") {
      wrap(values[0].first, values[1].last, hidden::each_key);
    }
  }
  const std::size_t opening = at_++;
  const std::int64_t start = work_ += work_of::step;
  work_ += work_of_round;
  block();
  charge_after(opening, start);
  ++at_;
}

void Rewriter::local_statement() {
  if (accept("function")) {
    ++at_;
    return function_body();
  }
  do {
    ++at_;
    work_ += work_of::step;
    if (accept("<")) {
      if (sees("close")) work_ += work_of::closing;
      at_ += 2;
    }
  } while (accept(","));
  if (accept("=")) expression_list();
}

void Rewriter::return_statement() {
  if (peek().kind == SourceToken::Kind::end || sees("end") || sees("else") || sees("elseif") ||
      sees("until") || sees(";")) {
    return;
  }
  const std::vector<Expression> values = expression_list();
  work_ += work_of::step * std::ssize(values);
  // Unless it is a tail call, all that the last call returns is copied.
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
  block();
  charge_after(opening, start);
  labels_ = std::move(outer_labels);
  // A closure copies its upvalues, and it cannot have more of them than names.
  constexpr std::size_t max_upvalues = 255;
  work_ +=
      work_of::allocation + static_cast<std::int64_t>(std::min((at_ - opening) / 4, max_upvalues));
  ++at_;
}

}  // namespace troupe::lua
