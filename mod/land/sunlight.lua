-- Carries a change of sunlight down through blocks on disk. The engine does so only through those in memory.

---@class imagemap.sunlight
local sunlight = {}

local BLOCK = 16
local NOON = 0.5
local SUN = 15

---@param airs imagemap.Pos[]
---@return boolean
local function differs_from_above(airs)
	for _, pos in ipairs(airs) do
		local above = {x = pos.x, y = pos.y + 1, z = pos.z}
		if (core.get_node_light(pos, NOON) == SUN) ~= (core.get_node_light(above, NOON) == SUN) then
			return true
		end
	end
	return false
end

---Relights the blocks under one whose light is right, for as far as there is air.
---@param corner imagemap.Pos The lowest node of that block.
---@param pause fun() Called between the blocks.
function sunlight.carry_down(corner, pause)
	for y = corner.y - 1, -math.huge, -BLOCK do
		local min, max = vector.new(corner.x, y, corner.z), vector.new(corner.x + BLOCK - 1, y, corner.z + BLOCK - 1)
		core.load_area(min, vector.offset(max, 0, 1, 0))
		local airs = core.find_nodes_in_area(min, max, {"air"})
		if #airs == 0 then
			return
		elseif differs_from_above(airs) then
			core.fix_light(min, max)
		end
		pause()
	end
end

return sunlight
