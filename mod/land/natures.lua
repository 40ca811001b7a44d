-- What each of the game's nodes is in generated land, so that an apron can follow that land.

local import = ... ---@type imagemap.Import
local mapgen = import("shared/mapgen") ---@type imagemap.mapgen
local msgpack = import("library/msgpack") ---@type imagemap.msgpack
local natural = import("shared/chunks/natural") ---@type imagemap.natural
local nodes = import("shared/placing/nodes") ---@type imagemap.nodes

---@class imagemap.natures
local natures = {}

---What people build with has none, and so is neither followed nor copied.
---@param name string
---@param definition table
---@return imagemap.Nature?
local function nature_of(name, definition)
	local id, ids, groups = core.get_content_id(name), natural.ids(), definition.groups or {}
	local drawtype = definition.drawtype or "normal"
	local is_cube = definition.walkable ~= false and (drawtype == "normal" or drawtype == "plantlike_rooted")
	if (definition.liquidtype or "none") ~= "none" or drawtype == "airlike" then
		return name == nodes.by_role.water and "water" or name == nodes.by_role.river_water and "river_water" or nil
	elseif groups.tree then
		return "wood"
	elseif groups.leaves or groups.leafdecay then
		return "leaves"
	elseif is_cube and (ids.soil[id] or ids.ground[id] and not groups.choppy and not groups.axey and not ids.dust[id]) then
		return "ground"
	end
	return ids.any[id] and not ids.walls[id] and not definition.on_receive_fields and "plant" or nil
end

---Singlenode makes none.
---@return table<string, imagemap.Nature>
function natures.list()
	local all = msgpack.map({})
	if mapgen.is_singlenode() then
		return all
	end
	natural.list()
	for name, definition in pairs(core.registered_nodes) do
		all[name] = nature_of(name, definition)
	end
	return all
end

return natures
