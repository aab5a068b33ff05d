-- The field needs only what all worlds share. Its monsters are placed in its map.
return require("hero").game()
