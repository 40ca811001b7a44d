-- Turns a material into this game's node, and into the stamps that place boxes of it.

local import = ... ---@type imagemap.Import
local nodes = import("shared/placing/nodes") ---@type imagemap.nodes

---@class imagemap.brushes
local brushes = {}

---@class imagemap.Brush
---@field node {name: string, param2: integer}
---@field stamps table<integer, integer?> Schematic handles by shape. A box with none is set node by node.
---@field wakes boolean Whether it is water that must be told to flow.

local SHAPES = 5 * 16
---What fills whole mapblocks. Other roles come in thin or narrow boxes, and larger stamps would only slow the start.
local BULK = { "air", "stone", "dirt", "sand", "water", "river_water", "lava" }
local SMALL_VOLUME = 256

---A quarter turn clockwise, for the direction that a `facedir` node's top points in, and for a `wallmounted` node.
local NEXT_AXIS = { [0] = 0, 3, 4, 2, 1, 5 }
local NEXT_WALL = { [4] = 2, [2] = 5, [5] = 3, [3] = 4 }

---By node.
---@type table<string, table<integer, integer?>>
local stamps = {}

---How a plant that a player sets is drawn.
---@param name string
---@return integer
local function usual_param2(name)
	local definition = core.registered_nodes[name] or {}
	return definition.paramtype2 == "meshoptions" and definition.place_param2 or 0
end

---@param name string
---@param most_volume number
local function register_stamps_of(name, most_volume)
	local node = { name = name, param2 = usual_param2(name) }
	stamps[name] = stamps[name] or {}
	for shape = 0, SHAPES - 1 do
		local width, height, data = 2 ^ math.floor(shape / 16), shape % 16 + 1, {}
		if width * width * height <= most_volume and not stamps[name][shape] then
			for index = 1, width * width * height do
				data[index] = node
			end
			stamps[name][shape] = core.register_schematic({ size = { x = width, y = height, z = width }, data = data })
		end
	end
end

---Stamping a box takes one call, and its nodes never pass through Lua.
---The engine takes new schematics only until all mods have loaded.
function brushes.register_stamps()
	for role, name in pairs(nodes.by_role) do
		register_stamps_of(name, table.indexof(BULK, role) > 0 and math.huge or SMALL_VOLUME)
	end
end

---@param param2 integer
---@param kind string The node's `paramtype2`.
---@return integer
local function turned(param2, kind)
	if kind:find("facedir") then
		local facing = param2 % 32 % 24
		local axis = math.floor(facing / 4)
		return param2 - param2 % 32 + NEXT_AXIS[axis] * 4 + (facing + (axis == 5 and -1 or 1)) % 4
	elseif kind:find("4dir") then
		return param2 - param2 % 4 + (param2 + 1) % 4
	elseif kind:find("wallmounted") then
		return param2 - param2 % 8 + (NEXT_WALL[param2 % 8] or param2 % 8)
	end
	return param2
end

---@param material imagemap.Material
---@return imagemap.Brush
function brushes.of(material)
	local name = nodes.resolve(material.name == "ore_stone" and "stone" or material.name)
	local kind = (core.registered_nodes[name] or {}).paramtype2 or "none"
	-- The stand-in for a stair or a ladder may have no front.
	local param2 = nodes.by_role[material.name] and kind == "none" and 0 or material.param2
	for _ = 1, material.turns do
		param2 = turned(param2, kind)
	end
	return {
		node = { name = name, param2 = param2 == 0 and usual_param2(name) or param2 },
		stamps = param2 == 0 and stamps[name] or {},
		wakes = material.name == "lip",
	}
end

return brushes
