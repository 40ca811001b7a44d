-- The nodes that the engine's map generators can place in this game, by what places them.

---@class imagemap.natural
local natural = {}

---@alias imagemap.Ids table<integer, true?>

---@class imagemap.NaturalIds
---@field any imagemap.Ids
---@field ground imagemap.Ids What caves and dungeons may replace.
---@field hollow imagemap.Ids What caves are filled with.
---@field base imagemap.Ids The stone and water that biomes replace.
---@field soil imagemap.Ids What biomes put in their place.
---@field dust imagemap.Ids
---@field walls imagemap.Ids Of dungeons.
---@field mossy table<integer, imagemap.Ids?> By wall.
---@field ores table<integer, imagemap.Ids?> For each, what it lies in.
---@field v6 imagemap.Ids What that generator's trees, mud and snow are made of.

---@class imagemap.Decoration
---@field ids imagemap.Ids
---@field forced imagemap.Ids Those that replace more than air.
---@field reach imagemap.Pos From where the engine reports it.

local V6 = "dirt dirt_with_grass dirt_with_snow sand desert_sand gravel snow snowblock ice tree leaves apple "
	.. "jungletree jungleleaves junglegrass pine_tree pine_needles water_source"

---@type imagemap.NaturalIds
local ids

---By the key of the engine's report. All that have no name go as one, under "".
---@type table<string, imagemap.Decoration>
local decorations = {}

---@param set imagemap.Ids
---@param ... any Each a name, a list of names, or nothing.
local function add(set, ...)
	for _, value in pairs({ ... }) do
		for _, name in pairs(type(value) == "table" and value or { value }) do
			if type(name) == "string" and name ~= "ignore" and core.registered_nodes[name] then
				set[core.get_content_id(name)], ids.any[core.get_content_id(name)] = true, true
			end
		end
	end
end

---@param definition table
---@param flag string
---@return any
local function has_flag(definition, flag)
	local flags = definition.flags
	return type(flags) == "table" and flags[flag] or type(flags) == "string" and flags:find("%f[%w]" .. flag)
end

---@param decoration imagemap.Decoration
---@param definition table
---@return imagemap.Pos size
local function add_nodes(decoration, definition)
	local schematic, is_forced = definition.schematic, has_flag(definition, "force_placement")
	if schematic and type(schematic) ~= "table" then
		schematic = select(2, pcall(core.read_schematic, schematic, {}))
	end
	local has_schematic = type(schematic) == "table" and schematic.data
	for _, node in ipairs(has_schematic and schematic.data or { { name = definition.decoration } }) do
		if (node.prob or node.param1) ~= 0 then
			local name = (definition.replacements or {})[node.name]
			add(decoration.ids, node.name, name)
			add((is_forced or node.force_place) and decoration.forced or {}, node.name, name)
		end
	end
	local height = math.max(definition.height or 1, definition.height_max or 0)
	return has_schematic and schematic.size or vector.new(1, height + 1, 1)
end

---@param definition table
local function add_decoration(definition)
	local id = definition.name and core.get_decoration_id(definition.name)
	local key = id and "decoration#" .. id or ""
	local decoration = decorations[key] or { ids = {}, forced = {}, reach = vector.new(0, 0, 0) }
	local size = add_nodes(decoration, definition)
	local is_centred = has_flag(definition, "place_center_x") and has_flag(definition, "place_center_z")
	local side = math.floor(math.max(size.x, size.z) / (is_centred and 2 or 1))
	local reach = vector.new(side, size.y + math.abs(definition.place_offset_y or 0), side)
	decorations[key], decoration.reach = decoration, select(2, vector.sort(decoration.reach, reach))
end

---@param wall string?
---@param mossy string?
local function add_mossy(wall, mossy)
	if core.registered_nodes[wall or ""] and core.registered_nodes[mossy or ""] then
		local id = core.get_content_id(wall --[[@as string]])
		ids.mossy[id] = ids.mossy[id] or {}
		add(ids.mossy[id], mossy)
	end
end

---@param biome table
local function add_biome(biome)
	add(ids.soil, biome.node_top, biome.node_filler, biome.node_stone, biome.node_riverbed, biome.node_water_top,
		biome.node_water, biome.node_river_water)
	add(ids.hollow, biome.node_cave_liquid)
	add(ids.dust, biome.node_dust)
	add(ids.walls, biome.node_dungeon, biome.node_dungeon_alt, biome.node_dungeon_stair)
	add_mossy(biome.node_dungeon, biome.node_dungeon_alt)
end

---Call it in on_mods_loaded: after that, reading a schematic by its handle is unsafe.
function natural.list()
	if ids then
		return
	end
	ids = {
		any = {}, ground = {}, hollow = {}, base = {}, soil = {}, dust = {}, walls = {}, mossy = {}, ores = {}, v6 = {},
	}
	for name, definition in pairs(core.registered_nodes) do
		ids.ground[core.get_content_id(name)] = definition.is_ground_content ~= false and name ~= "ignore" or nil
	end
	add(ids.hollow, "air", "mapgen_water_source", "mapgen_lava_source")
	add(ids.base, "mapgen_stone", "mapgen_water_source", "mapgen_river_water_source")
	add(ids.soil, "mapgen_stone")
	add(ids.walls, "mapgen_cobble", "mapgen_mossycobble", "mapgen_stair_cobble", "mapgen_stair_desert_stone")
	add_mossy("mapgen_cobble", "mapgen_mossycobble")
	add(ids.v6, "air")
	for name in V6:gmatch("%S+") do
		add(ids.v6, "mapgen_" .. name)
	end
	for _, biome in pairs(core.registered_biomes) do
		add_biome(biome)
	end
	for _, ore in pairs(core.registered_ores) do
		local placed = {}
		add(placed, ore.ore)
		for id in pairs(placed) do
			ids.ores[id] = ids.ores[id] or {}
			add(ids.ores[id], "mapgen_stone", ore.wherein)
		end
	end
	for _, definition in pairs(core.registered_decorations) do
		add_decoration(definition)
	end
end

---@return imagemap.NaturalIds
function natural.ids()
	return ids
end

---@param key string Of the engine's report.
---@return imagemap.Decoration?
function natural.decoration(key)
	return key:find("^decoration#") and (decorations[key] or decorations[""]) or nil
end

---@param set imagemap.Ids
---@return string[]
function natural.names(set)
	local names = {}
	for id in pairs(set) do
		names[#names + 1] = core.get_name_from_content_id(id)
	end
	return names
end

return natural
