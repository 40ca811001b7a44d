-- The game's nodes: which one fills each role, and what the library needs to know about the rest.

local import = ... ---@type imagemap.Import
local failure = import("failure") ---@type imagemap.failure
local natural = import("natural") ---@type imagemap.natural

---@class imagemap.nodes
---@field ROLES imagemap.Role[] In the order of their numbers in a batch.
---@field by_role table<imagemap.Role, string>
---@field flowing string[]
local nodes = {
	ROLES = {
		"air", "grass", "dirt", "sand", "stone", "water", "river_water", "lip",
		"forest_floor", "dry_grass", "snow", "marsh", "paving", "gravel",
	},
	by_role = {},
	flowing = {},
}

---The first name that the game has is used. Games owe only the aliases for stone and water.
---@type table<imagemap.Role, string[]>
local CANDIDATES = {
	air = { "air" },
	grass = { "mapgen_dirt_with_grass", "default:dirt_with_grass", "basenodes:dirt_with_grass", "mapgen_dirt" },
	dirt = { "mapgen_dirt", "default:dirt", "basenodes:dirt" },
	sand = { "mapgen_sand", "default:sand", "basenodes:sand", "mapgen_dirt" },
	stone = { "mapgen_stone", "default:stone", "basenodes:stone" },
	water = { "mapgen_water_source", "default:water_source", "basenodes:water_source", "mapgen_river_water_source" },
	river_water = { "mapgen_river_water_source", "default:river_water_source", "basenodes:river_water_source" },
	lip = {},
	forest_floor = { "default:dirt_with_coniferous_litter" },
	dry_grass = { "default:dirt_with_dry_grass" },
	snow = { "mapgen_snowblock", "default:snowblock", "basenodes:snowblock" },
	marsh = { "default:dirt_with_rainforest_litter" },
	paving = { "default:stone_block", "mapgen_cobble" },
	gravel = { "mapgen_gravel", "default:gravel", "basenodes:gravel" },
}

---For a role that the game has no node for. Any other becomes stone.
---@type table<imagemap.Role, imagemap.Role>
local STAND_INS = {
	river_water = "water", forest_floor = "grass", dry_grass = "grass", marsh = "grass", gravel = "sand",
}

-- Banks are built to hold a spill of this many nodes.
local HELD_RANGE = 2

---@type table<string, true>
local natural_names = {}

---@type table<string, imagemap.Kind>
local kinds = {}

---@param names string[]
---@return string?
local function first_registered(names)
	for _, name in ipairs(names) do
		local definition = core.registered_nodes[name]
		if definition then
			return definition.name
		end
	end
end

---@param singlenode boolean
function nodes.choose(singlenode)
	local stone = first_registered(CANDIDATES.stone)
	if not stone or not first_registered(CANDIDATES.water) then
		failure.raise("This game does not say which of its nodes are stone and water. It needs the aliases "
			.. "mapgen_stone and mapgen_water_source: add them with core.register_alias, or use another game.")
	end
	for _, role in ipairs(nodes.ROLES) do
		nodes.by_role[role] = first_registered(CANDIDATES[role]) or nodes.by_role[STAND_INS[role]] or stone
	end
	local river = core.registered_nodes[nodes.by_role.river_water] or {}
	local flow = core.registered_nodes[river.liquid_alternative_flowing or ""] or river
	if river.liquid_renewable == false and flow.liquid_renewable == false and (flow.liquid_range or 8) <= HELD_RANGE then
		nodes.by_role.lip = river.name
	end
	for name, definition in pairs(core.registered_nodes) do
		if definition.liquidtype == "flowing" then
			table.insert(nodes.flowing, name)
		end
	end
	natural_names = singlenode and {} or natural.list()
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
		natural = name == "air" or is_liquid or natural_names[name] or false,
		roles = roles,
	}
end

---@param name string
---@return imagemap.Kind
function nodes.kind(name)
	kinds[name] = kinds[name] or describe(name)
	return kinds[name]
end

return nodes
