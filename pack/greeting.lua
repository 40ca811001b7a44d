-- A world that the program has made says what it is to each new player.

local import = ... ---@type imagemap.Import
local failure = import("shared/failure") ---@type imagemap.failure
local gazetteer = import("shared/finding/gazetteer") ---@type imagemap.gazetteer
local rights = import("shared/class/rights") ---@type imagemap.rights
local session = import("session") ---@type imagemap.pack_session

local S = core.get_translator("imagemap")

---@param player core.Player
local function greet(player)
	local name = player:get_player_name()
	local advice = gazetteer.of(session.maps[1]) and rights.may_travel(name)
		and S("Press T and type /imagemap map to see where you are, or /imagemap goto and a street's name to go there.")
		or S("Press T and type /imagemap map to see where you are.")
	local flight = session.manifest.is_lesson and " " .. S("Press K to fly.") or ""
	core.chat_send_player(name, S("Welcome to @1!", session.manifest.name) .. "\n" .. advice .. flight)
end

if session.manifest.is_world then
	core.register_on_newplayer(function(player)
		-- A client shows no chat until it has joined.
		core.after(0, failure.logged(greet), player)
	end)
end
