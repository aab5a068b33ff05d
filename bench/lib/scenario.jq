# A scenario of $ticks ticks in a `rooms` room: 50 players walk in squares and shoot arrows.
{
  room: {kind: "world", size: [64, 64], spawn: "anywhere", respawn_ticks: 0},
  creatures: [
    range(50) as $i | [$i % 10 * 6, ($i / 10 | floor) * 12] as [$x, $y]
    | {name: "p\($i)", at: [$x, $y], hp: 200}, {name: "m\($i)", monster: 101, at: [$x + 3, $y + 6]}
  ],
  inputs: [
    range(1; $ticks + 1) as $tick | range(50) as $i | ($tick + $i) as $turn
    | {$tick, who: "p\($i)"} + (
      (select($turn % 4 == 1) | {move: ["up", "right", "down", "left"][$turn / 12 % 4]}),
      (select($turn % 20 == 0) | {cast: 101}))
  ],
  $ticks
}
