-- The game's nodes: which one fills each role, and what the library needs to know about the rest.

local import = ... ---@type imagemap.Import
local failure = import("shared/failure") ---@type imagemap.failure
local ores = import("shared/placing/ores") ---@type imagemap.ores
local palette = import("shared/placing/palette") ---@type imagemap.palette

local S = core.get_translator("imagemap")

---@class imagemap.nodes
---@field by_role table<string, string>
---@field flowing string[]
local nodes = { by_role = {}, flowing = {} }

-- Banks are built to hold a spill of this many nodes.
local HELD_RANGE = 2
local BRIGHTEST_LAMP = 14

---What to log when a role or a node is first placed.
---@type table<string, string>
local shortfalls = {}

---@type table<string, imagemap.Kind>
local kinds = {}

---@param role string
---@return string?
local function own_node(role)
	for _, name in ipairs(palette[role].nodes) do
		local definition = core.registered_nodes[name]
		-- A game keeps the engine from placing something by making its alias air.
		if definition and (definition.name ~= "air" or role == "air") then
			return definition.name
		end
	end
end

---@param role string
---@return string
local function nearest_node(role)
	return own_node(role) or nearest_node(palette[role].stand_in)
end

---River water where it can be trusted to spill only a little, and otherwise a sill of stone.
---@return string
local function lip()
	local river = core.registered_nodes[nodes.by_role.river_water] or {}
	local flow = core.registered_nodes[river.liquid_alternative_flowing or ""] or river
	local is_tame = river.liquid_renewable == false and flow.liquid_renewable == false
	return is_tame and (flow.liquid_range or 8) <= HELD_RANGE and river.name or nodes.by_role.stone
end

function nodes.choose()
	if not own_node("stone") or not own_node("water") then
		failure.raise(S("This game does not say which of its nodes are stone and water. It needs the aliases "
			.. "mapgen_stone and mapgen_water_source: add them with core.register_alias, or use another game."))
	end
	for role in pairs(palette) do
		nodes.by_role[role] = nearest_node(role)
		if not own_node(role) then
			shortfalls[role] = ("This game has no node for %s, so %s is used."):format(role, nodes.by_role[role])
		end
	end
	nodes.by_role.lip = lip()
	for name, definition in pairs(core.registered_nodes) do
		if definition.liquidtype == "flowing" then
			table.insert(nodes.flowing, name)
		end
	end
end

---Each name and alias, with the node that it means.
---@return table<string, string>
function nodes.names()
	local names = {}
	for _, known in ipairs({ core.registered_nodes, core.registered_aliases }) do
		for name in pairs(known) do
			names[name] = (core.registered_nodes[name] or {}).name
		end
	end
	return names
end

---The sources of liquid.
---@return string[]
function nodes.liquids()
	local names = {}
	for name, definition in pairs(core.registered_nodes) do
		names[#names + 1] = definition.liquidtype == "source" and name or nil
	end
	return names
end

---What each node and role does to light. Those that pass only sunlight are left out.
---@return table<string, imagemap.Optics> optics Of those that do not shine.
---@return table<string, imagemap.Lamp> lamps
function nodes.optics()
	local optics, lamps = {}, {}
	for name, definition in pairs(core.registered_nodes) do
		local passing = definition.sunlight_propagates and "clear" or "dim"
		if definition.paramtype ~= "light" then
			optics[name] = not definition.sunlight_propagates and "opaque" or nil
		elseif (definition.light_source or 0) == 0 then
			optics[name] = passing
		else
			local level = math.floor(math.min(math.max(definition.light_source, 0), BRIGHTEST_LAMP))
			lamps[name] = { optics = passing, level = level }
		end
	end
	for role, name in pairs(nodes.by_role) do
		optics[role], lamps[role] = optics[name], lamps[name]
	end
	optics.ore_stone = optics.stone
	return optics, lamps
end

---The node to place for a role or a node's name. A stand-in is logged once.
---@param name string
---@return string
function nodes.resolve(name)
	local node = nodes.by_role[name] or (core.registered_nodes[name] or {}).name
	if not node and not shortfalls[name] then
		shortfalls[name] = name .. " is no longer in this game, so air is put in its place."
	end
	if (shortfalls[name] or "") ~= "" then
		core.log("warning", "[imagemap] " .. shortfalls[name])
		shortfalls[name] = ""
	end
	return node or "air"
end

---@param name string
---@return imagemap.Kind
local function describe(name)
	local definition = core.registered_nodes[name] or {}
	local is_liquid = (definition.liquidtype or "none") ~= "none"
	local roles = {}
	for role, chosen in pairs(nodes.by_role) do
		if chosen == name then
			roles[#roles + 1] = role
		end
	end
	return {
		name = name,
		wetness = name == nodes.by_role.water and "sea" or is_liquid and "liquid"
			or definition.floodable and "floodable" or "tight",
		roles = roles,
		is_ore = ores.includes(nodes.by_role.stone, name),
	}
end

---@param name string
---@return imagemap.Kind
function nodes.kind(name)
	kinds[name] = kinds[name] or describe(name)
	return kinds[name]
end

return nodes
