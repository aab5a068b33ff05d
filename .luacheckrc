-- The sandbox of a room has Lua 5.4 without files, clock or native code.
std = "lua54"
not_globals = { "io", "os", "debug", "dofile", "loadfile", "package" }
read_globals = { "content", table = { fields = { "copy" } } }
max_line_length = 120

-- These only describe functions and objects, for the Lua language server.
files["conf/lua"] = { unused = false, globals = { "content", "table" }, max_line_length = false }
