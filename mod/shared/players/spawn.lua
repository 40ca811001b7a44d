-- Where players appear: when they are new, after they die, and when they come back.

local import = ... ---@type imagemap.Import
local failure = import("shared/failure") ---@type imagemap.failure
local footing = import("shared/players/footing") ---@type imagemap.footing
local players = import("shared/players/players") ---@type imagemap.players
local session = import("session") ---@type imagemap.session
local teleport = import("shared/players/teleport") ---@type imagemap.teleport

local REVISION_SEEN = core.get_current_modname() .. ":revision"

---The engine and the game choose a place by the mapgen's own land, and may be wrong on a map.
---@param name string
local function settle_if_on_map(name)
	local player = core.get_player_by_name(name)
	if player and session.map_around(player:get_pos(), 1) then
		players.settle(name)
	end
end

---@param player core.Player
---@return boolean placed
local function appear(player)
	local map = session.maps[#session.maps]
	if not map then
		return false
	end
	core.after(0, settle_if_on_map, player:get_player_name())
	if not (session.singlenode or session.starts_on_map) or core.setting_get_pos("static_spawnpoint") then
		return false
	end
	player:set_pos(vector.offset(footing.beside_others(map.arrival, player), 0, -0.5, 0))
	teleport.face(player, map.yaw)
	return true
end

-- After the game's own choice.
core.register_on_mods_loaded(function()
	core.register_on_newplayer(appear)
end)

-- Every callback runs, and the last to move the player wins. Going first leaves that to beds.
core.register_on_respawnplayer(appear)
table.insert(core.registered_on_respawnplayers, 1, table.remove(core.registered_on_respawnplayers))

---@param player core.Player
local function remember_revision(player)
	local revision = session.finished_revision() or 0
	if revision > 0 then
		player:get_meta():set_int(REVISION_SEEN, revision)
	end
end

core.register_on_joinplayer(failure.logged(function(player)
	local revision = session.finished_revision()
	local name, seen = player:get_player_name(), player:get_meta():get_int(REVISION_SEEN)
	if revision and seen ~= revision then
		-- Land may also have come or gone where a replaced map was.
		local may_hover = core.check_player_privs(player, "fly") and not session.map_around(player:get_pos(), 1)
		teleport.shield(name)
		core.after(0, may_hover and players.dig_out or players.settle, name)
	end
end))

core.register_on_leaveplayer(failure.logged(remember_revision))

session.on_close(function()
	for _, player in ipairs(core.get_connected_players()) do
		remember_revision(player)
	end
end)
