return require("arena.game")(64, 50)
