-- Keeps what a generator writes around a new chunk out of the maps that are built there, and out of nothing else.

local import = ... ---@type imagemap.Import
local blocks = import("shared/blocks") ---@type imagemap.blocks
local extras = import("shared/placing/extras") ---@type imagemap.extras
local guard = import("shared/chunks/guard") ---@type imagemap.guard
local strays = import("shared/chunks/strays") ---@type imagemap.strays

---@class imagemap.borders
local borders = {}

---Mapblocks as they were before other mods had their turn.
---@alias imagemap.Snapshot {origin: imagemap.Pos, manip: core.VoxelManip, extras: imagemap.Extra[]}[]

local IGNORE = core.CONTENT_IGNORE

---@type integer[], integer[], integer[]
local ids, param2s, earlier_ids = {}, {}, {}

---@param origin imagemap.Pos
---@param nodes imagemap.Nodes
local function write(origin, nodes)
	if next(nodes) then
		local manip = core.get_voxel_manip(origin, origin)
		manip:get_data(ids)
		manip:get_param2_data(param2s)
		for index, node in pairs(nodes) do
			ids[index], param2s[index] = node.id, node.param2
		end
		manip:set_data(ids)
		manip:set_param2_data(param2s)
		manip:write_to_map()
		manip:update_liquids()
	end
end

---@param block imagemap.BuiltBlock?
---@param written imagemap.Nodes
local function tell_builders(block, written)
	if block and next(written) then
		for _, builder in ipairs(block.builders) do
			builder.intruded(block.origin, written)
		end
	end
end

---Lets the generator have the mapblocks that were guarded, but do not exist. It needs no builder, so nothing that
---goes wrong in one can leave a gap. Those mapblocks are offered no longer.
---@param offered imagemap.Offered[]
---@return imagemap.Pos[] filled
function borders.fill_gaps(offered)
	local filled = {}
	for _, block in ipairs(offered) do
		if not blocks.is_generated(block.origin, core.get_node) then
			write(block.origin, guard.differences(block, core.get_voxel_manip(block.origin, block.origin):get_data(ids)))
			filled[#filled + 1], block.runs = block.origin, ""
		end
	end
	return filled
end

---Writes what the guard has held back, wherever no map owns the node.
---@param land imagemap.Land
---@param offered imagemap.Offered[]
function borders.let_in(land, offered)
	for _, block in ipairs(offered) do
		local origin, outside = block.origin, {}
		local written = guard.differences(block, core.get_voxel_manip(origin, origin):get_data(ids))
		local built = next(written) and land.built(origin.x, origin.y, origin.z) or nil
		for index, node in pairs(written) do
			outside[index] = (not built or built.expected[index] == IGNORE) and node or nil
		end
		write(origin, outside)
		tell_builders(built, written)
	end
end

---Takes back what the engine's generator has written into maps.
---@param land imagemap.Land
---@param traces imagemap.Trace[]
function borders.repair(land, traces)
	for _, found in ipairs(strays.find(land, traces)) do
		local block, written, expected = found.block, {}, {}
		core.get_voxel_manip(block.origin, block.origin):get_param2_data(param2s)
		for index in pairs(found.indices) do
			local id = block.expected[index]
			written[index] = { id = block.found[index], param2 = param2s[index] }
			expected[index] = id ~= IGNORE and { id = id, param2 = block.param2s[index] } or nil
		end
		write(block.origin, expected)
		tell_builders(block, written)
	end
end

---@param land imagemap.Land
---@param area imagemap.Area
---@return imagemap.Snapshot
function borders.snapshot(land, area)
	local snapshot = {}
	for _, origin in ipairs(blocks.of(area)) do
		snapshot[#snapshot + 1] = land.may_be_built(origin)
			and { origin = origin, manip = core.get_voxel_manip(origin, origin), extras = extras.read(blocks.area(origin), {}) }
			or nil
	end
	return snapshot
end

---@param origin imagemap.Pos
---@param earlier core.VoxelManip
---@return imagemap.Nodes
local function written_since(origin, earlier)
	local manip, written = core.get_voxel_manip(origin, origin), {}
	manip:get_data(ids)
	earlier:get_data(earlier_ids)
	for index = 1, blocks.NODES do
		if ids[index] ~= earlier_ids[index] then
			param2s = next(written) and param2s or manip:get_param2_data(param2s)
			written[index] = { id = ids[index], param2 = param2s[index] }
		end
	end
	return written
end

---Takes back what other mods' generators have written into maps.
---@param land imagemap.Land
---@param snapshot imagemap.Snapshot
function borders.restore(land, snapshot)
	for _, earlier in ipairs(snapshot) do
		local origin, nodes = earlier.origin, {}
		local written = written_since(origin, earlier.manip)
		local built = next(written) and land.built(origin.x, origin.y, origin.z)
		if built then
			earlier.manip:get_param2_data(param2s)
			for index in pairs(written) do
				if built.expected[index] ~= IGNORE then
					nodes[index] = { id = earlier_ids[index], param2 = param2s[index] }
					extras.clear(vector.new(blocks.node(origin, index)))
				end
			end
			write(origin, nodes)
			for _, extra in ipairs(earlier.extras) do
				if nodes[blocks.index(extra.pos.x, extra.pos.y, extra.pos.z)] then
					extras.restore(extra)
				end
			end
			tell_builders(built, written)
		end
	end
end

return borders
