-- What the world's own map generator does.

---@class imagemap.mapgen
local mapgen = {}

local PLUMB_LINES_APART = 8

---@param name string
---@return integer
function mapgen.number(name)
	return math.floor(tonumber(core.get_mapgen_setting(name)) or 0)
end

---Mineclonia fills singlenode's chunks with land of its own, unless it is told not to.
---@return boolean
function mapgen.has_game_generator()
	return (rawget(_G, "mcl_vars") or {}).enable_mcl_levelgen == true
end

---@return boolean
function mapgen.wants_sea()
	local surround = (core.settings:get("imagemap_surround") or ""):trim():lower()
	if surround ~= "sea" and surround ~= "none" and surround ~= "" then
		core.log("warning", ("[imagemap] imagemap_surround must be sea or none, not \"%s\"."):format(surround))
	end
	return surround == "sea"
end

---@return boolean
function mapgen.is_singlenode()
	return core.get_mapgen_setting("mg_name") == "singlenode" and not mapgen.has_game_generator()
end

---Reading a whole chunk would double its cost. A generator in another thread's Lua writes unseen,
---but it cannot make land that no plumb line meets.
---@param minp imagemap.Pos
---@param maxp imagemap.Pos
---@return boolean
function mapgen.seems_blank(minp, maxp)
	local top, bottom = vector.copy(maxp), vector.copy(minp)
	for z = minp.z + PLUMB_LINES_APART / 2, maxp.z, PLUMB_LINES_APART do
		for x = minp.x + PLUMB_LINES_APART / 2, maxp.x, PLUMB_LINES_APART do
			top.x, top.z, bottom.x, bottom.z = x, z, x, z
			if not core.line_of_sight(top, bottom) then
				return false
			end
		end
	end
	return true
end

return mapgen
