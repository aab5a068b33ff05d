/** Events so far, counted as `troupe bench` counts them: once for each player that sees one. */
export const seen = { casts: 0, damage: 0, deaths: 0, respawns: 0 };
