-- In a world that the program has made, the clouds lie above the land.

local import = ... ---@type imagemap.Import
local session = import("session") ---@type imagemap.pack_session

local CLEARANCE = 30
-- Some games set the clouds themselves when a player appears.
local AFTER_THE_GAME = 1

---@param name string
local function raise(name)
	local player, least = core.get_player_by_name(name), session.maps[1].bounds.max.y + CLEARANCE
	if player and player:get_clouds().height < least then
		player:set_clouds({ height = least })
	end
end

---@param player core.Player
local function raise_soon(player)
	core.after(AFTER_THE_GAME, raise, player:get_player_name())
end

if session.manifest.is_world then
	core.register_on_joinplayer(raise_soon)
	core.register_on_respawnplayer(raise_soon)
end
