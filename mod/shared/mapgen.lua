-- What the world's own map generator does.

---@class imagemap.mapgen
local mapgen = {}

local PLUMB_LINES_APART = 8

---@type integer[]
local buffer = {}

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

---@type imagemap.Pos?
local chunk_size

---In mapblocks. Not before all mods have loaded.
---@return imagemap.Pos
function mapgen.chunk_size()
	if not chunk_size then
		local side = math.max(1, math.min(10, mapgen.number("chunksize")))
		local size = core.get_mapgen_chunksize and core.get_mapgen_chunksize() or vector.new(side, side, side)
		chunk_size = { x = size.x, y = size.y, z = size.z }
	end
	return chunk_size
end

---Chunks of another size would take in land that exists, and build the maps over it. Call it in on_mods_loaded.
---@param size imagemap.Pos
function mapgen.keep_chunk_size(size)
	if not vector.equals(size, mapgen.chunk_size()) then
		local value = size.x == size.y and size.y == size.z and tostring(size.x) or core.pos_to_string(size)
		core.log("warning", ("[imagemap] chunksize was changed to %s, but this world's maps need %s, so it is set back.")
			:format(core.get_mapgen_setting("chunksize"), value))
		core.set_mapgen_setting("chunksize", value, true)
		chunk_size = { x = size.x, y = size.y, z = size.z }
	end
end

---@param pos imagemap.Pos
---@return imagemap.Area
function mapgen.chunk_at(pos)
	local min, max = vector.copy(pos), vector.copy(pos)
	for axis, blocks in pairs(mapgen.chunk_size()) do
		min[axis] = pos[axis] - (pos[axis] + math.floor(blocks / 2) * 16) % (blocks * 16)
		max[axis] = min[axis] + blocks * 16 - 1
	end
	return { min = min, max = max }
end

---@param area imagemap.Area
---@return imagemap.Area[]
function mapgen.chunks_of(area)
	local chunks, first, size = {}, mapgen.chunk_at(area.min), vector.multiply(mapgen.chunk_size(), 16)
	for z = first.min.z, area.max.z, size.z do
		for y = first.min.y, area.max.y, size.y do
			for x = first.min.x, area.max.x, size.x do
				chunks[#chunks + 1] = { min = vector.new(x, y, z), max = vector.offset(size, x - 1, y - 1, z - 1) }
			end
		end
	end
	return chunks
end

---Lua cannot make the engine save. After this long, it is sure to have.
---@return number
function mapgen.seconds_until_saved()
	return 2 * (tonumber(core.settings:get("server_map_save_interval")) or 5.3) + 1
end

---Whether whole mapblocks are plain air.
---@param minp imagemap.Pos
---@param maxp imagemap.Pos
---@return boolean
function mapgen.is_blank(minp, maxp)
	local size = vector.add(vector.subtract(maxp, minp), 1)
	core.get_voxel_manip(minp, maxp):get_data(buffer)
	for index = 1, size.x * size.y * size.z do
		if buffer[index] ~= core.CONTENT_AIR then
			return false
		end
	end
	return true
end

---Reading a whole chunk would add a fifth to its cost. A generator in another thread's Lua writes unseen,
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
