-- The field has monsters, and nothing that other worlds lack.
return require("hero").game()
