-- Runs on the generator's thread, before a chunk is written to the world. It takes the finished mapblocks of maps out
-- of what is written, since `ignore` leaves the world as it is, and offers them to guard.lua instead.

local OWNER = core.get_current_modname()

-- A pack has no folders.
---@type imagemap.blocks
local blocks = dofile(core.get_modpath(OWNER) .. (OWNER == "imagemap" and "/shared" or "") .. "/blocks.lua")

local FACES = { { 1, 0, 0 }, { -1, 0, 0 }, { 0, 0, 1 }, { 0, 0, -1 }, { 0, 1, 0 } }

---@type integer[], integer[]
local ids, param2s = {}, {}

---@type table<integer, "liquid"|"floodable"|"tight">
local wetness = setmetatable({}, {
	__index = function(known, id)
		local definition = core.registered_nodes[core.get_name_from_content_id(id)] or {}
		local is_liquid = (definition.liquidtype or "none") ~= "none"
		known[id] = is_liquid and "liquid" or definition.floodable and "floodable" or "tight"
		return known[id]
	end,
})

---The engine lets a new chunk's liquid flow before any map is in it.
---@param space VoxelArea
---@param origin imagemap.Pos
---@param face integer[]
---@return boolean
local function would_be_flooded(space, origin, face)
	local low, high, stride = {}, {}, face[1] + face[2] * space.ystride + face[3] * space.zstride
	for axis, start in ipairs({ origin.x, origin.y, origin.z }) do
		low[axis], high[axis] = start + (face[axis] > 0 and 15 or 0), start + (face[axis] < 0 and 0 or 15)
	end
	for index in space:iter(low[1], low[2], low[3], high[1], high[2], high[3]) do
		if wetness[ids[index + stride]] == "liquid" and wetness[ids[index]] == "floodable" then
			return true
		end
	end
	return false
end

---@param space VoxelArea
---@param origin imagemap.Pos
---@return imagemap.Offered
local function take_out(space, origin)
	local runs, length, id, param2 = {}, 0, -1, -1
	local function end_run()
		runs[#runs + 1] = length > 0 and string.char(length - 1, id % 256, math.floor(id / 256), param2) or nil
	end
	for row = 0, 255 do
		local start = space:index(origin.x, origin.y + row % 16, origin.z + math.floor(row / 16))
		for index = start, start + 15 do
			if ids[index] ~= id or param2s[index] ~= param2 or length == 256 then
				end_run()
				length, id, param2 = 0, ids[index], param2s[index]
			end
			length, ids[index] = length + 1, core.CONTENT_IGNORE
		end
	end
	end_run()
	return { origin = origin, runs = table.concat(runs) }
end

---@param manip core.VoxelManip
---@param chunk imagemap.Area
---@param reaches imagemap.Area[]
---@return imagemap.Pos[]
local function finished_blocks(manip, chunk, reaches)
	local finished, is_built = {}, core.ipc_get("imagemap:built " .. core.pos_to_string(chunk.min))
	local function get_node(pos)
		return manip:get_node_at(pos)
	end
	for _, origin in ipairs(blocks.of(blocks.grown(chunk, blocks.SIDE))) do
		if blocks.contains(chunk, origin.x, origin.y, origin.z) then
			finished[#finished + 1] = is_built and origin or nil
		elseif blocks.touches(reaches, blocks.area(origin)) and blocks.is_generated(origin, get_node) then
			finished[#finished + 1] = origin
		end
	end
	return finished
end

---@param manip core.VoxelManip
---@param minp imagemap.Pos
---@param maxp imagemap.Pos
local function guard_chunk(manip, minp, maxp)
	local chunk, reaches = { min = minp, max = maxp }, core.ipc_get("imagemap:reaches") or {}
	local whole = blocks.grown(chunk, blocks.SIDE)
	local finished = blocks.touches(reaches, whole) and finished_blocks(manip, chunk, reaches) or {}
	if #finished == 0 then
		return
	end
	local space, taken, offered = VoxelArea:new({ MinEdge = whole.min, MaxEdge = whole.max }), {}, {}
	manip:get_data(ids)
	manip:get_param2_data(param2s)
	for _, origin in ipairs(finished) do
		taken[blocks.key(origin.x, origin.y, origin.z)] = origin
	end
	for _, origin in ipairs(finished) do
		for _, face in ipairs(FACES) do
			local x, y, z = origin.x + 16 * face[1], origin.y + 16 * face[2], origin.z + 16 * face[3]
			if blocks.contains(whole, x, y, z) and not taken[blocks.key(x, y, z)] and would_be_flooded(space, origin, face) then
				taken[blocks.key(x, y, z)] = vector.new(x, y, z)
			end
		end
	end
	for _, origin in ipairs(blocks.of(whole)) do
		offered[#offered + 1] = taken[blocks.key(origin.x, origin.y, origin.z)] and take_out(space, origin)
	end
	if core.save_gen_notify("imagemap:offered", offered) then
		manip:set_data(ids)
	end
end

-- After the scripts of other mods.
core.register_on_mods_loaded(function()
	table.insert(core.registered_on_generateds, guard_chunk)
end)
