-- Ten times the cells and the monsters.
return require("arena.game")(202, 500)
