-- Writes changes into the world. It is the only module that does.

local import = ... ---@type imagemap.Import
local extras = import("extras") ---@type imagemap.extras
local nodes = import("nodes") ---@type imagemap.nodes

---@class imagemap.placer
---@field is_writing boolean Tells the mod's own writes from those of players and other mods.
local placer = { is_writing = false }

local SHAPES = 5 * 16
local LIP = table.indexof(nodes.ROLES, "lip") - 1

---Schematic handles, by `role * SHAPES + shape`.
---@type table<integer, integer>
local stamps = {}

---@type integer[], integer[]
local content_buffer, param2_buffer = {}, {}

---Stamping a box takes one call, and its nodes never pass through Lua.
---The engine takes new schematics only until all mods have loaded.
function placer.register_stamps()
	for number, role in ipairs(nodes.ROLES) do
		local node = { name = nodes.by_role[role] }
		for shape = 0, SHAPES - 1 do
			local width, height, data = 2 ^ math.floor(shape / 16), shape % 16 + 1, {}
			for index = 1, width * width * height do
				data[index] = node
			end
			local size = { x = width, y = height, z = width }
			stamps[(number - 1) * SHAPES + shape] = core.register_schematic({ size = size, data = data })
		end
	end
end

---@param manip core.VoxelManip
---@param batch imagemap.BlockBatch[]
local function stamp(manip, batch)
	local place, corner = core.place_schematic_on_vmanip, vector.new(0, 0, 0)
	for _, block in ipairs(batch) do
		local boxes, origin = block.boxes, block.origin
		for start = 1, #boxes, 5 do
			local role, shape, x, y, z = boxes:byte(start, start + 4)
			corner.x, corner.y, corner.z = origin.x + x, origin.y + y, origin.z + z
			place(manip, corner, stamps[role * SHAPES + shape])
			-- Water that was placed waits to be told to flow. Once one node does, it wakes its neighbours.
			if role == LIP then
				core.transforming_liquid_add(corner)
			end
		end
	end
end

---@param name string
---@return integer
local function content_id(name)
	local known, id = pcall(core.get_content_id, name)
	if known then
		return id
	end
	core.log("warning", "[imagemap] " .. name .. " is no longer in this game, so air is put back in its place.")
	return core.CONTENT_AIR
end

---@param manip core.VoxelManip
---@param change imagemap.Change
local function patch(manip, change)
	local ids, runs = {}, change.patch
	for place, name in ipairs(change.names) do
		ids[place] = content_id(name)
	end
	manip:get_data(content_buffer)
	manip:get_param2_data(param2_buffer)
	for start = 1, #runs, 4 do
		local id, param2 = ids[runs[start + 2]], runs[start + 3]
		for index = runs[start], runs[start] + runs[start + 1] - 1 do
			content_buffer[index], param2_buffer[index] = id, param2
		end
	end
	manip:set_data(content_buffer)
	manip:set_param2_data(param2_buffer)
end

---@param manip core.VoxelManip
local function commit(manip)
	placer.is_writing = true
	manip:write_to_map(true)
	placer.is_writing = false
end

---Flowing liquid stays after its source has gone, until it is told to look.
---@param area imagemap.Area
local function wake_flowing_liquid(area)
	local min, max = vector.subtract(area.min, 2), vector.add(area.max, 2)
	for _, pos in ipairs(core.find_nodes_in_area(min, max, nodes.flowing)) do
		core.transforming_liquid_add(pos)
	end
end

---Writes into land that exists, and has the engine correct the light, also around and below it.
---@param change imagemap.Change
function placer.write(change)
	for _, pos in ipairs(change.clear) do
		extras.clear(pos)
	end
	if change.area then
		local manip = core.get_voxel_manip(change.area.min, change.area.max)
		if #change.patch > 0 then
			patch(manip, change)
		end
		stamp(manip, change.batch)
		commit(manip)
		if manip.close then
			manip:close()
		end
		if change.drains then
			wake_flowing_liquid(change.area)
		end
	end
	for _, extra in ipairs(change.extras) do
		extras.restore(extra)
	end
end

---Writes into the chunk of sunlit air that singlenode has just made.
---@param corner imagemap.Pos
---@param batch imagemap.BlockBatch[]
---@param spread_light boolean
function placer.write_blank_chunk(corner, batch, spread_light)
	local manip = core.get_mapgen_object("voxelmanip")
	stamp(manip, batch)
	if spread_light then
		-- The bounds limit only the casting of sunlight, which the air has already. Light spreads everywhere.
		manip:calc_lighting(corner, corner)
	end
	commit(manip)
end

return placer
