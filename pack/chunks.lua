-- The pack as a builder: it has the placer build the map into each chunk as it is generated.

local import = ... ---@type imagemap.Import
local batches = import("batches") ---@type imagemap.batches
local blocks = import("shared/blocks") ---@type imagemap.blocks
local builders = import("shared/chunks/builders") ---@type imagemap.builders
local failure = import("shared/failure") ---@type imagemap.failure
local light = import("light") ---@type imagemap.light
local mapgen = import("shared/mapgen") ---@type imagemap.mapgen
local older = import("shared/chunks/older") ---@type imagemap.older
local placer = import("shared/placing/placer") ---@type imagemap.placer
local players = import("shared/players/players") ---@type imagemap.players
local records = import("records") ---@type imagemap.records
local regions = import("regions") ---@type imagemap.regions
local session = import("session") ---@type imagemap.pack_session
local text = import("shared/text") ---@type imagemap.text

local BLOCK, LIGHT_REACH, WORLD_BOTTOM = 16, 15, -31000

local packs = session.packs

---Whether another pack has been there first. One of the first release notes the chunk by its hash.
---@param chunk imagemap.Area
---@return boolean
local function is_written(chunk)
	return packs.written == chunk or packs.written == core.hash_node_position(chunk.min)
end

---@param chunk imagemap.Area
---@param has_map boolean
local function fill_blank(chunk, has_map)
	local change, min, max, sea = batches.new_change(), chunk.min, chunk.max, session.sea_top
	local low, high, is_lit = math.huge, -math.huge, sea and sea >= min.y and sea < max.y + LIGHT_REACH
	for _, origin in ipairs(blocks.of(chunk)) do
		local column = has_map and regions.column(origin.x, origin.z) or nil
		batches.add(change, batches.of(origin, column, "air"))
		is_lit = is_lit or column and column.lowest <= max.y and column.highest >= min.y
		local shade = column and column.shade
		if shade and shade[1] <= max.y and shade[2] >= min.y then
			low, high = math.min(low, shade[1]), math.max(high, shade[2])
		end
	end
	if not change.area then
		return light.remember(chunk)
	elseif low < min.y or high >= max.y then
		-- Shadows pass into another chunk.
		change.area.max = vector.new(change.area.max.x, max.y, change.area.max.z)
		placer.write_across(chunk, change)
	else
		local shaded = low <= high and { min = vector.new(min.x, low, min.z), max = vector.new(max.x, high, max.z) } or nil
		local new_chunk = { light = shaded and "cast" or is_lit and "spread" or "keep", shaded = shaded }
		if new_chunk.light == "keep" then
			light.remember(chunk)
		else
			light.supply(chunk, new_chunk)
		end
		placer.write_new_chunk(chunk, change, new_chunk)
	end
	packs.written = chunk
end

---@param chunk imagemap.Area
---@param origins imagemap.Pos[] Its mapblocks that are to be built.
---@param has_map boolean
---@param clear imagemap.Pos[]
local function overwrite(chunk, origins, has_map, clear)
	local sea, change, columns = batches.new_change(), batches.new_change(), {}
	for place, origin in ipairs(origins) do
		columns[place] = has_map and regions.column(origin.x, origin.z) or nil
		local boxes = batches.sea(origin, columns[place])
		batches.add(sea, boxes[1] and { origin = origin, boxes = table.concat(boxes) })
	end
	if not is_written(chunk) then
		placer.write(sea, true)
	end
	for place, origin in ipairs(origins) do
		batches.add(change, columns[place] and batches.of(origin, columns[place], "land"))
	end
	change.clear = clear
	placer.write(change)
	packs.written = chunk
end

---@type imagemap.Area[]
local reaches = {}

---@param chunk imagemap.Area
---@param is_blank fun(): boolean
---@return boolean
local function build(chunk, is_blank)
	local has_map, has_sea = blocks.touches(reaches, chunk), chunk.min.y <= (session.sea_top or -math.huge)
	if not (has_map or has_sea) then
		-- Its shell may still reach the map.
		records.set_built(chunk.min, blocks.touches(reaches, blocks.grown(chunk, BLOCK)))
		return false
	end
	records.set_built(chunk.min, true)
	if not (session.singlenode and not is_written(chunk) and is_blank()) then
		overwrite(chunk, blocks.of(chunk), has_map, regions.owned_metadata(chunk))
	elseif has_sea or chunk.min.y <= session.maps[1].bounds.max.y + 1 then
		fill_blank(chunk, has_map)
	else
		light.remember(chunk)
		return false
	end
	placer.shade_lamps_under(chunk)
	players.free_within(chunk)
	return true
end

---@param chunk imagemap.Area
---@param fresh imagemap.Pos[]
local function regrow(chunk, fresh)
	for _, origin in ipairs(fresh) do
		records.forget_edits(origin)
	end
	overwrite(chunk, fresh, blocks.touches(reaches, chunk), {})
	-- The generator has lit the whole chunk by its own land.
	core.fix_light(chunk.min, chunk.max)
	players.free_within(chunk)
end

---@param origin imagemap.Pos
---@return imagemap.PackedColumn?
local function built_column(origin)
	return records.is_built(mapgen.chunk_at(origin).min) and regions.column(origin.x, origin.z) or nil
end

---@type string?
local reported

---Everyone is told of a damaged pack, and only once.
---@param work function
---@return function
local function reporting(work)
	return function(...)
		local ok, result = failure.attempt(work, ...)
		if not ok and result ~= reported then
			reported = result
			text.log("error", result)
			core.chat_send_all(result)
		end
		return ok and result
	end
end

---@type imagemap.Builder
local builder = {
	is_on_top = false,
	reaches = reaches,
	ledger = records.ledger,
	past = function(corner)
		return records.is_built(corner) and "recorded" or "unknown"
	end,
	build = reporting(build),
	regrow = reporting(regrow),
	leave_bare = function() end,
	stamp_expected = reporting(function(manip, origin)
		local change, column = batches.new_change(), built_column(origin)
		batches.add(change, column and batches.of(origin, column, "expected"))
		placer.apply(manip, change)
		records.apply_edits(manip, origin)
		return column ~= nil
	end),
	intruded = reporting(function(origin, written)
		local change, column = batches.new_change(), built_column(origin)
		batches.add(change, column and batches.plugs(origin, column, written))
		placer.write(change)
	end),
	edited = function(origin)
		if records.is_built(mapgen.chunk_at(origin).min) then
			records.note_edits(origin)
		end
	end,
	is_writing = function()
		return placer.is_writing
	end,
}
builders.join(builder)

core.register_on_mods_loaded(function()
	local bounds, owned = session.maps[1].bounds, session.manifest.owned
	local floor = session.singlenode and WORLD_BOTTOM or session.sealevel + owned[1]
	reaches[1] = blocks.grown({
		min = vector.new(bounds.min.x, floor, bounds.min.z),
		max = vector.new(bounds.max.x, session.sealevel + owned[2], bounds.max.z),
	}, 1)
	builders.refresh()
	records.open()
	older.look_for(builder)
end)

core.register_on_shutdown(failure.logged(function()
	older.stop(records.ledger)
end))
