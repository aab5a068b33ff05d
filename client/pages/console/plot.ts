import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { h } from "../common/dom.js";
import { until } from "../common/screen.js";
import { type Cluster, historySeconds, type Rates } from "./cluster.js";

const height = 150;
const leastSeconds = 30;
const wholeSteps = [1, 10, 100, 1e3, 1e4, 1e5].flatMap((step) => [step, step * 2, step * 5]);
const axis: uPlot.Axis = {
  stroke: "#93a1b8",
  font: "11px Inter, system-ui, sans-serif",
  grid: { stroke: "#2c374b80", width: 1 },
  ticks: { show: false },
};

/** A live plot of one stat, with a line for each node. */
export function plot(
  cluster: Cluster,
  stat: keyof Rates,
  format: (value: number) => string,
  closed: AbortSignal,
): HTMLElement {
  const host = h("div.plot");
  let chart: uPlot | undefined;
  let plotted = "";

  const create = (nodes: string[]) => {
    const line = (node: string): uPlot.Series => {
      const color = cluster.colorOf(node);
      return {
        stroke: color,
        fill: color.replace(")", " / 0.07)"),
        width: 2,
        points: { show: false },
      };
    };
    const options: uPlot.Options = {
      width: host.clientWidth,
      height,
      padding: [10, 12, 0, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: {
        x: {
          time: false,
          range: (_, min) => [Math.max(-historySeconds, Math.min(min, -leastSeconds)), 0],
        },
        y: { range: (_, __, max) => [0, max * 1.2 || 1] },
      },
      axes: [
        {
          ...axis,
          size: 26,
          values: (_, times) => times.map((time) => (time ? `${time} s` : "now")),
        },
        {
          ...axis,
          size: 64,
          values: (_, values) => values.map(format),
          ...(stat === "players" && { incrs: wholeSteps }),
        },
      ],
      series: [{}, ...nodes.map(line)],
    };
    return new uPlot(options, [[]], host);
  };

  cluster.watch(closed, () => {
    const { samples } = cluster;
    const names = [
      ...cluster.nodes.map(({ name }) => name),
      ...samples.flatMap((one) => [...one.nodes.keys()]),
    ];
    const nodes = [...new Set(names)].sort();
    if (!chart || plotted !== JSON.stringify(nodes)) {
      chart?.destroy();
      chart = create(nodes);
      plotted = JSON.stringify(nodes);
    }
    const now = samples.at(-1)?.seconds ?? 0;
    const lines = nodes.map((node) => samples.map((one) => one.nodes.get(node)?.[stat] ?? null));
    chart.setData([samples.map((one) => one.seconds - now), ...lines]);
  });

  const observer = new ResizeObserver(() => chart?.setSize({ width: host.clientWidth, height }));
  observer.observe(host);
  until(closed, () => {
    observer.disconnect();
    chart?.destroy();
  });
  return host;
}
