-- Has the placer build the map into each chunk as it is generated.

local import = ... ---@type imagemap.Import
local batches = import("batches") ---@type imagemap.batches
local failure = import("failure") ---@type imagemap.failure
local light = import("light") ---@type imagemap.light
local mapgen = import("mapgen") ---@type imagemap.mapgen
local placer = import("placer") ---@type imagemap.placer
local players = import("players") ---@type imagemap.players
local regions = import("regions") ---@type imagemap.regions
local session = import("session") ---@type imagemap.pack_session
local text = import("text") ---@type imagemap.text

local BLOCK, LIGHT_REACH = 16, 15

local packs = session.packs

---For the repair of shells: the chunks that this pack has built, and the mapblocks that players have changed.
local storage = core.get_mod_storage()

---@param pos imagemap.Pos
---@return string
local function block_key(pos)
	return ("%d %d %d"):format(math.floor(pos.x / BLOCK), math.floor(pos.y / BLOCK), math.floor(pos.z / BLOCK))
end

---@param pos imagemap.Pos
local function note_touch(pos)
	if not session.singlenode and session.map_around(pos, 1) then
		storage:set_int(block_key(pos), 1)
	end
end

core.register_on_placenode(note_touch)
core.register_on_dignode(note_touch)

---@return imagemap.Change
local function new_change()
	local materials = session.manifest.materials
	return { batch = {}, materials = materials, patch = "", names = {}, clear = {}, extras = {}, drains = false }
end

---@param change imagemap.Change
---@param batch imagemap.BlockBatch?
local function add(change, batch)
	if batch then
		local min, max = batch.origin, vector.add(batch.origin, BLOCK - 1)
		local area = change.area or { min = min, max = max }
		change.area = { min = vector.sort(area.min, min), max = select(2, vector.sort(area.max, max)) }
		table.insert(change.batch, batch)
	end
end

---Column by column.
---@param area imagemap.Area
---@param has_map boolean
---@param visit fun(origin: imagemap.Pos, column: imagemap.PackedColumn?)
local function each_block(area, has_map, visit)
	for z = area.min.z, area.max.z, BLOCK do
		for x = area.min.x, area.max.x, BLOCK do
			local column = has_map and regions.column(x, z) or nil
			for y = area.min.y, area.max.y, BLOCK do
				visit(vector.new(x, y, z), column)
			end
		end
	end
end

---@param chunk imagemap.Area
---@param has_map boolean
local function fill_blank(chunk, has_map)
	local change, min, max, sea = new_change(), chunk.min, chunk.max, session.sea_top
	local low, high, is_lit = math.huge, -math.huge, sea and sea >= min.y and sea < max.y + LIGHT_REACH
	each_block(chunk, has_map, function(origin, column)
		add(change, batches.of(origin, column, true))
		is_lit = is_lit or column and column.lowest <= max.y and column.highest >= min.y
		local shade = column and column.shade
		if shade and shade[1] <= max.y and shade[2] >= min.y then
			low, high = math.min(low, shade[1]), math.max(high, shade[2])
		end
	end)
	if not change.area then
		return light.remember(chunk)
	elseif low < min.y or high >= max.y then
		-- Shadows pass into another chunk.
		change.area.max = vector.new(change.area.max.x, max.y, change.area.max.z)
		placer.write(change)
	else
		local shaded = low <= high and { min = vector.new(min.x, low, min.z), max = vector.new(max.x, high, max.z) } or nil
		local newborn = { light = shaded and "cast" or is_lit and "spread" or "keep", shaded = shaded }
		if newborn.light == "keep" then
			light.remember(chunk)
		else
			light.supply(chunk, newborn)
		end
		placer.write_new_chunk(chunk, change, newborn)
	end
	packs.written = core.hash_node_position(min)
end

---The engine's generators write caves and trees up to a mapblock into finished neighbours.
---@param origin imagemap.Pos
---@return boolean
local function needs_repair(origin)
	for corner = 0, 7 do
		local pos = vector.offset(origin, corner % 2 * 15, math.floor(corner / 2) % 2 * 15, math.floor(corner / 4) * 15)
		if core.get_node(pos).name == "ignore" then
			return false
		end
	end
	return not storage:contains(block_key(origin)) and #core.find_nodes_with_meta(origin, vector.add(origin, 15)) == 0
end

---@param corner imagemap.Pos
---@return string
local function chunk_key(corner)
	return "chunk " .. block_key(corner)
end

---The chunk, and the part of its shell in each neighbour that this pack has built, from the top down as sunlight goes.
---@param chunk imagemap.Area
---@return imagemap.Area[]
local function parts_around(chunk)
	local parts = {}
	for part = 0, 26 do
		local ways = { x = part % 3, z = math.floor(part / 3) % 3, y = 2 - math.floor(part / 9) }
		local min, max, corner = vector.copy(chunk.min), vector.copy(chunk.max), vector.copy(chunk.min)
		for axis, way in pairs(ways) do
			local edges = { chunk.min[axis] - BLOCK, chunk.min[axis], chunk.max[axis] + 1, chunk.max[axis] + 1 + BLOCK }
			min[axis], max[axis] = edges[way + 1], edges[way + 2] - 1
			corner[axis] = corner[axis] + (way - 1) * (edges[3] - edges[2])
		end
		parts[#parts + 1] = vector.equals(min, chunk.min) and chunk
			or storage:contains(chunk_key(corner)) and { min = min, max = max } or nil
	end
	return parts
end

---Such as those of the chests in a dungeon that was there.
---@param chunk imagemap.Area
---@return imagemap.Pos[]
local function owned_metadata(chunk)
	local found, owned = {}, session.manifest.owned
	for _, pos in ipairs(core.find_nodes_with_meta(chunk.min, chunk.max)) do
		local y = pos.y - session.sealevel
		found[#found + 1] = y >= owned[1] and y <= owned[2] and regions.ground(pos.x, pos.z) and pos or nil
	end
	return found
end

---@param chunk imagemap.Area
---@param has_map boolean
local function overwrite(chunk, has_map)
	local sea = new_change()
	each_block(chunk, has_map, function(origin, column)
		local boxes = batches.sea(origin, column)
		add(sea, boxes[1] and { origin = origin, boxes = table.concat(boxes) })
	end)
	if packs.written ~= core.hash_node_position(chunk.min) then
		placer.write(sea, true)
	end
	if not session.singlenode then
		storage:set_int(chunk_key(chunk.min), 1)
	end
	for _, part in ipairs(session.singlenode and { chunk } or parts_around(chunk)) do
		local change = new_change()
		each_block(part, has_map, function(origin, column)
			add(change, column and (part == chunk or needs_repair(origin)) and batches.of(origin, column, false) or nil)
		end)
		change.clear = part == chunk and owned_metadata(chunk) or {}
		placer.write(change)
	end
	packs.written = core.hash_node_position(chunk.min)
end

---@param minp imagemap.Pos
---@param maxp imagemap.Pos
local function build_chunk(minp, maxp)
	local chunk, bounds, owned = { min = minp, max = maxp }, session.maps[1].bounds, session.manifest.owned
	local reach = session.singlenode and 1 or BLOCK + 1
	local floor, ceiling = session.sealevel + owned[1], session.sealevel + owned[2]
	local has_map = maxp.x + reach >= bounds.min.x and minp.x - reach <= bounds.max.x
		and maxp.z + reach >= bounds.min.z and minp.z - reach <= bounds.max.z
		and minp.y - reach <= ceiling and (session.singlenode or maxp.y + reach >= floor)
	local has_sea = minp.y <= (session.sea_top or -math.huge)
	if not (has_map or has_sea) then
		return
	end
	local is_untouched = session.singlenode and packs.written ~= core.hash_node_position(minp)
	if not (is_untouched and mapgen.seems_blank(minp, maxp)) then
		overwrite(chunk, has_map)
	elseif has_sea or minp.y <= bounds.max.y + 1 then
		fill_blank(chunk, has_map)
	else
		light.remember(chunk)
	end
	for _, name in ipairs(players.within(chunk)) do
		core.after(0, players.dig_out, name)
	end
end

---@type string?
local reported

-- Only then does it come after the game's own generators.
core.register_on_mods_loaded(function()
	core.register_on_generated(function(minp, maxp)
		local ok, message = failure.attempt(build_chunk, minp, maxp)
		if not ok and message ~= reported then
			reported = message
			text.log("error", message)
			core.chat_send_all(message)
		end
	end)
end)
