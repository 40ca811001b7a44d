-- Has the pictures of /imagemap map drawn, once for all who want them, and sends them to each of those.

local import = ... ---@type imagemap.Import
local chart = import("shared/finding/chart") ---@type imagemap.chart
local failure = import("shared/failure") ---@type imagemap.failure
local library = import("library/calls") ---@type imagemap.library

local S = core.get_translator("imagemap")

---@class imagemap.layers
local layers = {}

local POLL_SECONDS = 0.1
-- The engine sends only files. This folder is emptied at each start.
local FOLDER = core.get_worldpath() .. "/imagemap_store/scratch/"

---@type table<imagemap.Map, {layers: imagemap.Layer[]?, waiting: table<string, true>}?>
local drawings = setmetatable({}, { __mode = "k" })

---By player: the textures that their client has.
---@type table<string, table<string, true?>?>
local sent = {}

---@param name string
---@param map imagemap.Map
---@param all imagemap.Layer[]
local function send(name, map, all)
	local player = core.get_player_by_name(name)
	if not player then
		return
	end
	local has = sent[name] or {}
	sent[name] = has
	for _, layer in ipairs(all) do
		if not has[layer.texture] then
			local path = FOLDER .. layer.texture
			local function go_on()
				has[layer.texture] = true
				send(name, map, all)
			end
			if not (core.safe_file_write(path, layer.bytes)
				and core.dynamic_add_media({ filepath = path, to_player = name }, failure.logged(go_on))) then
				core.chat_send_player(name, S("@1 cannot be written. Check that the disk has room.", path))
			end
			return
		end
	end
	chart.open(player, map, all, function(pos)
		return library.query("feet_at", pos)
	end)
end

---@param map imagemap.Map
---@param viewer string
local function await(map, viewer)
	local drawing = assert(drawings[map])
	local ok, result = failure.attempt(library.preview, "poll", viewer)
	if ok and result and not result.layers then
		core.after(POLL_SECONDS, failure.logged(await), map, viewer)
		return
	end
	drawing.layers = ok and result and result.layers or nil
	drawings[map] = drawing.layers and drawing or nil
	for name in pairs(drawing.waiting) do
		if drawing.layers then
			send(name, map, drawing.layers)
		elseif not ok then
			core.chat_send_player(name, result)
		end
	end
end

---@param name string A player's.
---@param map imagemap.Map
function layers.show(name, map)
	local drawing = drawings[map]
	if not drawing then
		-- No player's name has a space.
		local viewer = "chart " .. tostring(map)
		library.preview("chart", { viewer = viewer, name = map.name })
		drawings[map] = { waiting = { [name] = true } }
		core.after(0, failure.logged(await), map, viewer)
	elseif drawing.layers then
		send(name, map, drawing.layers)
	else
		drawing.waiting[name] = true
	end
end

core.register_on_leaveplayer(function(player)
	sent[player:get_player_name()] = nil
end)

return layers
