#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <functional>

#include "bots/report.hpp"

namespace troupe::bots {
namespace {

constexpr const char* page_head = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Troupe bench</title>
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1f2933; max-width: 1080px; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; padding: .25em .75em .25em 0; border-bottom: 1px solid #e4e7eb }
th { font-weight: 500; color: #616e7c; white-space: nowrap }
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(440px, 100%), 1fr)); gap: 1.5em; margin-top: 2em }
figure { margin: 0 }
figcaption { font-weight: 600 }
figcaption span { font-weight: 400; margin-left: 1em }
svg text { font-size: 12px; fill: #616e7c }
svg line { stroke: #e4e7eb }
svg polyline { fill: none; stroke-width: 2; stroke-linejoin: round; stroke-linecap: round }
</style>
<h1>Troupe bench</h1>
)";

constexpr std::array line_colours{"#2563eb", "#d9480f", "#7b8794"};
constexpr double plot_left = 56;
constexpr double plot_right = 500;
constexpr double plot_top = 12;
constexpr double plot_bottom = 200;

struct Line {
  std::string name;
  std::vector<std::pair<double, double>> points;
};

/// An axis from 0 to a round number, in at most five steps.
struct Axis {
  double step = 1;
  int steps = 1;

  explicit Axis(double max_value) {
    if (max_value <= 0) return;
    const double power = std::pow(10, std::floor(std::log10(max_value / 5)));
    for (const double factor : {10, 5, 2, 1}) {
      if (max_value <= 5 * factor * power) step = factor * power;
    }
    steps = static_cast<int>(std::ceil(max_value / step));
  }

  double place(double value, double from, double to) const {
    return from + (to - from) * value / (step * steps);
  }
};

std::string escaped(std::string text) {
  boost::replace_all(text, "&", "&amp;");
  boost::replace_all(text, "<", "&lt;");
  return text;
}

std::string draw_axes(const Axis& x_axis, const Axis& y_axis, const char* x_label) {
  std::string svg = fmt::format(R"(<text x="{}" y="{}" text-anchor="middle">{}</text>)",
                                (plot_left + plot_right) / 2, plot_bottom + 36, x_label);
  for (int i = 0; i <= x_axis.steps; ++i) {
    svg += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{:g}</text>)",
                       x_axis.place(i * x_axis.step, plot_left, plot_right), plot_bottom + 18,
                       i * x_axis.step);
  }
  for (int i = 0; i <= y_axis.steps; ++i) {
    svg += fmt::format(R"(<line x1="{0}" x2="{1}" y1="{2:.1f}" y2="{2:.1f}"/>)"
                       R"(<text x="{0}" y="{2:.1f}" dx="-8" dy="4" text-anchor="end">{3:g}</text>)",
                       plot_left, plot_right, y_axis.place(i * y_axis.step, plot_bottom, plot_top),
                       i * y_axis.step);
  }
  return svg;
}

std::string draw_plot(const char* title, const char* x_label, const std::vector<Line>& lines) {
  double max_x = 0;
  double max_y = 0;
  for (const Line& line : lines) {
    for (const auto& [x, y] : line.points) {
      max_x = std::max(max_x, x);
      max_y = std::max(max_y, y);
    }
  }
  const Axis x_axis(max_x);
  const Axis y_axis(max_y);

  std::string legend;
  std::string svg = draw_axes(x_axis, y_axis, x_label);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    legend += fmt::format(R"(<span style="color:{}">{}</span>)", line_colours.at(i), lines[i].name);
    svg += fmt::format(R"(<polyline stroke="{}" points=")", line_colours.at(i));
    for (const auto& [x, y] : lines[i].points) {
      svg += fmt::format("{:.1f},{:.1f} ", x_axis.place(x, plot_left, plot_right),
                         y_axis.place(y, plot_bottom, plot_top));
    }
    svg += R"("/>)";
  }
  return fmt::format(R"(<figure><figcaption>{}{}</figcaption>)"
                     R"(<svg viewBox="0 0 520 244" role="img">{}</svg></figure>)",
                     title, legend, svg);
}

Line over_time(const Report& report, const char* name, auto value) {
  Line line{name};
  for (const Sample& sample : report.timeline) {
    line.points.emplace_back(sample.second, std::invoke(value, sample));
  }
  return line;
}

Line by_percentile(const Histogram& latency) {
  Line line;
  for (int half = 0; half <= 200; ++half) {
    line.points.emplace_back(half / 2.0, latency.quantile_ms(half / 200.0));
  }
  return line;
}

std::string draw_search(const Search& search) {
  Line p99{"p99"};
  for (const SearchRun& search_run : search.runs)
    p99.points.emplace_back(search_run.sessions, search_run.p99_ms);
  std::ranges::sort(p99.points);
  const Line bound{"bound", {{0, search.max_p99_ms}, {p99.points.back().first, search.max_p99_ms}}};
  return draw_plot("Latency against players, ms", "players", {p99, bound});
}

}  // namespace

std::string html_page(const Report& report) {
  std::string page = page_head;
  page += "<table>\n";
  for (const auto& [label, value] : text_summary(report)) {
    page += fmt::format("<tr><th>{}<td>{}\n", label, escaped(value));
  }
  page += "</table>\n<main>\n";

  const auto per_player = [](const Sample& s) { return s.frames / std::max(1.0, s.players); };
  if (report.search) page += draw_search(*report.search);
  page += draw_plot(
      "Latency, ms", "seconds",
      {over_time(report, "p50", &Sample::p50_ms), over_time(report, "p99", &Sample::p99_ms),
       over_time(report, "generator lag", &Sample::lag_ms)});
  page += draw_plot("Latency while measured, ms", "percentile",
                    {by_percentile(report.traffic.latency)});
  page += draw_plot("Players in rooms", "seconds", {over_time(report, "", &Sample::players)});
  page += draw_plot("Frames per player-second", "seconds", {over_time(report, "", per_player)});
  return page + "</main>\n</html>\n";
}

}  // namespace troupe::bots
