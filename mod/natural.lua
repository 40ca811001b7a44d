-- The nodes that the engine's map generators can place in this game.

---@class imagemap.natural
local natural = {}

---@param names table<string, true>
---@param value any A name, a list of names, or nothing.
local function add(names, value)
	for _, name in pairs(type(value) == "table" and value or { value }) do
		local definition = type(name) == "string" and core.registered_nodes[name]
		if definition then
			names[definition.name] = true
		end
	end
end

---@param names table<string, true>
---@param decoration table
local function add_decoration(names, decoration)
	add(names, decoration.decoration)
	add(names, decoration.treedef)
	for _, replacement in pairs(decoration.replacements or {}) do
		add(names, replacement)
	end
	local schematic = decoration.schematic
	if schematic and type(schematic) ~= "table" then
		schematic = select(2, pcall(core.read_schematic, schematic, {}))
	end
	for _, node in ipairs(type(schematic) == "table" and schematic.data or {}) do
		add(names, node.name)
	end
end

---Call it while mods load, or in on_mods_loaded: after that, reading a schematic by its handle is unsafe.
---@return table<string, true>
function natural.list()
	local names = {}
	for alias in pairs(core.registered_aliases) do
		if alias:find("^mapgen_") then
			add(names, alias)
		end
	end
	for _, biome in pairs(core.registered_biomes) do
		for field, value in pairs(biome) do
			if tostring(field):find("^node_") then
				add(names, value)
			end
		end
	end
	for _, ore in pairs(core.registered_ores) do
		add(names, ore.ore)
	end
	for _, decoration in pairs(core.registered_decorations) do
		add_decoration(names, decoration)
	end
	return names
end

return natural
