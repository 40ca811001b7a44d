-- OpenStreetMap's licence asks that whoever sees a town is told where it comes from.

local import = ... ---@type imagemap.Import
local failure = import("shared/failure") ---@type imagemap.failure
local gazetteer = import("shared/finding/gazetteer") ---@type imagemap.gazetteer
local session = import("session") ---@type imagemap.session

local S = core.get_translator("imagemap")

---@class imagemap.credit
local credit = {}

---@type table<string, true>
local told = {}

---Tells the players who have not been told since they joined, if any map is a town.
function credit.tell()
	for _, player in ipairs(core.get_connected_players()) do
		local name = player:get_player_name()
		for _, map in ipairs(session.maps) do
			if not told[name] and gazetteer.of(map) then
				told[name] = true
				core.chat_send_player(name, S("Streets and buildings: @1, under the Open Database License (ODbL): @2",
					"© OpenStreetMap contributors", "https://www.openstreetmap.org/copyright"))
			end
		end
	end
end

core.register_on_joinplayer(failure.logged(function(player)
	told[player:get_player_name()] = nil
	credit.tell()
end))

return credit
