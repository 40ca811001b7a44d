-- Reports what players and other mods write into the world. The engine has no callback for that.

local import = ... ---@type imagemap.Import
local placer = import("placer") ---@type imagemap.placer

---@class imagemap.writes
local writes = {}

---@type fun(pos: imagemap.Pos)
local on_node

---@type fun(area: imagemap.Area)
local on_area

-- No larger than the engine's own L-system trees can grow.
local TREE_REACH = 48

---Runs `report` with the same arguments after each call of a function.
---@param owner table
---@param name string
---@param report function
local function after(owner, name, report)
	local original = owner[name]
	if original then
		owner[name] = function(...)
			local result = original(...)
			report(...)
			return result
		end
	end
end

---@param pos imagemap.Pos
---@param reach number
local function around(pos, reach)
	on_area({ min = vector.subtract(vector.round(pos), reach), max = vector.add(vector.round(pos), reach) })
end

---@param schematic any
---@return number
local function longest_side(schematic)
	local size = type(schematic) == "table" and schematic.size
	-- A file or a handle does not tell its size cheaply.
	return size and math.max(size.x, size.y, size.z) or TREE_REACH
end

local watches_manips = false

---A VoxelManip's methods can be reached only once the world runs.
function writes.watch_manips()
	if not watches_manips then
		watches_manips = true
		after(getmetatable(core.get_voxel_manip()), "write_to_map", function(manip)
			if not placer.is_writing then
				local min, max = manip:get_emerged_area()
				on_area({ min = min, max = max })
			end
		end)
	end
end

---Call it while mods load, so that those after this one keep the watched functions.
---@param node_written fun(pos: imagemap.Pos)
---@param area_written fun(area: imagemap.Area)
function writes.watch(node_written, area_written)
	on_node, on_area = node_written, area_written
	for _, name in ipairs({ "set_node", "add_node", "swap_node", "remove_node" }) do
		after(core, name, on_node)
	end
	for _, name in ipairs({ "bulk_set_node", "bulk_swap_node" }) do
		after(core, name, function(positions)
			for _, pos in ipairs(positions) do
				on_node(pos)
			end
		end)
	end
	after(core, "place_schematic", function(pos, schematic)
		around(pos, longest_side(schematic))
	end)
	after(core, "spawn_tree", function(pos)
		around(pos, TREE_REACH)
	end)
	core.after(0, writes.watch_manips)
end

return writes
