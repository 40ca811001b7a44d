-- Which nodes can be there without anyone having placed them, so that builds can be told from land.

local import = ... ---@type imagemap.Import
local drifts = import("shared/placing/drifts") ---@type imagemap.drifts
local mapgen = import("shared/mapgen") ---@type imagemap.mapgen
local msgpack = import("library/msgpack") ---@type imagemap.msgpack
local natural = import("shared/chunks/natural") ---@type imagemap.natural
local nodes = import("shared/placing/nodes") ---@type imagemap.nodes

---@class imagemap.origins
local origins = {}

-- What covered grass turns into, and the bed of the open sea.
local WILD_ROLES = { "dirt", "sand", "stone" }

---@param all table<string, imagemap.Origin>
local function add_generated(all)
	natural.list()
	local ids = natural.ids()
	for id in pairs(ids.any) do
		local is_masonry = ids.walls[id] and not ids.soil[id] and not ids.ores[id]
		all[core.get_name_from_content_id(id)] = is_masonry and "masonry" or "wild"
	end
	for _, mossy in pairs(ids.mossy) do
		for _, name in ipairs(natural.names(mossy)) do
			all[name] = all[name] == "masonry" and "mossy" or all[name]
		end
	end
end

---@return table<string, imagemap.Origin>
function origins.list()
	local all = msgpack.map({})
	if not mapgen.is_singlenode() then
		add_generated(all)
	end
	for name, definition in pairs(core.registered_nodes) do
		all[name] = drifts.is_living(definition) and "wild" or all[name]
	end
	for _, role in ipairs(WILD_ROLES) do
		all[nodes.by_role[role]] = "wild"
	end
	return all
end

---@return table<string, imagemap.Drift>
function origins.drifts()
	local all = msgpack.map({})
	for name, definition in pairs(core.registered_nodes) do
		all[name] = drifts.of(definition)
	end
	all[nodes.by_role.water] = "fluid"
	for role, name in pairs(nodes.by_role) do
		all[role] = all[name]
	end
	return all
end

return origins
