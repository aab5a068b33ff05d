-- The sample game's own tables. `troupe check` checks their files like the built-in ones.
return {
  items = {
    key = "name",
    columns = {
      name = "text",
      title = { type = "text", required = true },
      slot = { "weapon", "armor" },
      price = { type = "integer", min = 0 },
      sold = "flag",
      attack = { type = "integer", min = 0 },
      hp = { type = "integer", min = 0 },
      heal = { type = "integer", min = 0 },
    },
  },
  classes = {
    key = "name",
    columns = {
      name = "text",
      title = { type = "text", required = true },
      hp = "integer",
      attack = "integer",
      mana = "integer",
      skills = { ref = "skills", list = true },
    },
  },
  loot = {
    columns = {
      monster = { ref = "monsters", required = true },
      item = { ref = "items", required = true },
      percent = { type = "number", min = 0, max = 100 },
    },
  },
  quests = {
    key = "name",
    columns = {
      name = "text",
      title = { type = "text", required = true },
      monster = { ref = "monsters", required = true },
      kills = { type = "integer", min = 1 },
      rewards = "amounts",
    },
  },
}
