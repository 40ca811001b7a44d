-- Writes changes into the world, with the help of ores.lua and extras.lua.

local import = ... ---@type imagemap.Import
local brushes = import("shared/placing/brushes") ---@type imagemap.brushes
local dense = import("shared/placing/dense") ---@type imagemap.dense
local extras = import("shared/placing/extras") ---@type imagemap.extras
local nodes = import("shared/placing/nodes") ---@type imagemap.nodes
local ores = import("shared/placing/ores") ---@type imagemap.ores
local signs = import("shared/finding/signs") ---@type imagemap.signs

---@class imagemap.placer
---@field is_writing boolean Tells the mod's own writes from those of players and other mods.
local placer = { is_writing = false }

local DARK = { day = 0, night = 0 }

---@type integer[], integer[], integer[]
local content_buffer, param2_buffer, light_buffer = {}, {}, {}

---For a box that has no stamp.
---@param manip core.VoxelManip
---@param corner imagemap.Pos It is moved.
---@param shape integer
---@param node {name: string, param2: integer}
local function set_box(manip, corner, shape, node)
	local left, bottom, front, width = corner.x, corner.y, corner.z, 2 ^ math.floor(shape / 16)
	for z = front, front + width - 1 do
		for y = bottom, bottom + shape % 16 do
			for x = left, left + width - 1 do
				corner.x, corner.y, corner.z = x, y, z
				manip:set_node_at(corner, node)
			end
		end
	end
end

---@param manip core.VoxelManip
---@param change imagemap.Change
---@param replaces boolean Whether stamps replace more than air.
---@param batch imagemap.BlockBatch[]? Only this part of the change's.
local function stamp(manip, change, replaces, batch)
	local place, corner = core.place_schematic_on_vmanip, vector.new(0, 0, 0)
	local by_slot = setmetatable({}, {
		__index = function(known, slot)
			known[slot] = brushes.of(change.materials[slot + 1])
			return known[slot]
		end,
	})
	for _, block in ipairs(batch or change.batch) do
		local boxes, origin = block.boxes, block.origin
		for start = 1, #boxes, 6 do
			local low, high, shape, x, y, z = boxes:byte(start, start + 5)
			local brush = by_slot[high * 256 + low]
			corner.x, corner.y, corner.z = origin.x + x, origin.y + y, origin.z + z
			if brush.stamps[shape] then
				place(manip, corner, brush.stamps[shape], nil, nil, replaces)
			else
				set_box(manip, corner, shape, brush.node)
			end
			-- Water that was placed waits to be told to flow. Once one node does, it wakes its neighbours.
			if brush.wakes then
				core.transforming_liquid_add(corner)
			end
		end
		if block.rock then
			ores.scatter(manip, nodes.by_role.stone, origin, block.rock)
		end
	end
end

---@param name string A node's, or "role" and a role's.
---@return integer id Air's, if the game no longer has the node.
local function content_id(name)
	local role = name:match("^role (.*)")
	local is_known, id = pcall(core.get_content_id, role and nodes.resolve(role) or name)
	return is_known and id or core.CONTENT_AIR
end

---One of the eight-byte runs of a change's patch.
---@param runs string
---@param start integer
---@return integer first An index in the change's area.
---@return integer last
---@return integer place In its names, from 0.
---@return integer param2
function placer.run_at(runs, start)
	local a, b, c, d, length, low, high, param2 = runs:byte(start, start + 7)
	local first = a + 256 * (b + 256 * (c + 256 * d))
	return first, first + length - 1, low + 256 * high, param2
end

---@param manip core.VoxelManip
---@param change imagemap.Change
local function patch(manip, change)
	local ids, runs = {}, change.patch
	for place, name in ipairs(change.names) do
		ids[place - 1] = content_id(name)
	end
	manip:get_data(content_buffer)
	manip:get_param2_data(param2_buffer)
	local param2_change = 0
	for start = 1, #runs, 8 do
		local first, last, place, param2 = placer.run_at(runs, start)
		local id = ids[place]
		for index = first, last do
			param2_change = param2_change + math.abs(param2_buffer[index] - param2)
			content_buffer[index], param2_buffer[index] = id, param2
		end
	end
	manip:set_data(content_buffer)
	if param2_change > 0 then
		manip:set_param2_data(param2_buffer)
	end
end

---Puts a change's nodes in a VoxelManip of its area.
---@param manip core.VoxelManip
---@param change imagemap.Change
---@param only_into_air boolean?
function placer.apply(manip, change, only_into_air)
	if #change.patch > 0 then
		patch(manip, change)
	end
	stamp(manip, change, not only_into_air)
end

---@param manip core.VoxelManip
---@param has_its_light boolean?
local function commit(manip, has_its_light)
	placer.is_writing = true
	manip:write_to_map(not has_its_light)
	placer.is_writing = false
end

---@param manip core.VoxelManip
local function release(manip)
	if manip.close then
		manip:close()
	end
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
---@param only_into_air boolean?
function placer.write(change, only_into_air)
	for _, pos in ipairs(change.clear) do
		extras.clear(pos)
	end
	if change.area then
		local manip = core.get_voxel_manip(change.area.min, change.area.max)
		placer.apply(manip, change, only_into_air)
		commit(manip)
		release(manip)
		if change.drains then
			wake_flowing_liquid(change.area)
		end
	end
	for _, extra in ipairs(change.extras) do
		extras.restore(extra)
	end
	signs.write_within(change)
end

---@param daylight imagemap.Daylight
---@param change imagemap.Change? To write with it.
local function write_lit(daylight, change)
	local manip, levels = core.get_voxel_manip(daylight.area.min, daylight.area.max), daylight.levels
	if change and change.area then
		-- A stamp leaves its nodes dark, so the solid blocks under the daylight need no light of their own.
		local lit, dark = {}, {}
		for _, block in ipairs(change.batch) do
			table.insert(block.origin.y < daylight.area.min.y and dark or lit, block)
		end
		stamp(manip, change, true, dense.place(manip, daylight.area, change.materials, lit))
		if #dark > 0 then
			local top = vector.new(change.area.max.x, daylight.area.min.y - 1, change.area.max.z)
			local under = core.get_voxel_manip(change.area.min, top)
			stamp(under, change, true, dark)
			commit(under, true)
			release(under)
		end
	end
	if type(levels) == "string" then
		for index = 1, #levels do
			light_buffer[index] = levels:byte(index)
		end
		levels = light_buffer
	end
	manip:set_light_data(levels)
	commit(manip, true)
	release(manip)
end

---Another emerge thread may have finished a neighbour since the generator copied its shell.
---@param manip core.VoxelManip
---@param chunk imagemap.Area
---@return boolean
local function has_missed_a_neighbour(manip, chunk)
	local min, max = chunk.min, chunk.max
	for _, x in ipairs({ min.x - 1, min.x, max.x + 1 }) do
		for _, z in ipairs({ min.z - 1, min.z, max.z + 1 }) do
			local pos = vector.new(x, min.y, z)
			if manip:get_node_at(pos).name == "ignore" and core.get_node(pos).name ~= "ignore" then
				return true
			end
		end
	end
	return false
end

---Writes into a blank chunk whose shadows reach another, and has the engine correct the light.
---@param chunk imagemap.Area
---@param change imagemap.Change
function placer.write_across(chunk, change)
	-- That correction takes in no lamplight from the finished chunks around.
	local manip = core.get_mapgen_object("voxelmanip")
	manip:calc_lighting(chunk.min, chunk.min)
	commit(manip)
	placer.write(change, true)
end

---The engine's lighting makes a lamp forget that it stands in the sun, so a new roof's shadow would end at it.
---@param chunk imagemap.Area One that has just been written.
function placer.shade_lamps_under(chunk)
	local low, high = vector.offset(chunk.min, 0, -16, 0), vector.new(chunk.max.x, chunk.min.y - 1, chunk.max.z)
	local lamp = nodes.by_role.hanging_lamp
	if lamp ~= "air" and core.get_node(low).name ~= "ignore" and #core.find_nodes_in_area(low, high, { lamp }) > 0 then
		core.fix_light(low, high)
	end
end

---Writes into the chunk that singlenode has just made.
---@param chunk imagemap.Area
---@param change imagemap.Change
---@param new_chunk imagemap.FirstStep
function placer.write_new_chunk(chunk, change, new_chunk)
	local light, shaded, daylight = new_chunk.light, new_chunk.shaded, new_chunk.daylight
	if light == "update" and shaded then
		return placer.write_across(chunk, change)
	elseif light == "update" then
		return placer.write(change, true)
	elseif light == "keep" and daylight then
		write_lit(daylight, change)
		return signs.write_within(change)
	end
	local manip = core.get_mapgen_object("voxelmanip")
	stamp(manip, change, true)
	if light == "cast" and shaded then
		manip:set_lighting(DARK, shaded.min, shaded.max)
		manip:calc_lighting(shaded.min, shaded.max)
	elseif light == "spread" then
		-- The bounds limit only the casting of sunlight, which the air has already. Light spreads everywhere.
		manip:calc_lighting(chunk.min, chunk.min)
	end
	commit(manip)
	if light == "cast" and shaded and has_missed_a_neighbour(manip, chunk) then
		core.fix_light(shaded.min, shaded.max)
	end
	if daylight then
		write_lit(daylight)
	end
	signs.write_within(change)
end

return placer
