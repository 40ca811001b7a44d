-- The node that each game has for each role. roles.list is the one list of roles, which the core reads too.

local import = ... ---@type imagemap.Import

---@class imagemap.Role
---@field stand_in string The role that takes its place, in a game that has no node for it.
---@field nodes string[] The first that the game has is used. The order is: the engine's alias, minetest_game,
---Mineclonia, VoxeLibre where it differs, and devtest. Games owe only the aliases for stone and water.

---@alias imagemap.palette table<string, imagemap.Role>
local palette = {} ---@type imagemap.palette

local file = assert(io.open(import("roles_path"), "rb"))
-- The first line is the header.
local _ = file:read("*l")
for line in file:lines() do
	local role, _, _, stand_in, nodes = unpack(line:trim():split(",", true))
	palette[role] = { stand_in = stand_in, nodes = nodes:split(" ") }
end
file:close()

return palette
