-- Compares land with the map as it was made, for /imagemap reset.

local import = ... ---@type imagemap.Import
local blocks = import("shared/blocks") ---@type imagemap.blocks
local drifts = import("shared/placing/drifts") ---@type imagemap.drifts
local extras = import("shared/placing/extras") ---@type imagemap.extras
local nodes = import("shared/placing/nodes") ---@type imagemap.nodes
local ores = import("shared/placing/ores") ---@type imagemap.ores

local S = core.get_translator("imagemap")

---@class imagemap.changes
local changes = {}

-- An older engine frees a VoxelManip only as garbage, and does not know how large it is.
local MOST_NODES_AS_GARBAGE = 16e6
local nodes_as_garbage = 0

---@type integer[], integer[], integer[], integer[]
local found, found_param2, made, made_param2 = {}, {}, {}, {}

---By content id. Within one family, a node may turn into another without anyone's digging or building.
---@type table<integer, imagemap.Drift|"rock"|"door"|"crop"|false>
local families = setmetatable({}, {
	__index = function(known, id)
		local name = core.get_name_from_content_id(id)
		local definition, stone = core.registered_nodes[name] or {}, nodes.by_role.stone
		local groups = definition.groups or {}
		known[id] = (name == stone or ores.includes(stone, name)) and "rock" or groups.door and "door"
			or drifts.of(definition) or groups.plant and "crop" or false
		return known[id]
	end,
})

local OPEN = { fluid = true, plant = true }

---@param area imagemap.Area
---@param stamp fun(manip: core.VoxelManip, area: imagemap.Area)
---@return VoxelArea
local function read(area, stamp)
	local manip = core.get_voxel_manip(area.min, area.max)
	local min, max = manip:get_emerged_area()
	manip:get_data(found)
	manip:get_param2_data(found_param2)
	stamp(manip, area)
	manip:get_data(made)
	manip:get_param2_data(made_param2)
	local layout = VoxelArea:new({ MinEdge = min, MaxEdge = max })
	nodes_as_garbage = nodes_as_garbage + layout:index(max.x, max.y, max.z)
	if manip.close then
		manip:close()
	elseif nodes_as_garbage > MOST_NODES_AS_GARBAGE then
		nodes_as_garbage = 0
		collectgarbage()
	end
	return layout
end

---Those of a part, from the top down. One is small enough for a server step.
---@param part imagemap.Area Whole mapblocks.
---@return imagemap.Area[]
function changes.layers(part)
	local layers, min, max = {}, part.min, part.max
	for y = max.y - 15, min.y, -16 do
		layers[#layers + 1] = { min = vector.new(min.x, y, min.z), max = vector.new(max.x, y + 15, max.z) }
	end
	return layers
end

---Adds what people have done in one layer to the tally. Returns each node that is not as it was made, for any reason.
---@param map imagemap.Map
---@param layer imagemap.Area
---@param stamp fun(manip: core.VoxelManip, area: imagemap.Area) Puts the map's own nodes over those that are there.
---@param tally imagemap.Changes
---@return imagemap.Pos[]
function changes.within(map, layer, stamp, tally)
	local layout, differing, ignore = read(layer, stamp), {}, core.CONTENT_IGNORE
	for index = 1, layout:index(layer.max.x, layer.max.y, layer.max.z) do
		local old, new = made[index], found[index]
		if (old ~= new or made_param2[index] ~= found_param2[index]) and new ~= ignore then
			local was, is = families[old], families[new]
			differing[#differing + 1] = not (was == "rock" and is == "rock") and layout:position(index) or nil
			if old ~= new and not (was and was == is or OPEN[was] and OPEN[is]) then
				local kind = is == "fluid" and "dug" or "placed"
				tally[kind] = tally[kind] + 1
			end
		end
	end
	for _, pos in ipairs(core.find_nodes_with_meta(layer.min, layer.max)) do
		if blocks.contains(map.bounds, pos.x, map.bounds.min.y, pos.z) and extras.has_contents(pos) then
			differing[#differing + 1] = pos
			tally.contents = tally.contents + (families[found[layout:index(pos.x, pos.y, pos.z)]] == "door" and 0 or 1)
		end
	end
	return differing
end

---@param name string The map's.
---@param tally imagemap.Changes
---@return string
function changes.describe(name, tally)
	if tally.dug + tally.placed + tally.contents == 0 then
		return S("Nobody has dug or built on \"@1\".", name)
	end
	return S("People have changed \"@1\". Nodes dug: @2. Nodes placed: @3. Chests, signs and others with contents: @4.",
		name, tally.dug, tally.placed, tally.contents)
end

---@param name string
---@return string
function changes.ask(name)
	return S("Nothing has been reset yet. To put the map back as it was made, type: @1",
		("/imagemap reset \"%s\" confirm=true"):format(name))
end

return changes
